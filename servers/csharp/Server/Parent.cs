using System.Text.Json.Nodes;

namespace Server;

static class Parent
{
    const char ReplyMark = '\x1e';
    const int HeartbeatMs = 1000;

    public static void Tell(JsonNode reply) => Console.WriteLine(ReplyMark + reply.ToJsonString());

    /// <summary>Says that a long request is still being answered, until it is disposed of.</summary>
    public static Timer Heartbeat() =>
        new(_ => Tell(new JsonObject { ["type"] = "heartbeat" }), null, HeartbeatMs, HeartbeatMs);
}
