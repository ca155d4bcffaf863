using System.Text.Json;

namespace Server;

/// <summary>The fields of every type of request.</summary>
sealed record Request(
    string Type,
    string? Format, string? Library, string[]? Stages, string? FramesPath, string? OutputPath,
    string? Phase, int Start, int Count,
    string? Scenario, string? Compression, int? TickMs,
    string? SchedulePath, bool Dry,
    bool Collect);

static class Parent
{
    const char ReplyMark = '\x1e';
    const int HeartbeatMs = 1000;

    public static void Tell(object reply) =>
        Console.WriteLine(ReplyMark + JsonSerializer.Serialize(reply, JsonSerializerOptions.Web));

    /// <summary>Says that a long request is still being answered, until it is disposed of.</summary>
    public static Timer Heartbeat() => new(_ => Tell(new { Type = "heartbeat" }), null, HeartbeatMs, HeartbeatMs);
}
