using System.Diagnostics;
using System.Runtime;
using System.Text.Json.Nodes;

namespace Server;

/// <summary>
/// Times the codec in a second process, which has .NET's usual tiered compilation.
/// </summary>
/// <remarks>
/// Tiers recompile Kestrel for many seconds, which would triple the CPU that is priced. So the
/// server compiles each method once, fully. That costs its sockets nothing, but leaves a codec up
/// to half again as slow as it becomes with tiers, which a codec alone reaches far sooner.
/// </remarks>
sealed class TimingProcess : IDisposable
{
    public const string Flag = "--timing";

    readonly Process child;

    public TimingProcess(JsonNode loadRequest)
    {
        child = Process.Start(new ProcessStartInfo(Environment.ProcessPath!, [typeof(TimingProcess).Assembly.Location, Flag])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            Environment =
            {
                ["DOTNET_TieredCompilation"] = "1",
                ["DOTNET_ReadyToRun"] = "1",
                ["DOTNET_TC_CallCountingDelayMs"] = "0",
            },
        })!;
        Ask(loadRequest);
    }

    public JsonNode Ask(JsonNode request)
    {
        child.StandardInput.WriteLine(request.ToJsonString());
        while (child.StandardOutput.ReadLine() is { } line)
        {
            var reply = JsonNode.Parse(line[1..])!;
            if (reply["value"] is { } value)
            {
                return value.DeepClone();
            }
            Parent.Tell(reply["message"] is { } message ? throw new InvalidOperationException((string?)message) : reply);
        }
        throw new EndOfStreamException("the process that times the codec has ended");
    }

    /// <summary>It exits when its standard input closes.</summary>
    public void Dispose()
    {
        child.StandardInput.Close();
        child.Dispose();
    }
}

static class Timing
{
    const int QuietMs = 150;
    const int QuietFrames = 100;
    const int MaxWarmUpMs = 6000;

    public static double ElapsedNs(Loaded loaded, bool isEncoding, int start, int count)
    {
        var ((encode, decode, _), frames, values, _) = loaded;
        var began = Stopwatch.GetTimestamp();
        for (var at = start; at < start + count; at++)
        {
            _ = isEncoding ? encode(values[at % values.Length]) : decode(frames[at % frames.Length]);
        }
        return (Stopwatch.GetTimestamp() - began) * 1e9 / Stopwatch.Frequency;
    }

    /// <summary>Runs the codec until the compiler has nothing more to do. Its speed stands still between tiers.</summary>
    public static void WarmUp(Loaded loaded)
    {
        using var heartbeat = Parent.Heartbeat();
        // By CPU time, since a busy machine holds the compiler's thread up too.
        static double CpuMs() => Environment.CpuUsage.TotalTime.TotalMilliseconds;
        var (methods, changedAt, changedMs) = (0L, 0, 0.0);
        for (var (at, endMs) = (0, CpuMs() + MaxWarmUpMs); CpuMs() < endMs; at++)
        {
            ElapsedNs(loaded, true, at, 1);
            ElapsedNs(loaded, false, at, 1);
            if (JitInfo.GetCompiledMethodCount() is var now && now != methods)
            {
                (methods, changedAt, changedMs) = (now, at, CpuMs());
            }
            else if (at - changedAt >= QuietFrames && CpuMs() - changedMs >= QuietMs)
            {
                return;
            }
        }
    }
}
