// A wirebench server in C#. docs/servers.md describes the requests that it answers.

using System.Text.Json.Nodes;
using Server;

using var session = new Session(isTimingProcess: args is [TimingProcess.Flag]);

// Standard input closes when the parent ends, however it ends.
while (Console.ReadLine() is { } line)
{
    try
    {
        Parent.Tell(new JsonObject { ["type"] = "done", ["value"] = session.Answer(JsonNode.Parse(line)!.AsObject()) });
    }
    catch (Exception error)
    {
        Parent.Tell(new JsonObject { ["type"] = "error", ["message"] = $"{error.GetType().Name}: {error.Message}" });
    }
}
