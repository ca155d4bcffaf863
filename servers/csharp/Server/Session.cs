using System.Diagnostics;
using System.Text.Json.Nodes;

namespace Server;

/// <summary>Answers each request with the method of its name.</summary>
sealed class Session(bool isTimingProcess) : IDisposable
{
    const int ProtocolVersion = 1;

    readonly Traffic traffic = new();
    Loaded? loaded;
    JsonObject? loadRequest;
    TimingProcess? timing;
    Listener? listener;

    Loaded Loaded => loaded ?? throw new InvalidOperationException("nothing is loaded");

    public JsonNode Answer(JsonObject request) => (string?)request["type"] switch
    {
        "describe" => Describe(),
        "load" => Load(request),
        "time" => isTimingProcess ? Time(request) : (timing ??= new(loadRequest!)).Ask(request),
        "serve" => Serve(request),
        "replay" => Replay(request),
        "usage" => Usage(request),
        var type => throw new NotSupportedException($"unknown request {type}"),
    };

    public void Dispose() => timing?.Dispose();

    static JsonObject Describe() => new()
    {
        ["protocol"] = ProtocolVersion,
        ["version"] = Environment.Version.ToString(3),
        ["libraries"] = new JsonArray([.. Codecs.Libraries.Select(Describe)]),
        ["stages"] = new JsonArray([.. Codecs.Stages.Keys]),
        ["compression"] = new JsonArray([.. Listener.Settings.Keys]),
        ["requests"] = new JsonArray("replay"),
    };

    static JsonObject Describe(Library library) => new()
    {
        ["format"] = library.Format,
        ["library"] = library.Name,
        ["version"] = library.Version.ToString(3),
    };

    JsonObject Load(JsonObject request)
    {
        var name = ((string?)request["format"], (string?)request["library"]);
        loaded = Loaded.From(
            Codecs.Libraries.Single(library => (library.Format, library.Name) == name),
            request["stages"]!.AsArray().GetValues<string>(),
            (string?)request["framesPath"] is { } path ? [.. Files.ReadFrames(path)] : []);
        if (request.Remove("outputPath", out var outputPath))
        {
            Files.WriteFrames((string)outputPath!, loaded.Values.Select(loaded.Codec.Encode));
        }
        if (isTimingProcess)
        {
            Timing.WarmUp(loaded);
        }
        timing?.Dispose();
        (timing, loadRequest) = (null, request);
        return new() { ["shape"] = loaded.IsTyped ? "typed" : "generic" };
    }

    JsonObject Time(JsonObject request)
    {
        var isEncoding = (string?)request["phase"] == "encode";
        return new() { ["elapsedNs"] = Timing.ElapsedNs(Loaded, isEncoding, (int)request["start"]!, (int)request["count"]!) };
    }

    JsonObject Serve(JsonObject request)
    {
        if ((double?)request["tickMs"] > 0)
        {
            throw new NotSupportedException("Kestrel flushes every WebSocket message, so it has no tick");
        }
        Respond respond = (string?)request["scenario"] switch
        {
            "echo" => (data, kind) => (data, kind),
            "decode" => Reencode(Loaded.Codec),
            "replay" => Discard(Loaded.Codec),
            var scenario => throw new NotSupportedException($"unknown scenario {scenario}"),
        };
        listener = new Listener(respond, (string?)request["compression"], traffic);
        return new() { ["port"] = listener.Start() };
    }

    static Respond Reencode(Codec codec) => (data, _) => (codec.Encode(codec.Decode(data)), codec.Kind);

    static Respond Discard(Codec codec) => (data, _) =>
    {
        codec.Decode(data);
        return null;
    };

    JsonObject Replay(JsonObject request)
    {
        var sockets = listener?.Sockets() ?? throw new InvalidOperationException("nothing is served");
        var schedule = Files.ReadSchedule((string)request["schedulePath"]!);
        var isDry = (bool?)request["dry"] == true;
        using var heartbeat = Parent.Heartbeat();
        var clock = Stopwatch.StartNew();
        foreach (var entry in schedule)
        {
            // Sleep(0) would yield, at the price of a system call for each entry.
            if (entry.DueMs - clock.ElapsedMilliseconds is > 0 and var waitMs)
            {
                Thread.Sleep((int)waitMs);
            }
            if (isDry)
            {
                continue;
            }
            var message = Loaded.EncodeLines(entry.First, entry.Count);
            foreach (var socket in entry.IsBroadcast ? sockets : sockets.AsSpan(entry.Connection, 1))
            {
                Listener.Send(socket, message, Loaded.Codec.Kind);
            }
        }
        return [];
    }

    JsonObject Usage(JsonObject request)
    {
        var usage = new JsonObject
        {
            ["frames"] = traffic.Frames,
            ["binaryBytes"] = traffic.BinaryBytes,
            ["cpuNs"] = Environment.CpuUsage.TotalTime.TotalNanoseconds,
        };
        if ((bool?)request["collect"] == true)
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
            using var process = Process.GetCurrentProcess();
            usage["rssBytes"] = process.WorkingSet64;
            // macOS tells no peak.
            usage["peakRssBytes"] = Math.Max(process.PeakWorkingSet64, process.WorkingSet64);
        }
        return usage;
    }
}
