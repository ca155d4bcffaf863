namespace Generate;

static class Source
{
    public static string Literal(bool value) => value ? "true" : "false";

    /// <summary>Only letters and digits stand as they are, so no text can end the string.</summary>
    public static string Literal(string text) =>
        $"\"{string.Concat(text.Select(c => char.IsAsciiLetterOrDigit(c) ? $"{c}" : $"\\u{(int)c:x4}"))}\"";
}
