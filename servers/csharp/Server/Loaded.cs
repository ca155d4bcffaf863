using System.Text.Json;

namespace Server;

/// <summary>A codec, with the frames that it was given and their values.</summary>
sealed record Loaded(Codec Codec, byte[][] Frames, object?[] Values, bool IsTyped)
{
    public static Loaded From(Library library, IEnumerable<string> stages, byte[][] frames)
    {
        Loaded With(Codec plain, bool isTyped)
        {
            var codec = stages.Aggregate(plain, (inner, stage) => Codecs.Stages[stage](inner));
            return new(codec, frames, Array.ConvertAll(frames, frame => codec.Decode(frame)), isTyped);
        }
        try
        {
            return With(library.Create(), library.IsTyped);
        }
        catch (JsonException) when (library.Generic is { } generic)
        {
            // A class can refuse what JavaScript wrote, such as an integer that it rounded out of range.
            return With(generic(), isTyped: false);
        }
    }

    /// <summary>Encodes values, going round at their end, and joins them with line feeds.</summary>
    public ArraySegment<byte> EncodeLines(int first, int count)
    {
        if (count == 1)
        {
            return Codec.Encode(Values[first % Values.Length]);
        }
        var joined = new MemoryStream();
        for (var at = first; at < first + count; at++)
        {
            joined.Write(Codec.Encode(Values[at % Values.Length]));
            joined.WriteByte((byte)'\n');
        }
        return new(joined.GetBuffer(), 0, (int)joined.Length - 1);
    }
}
