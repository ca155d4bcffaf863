// A wirebench server in C#. docs/servers.md describes the requests that it answers.

using System.Text.Json;
using Server;

var session = new Session();

// Standard input closes when the parent ends, however it ends.
while (Console.ReadLine() is { } line)
{
    object reply;
    try
    {
        var request = JsonSerializer.Deserialize<Request>(line, JsonSerializerOptions.Web)!;
        reply = new { Type = "done", Value = session.Answer(request) };
    }
    catch (Exception error)
    {
        reply = new { Type = "error", Message = $"{error.GetType().Name}: {error.Message}" };
    }
    Parent.Tell(reply);
}
