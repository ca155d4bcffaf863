using System.Diagnostics;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Server;

sealed class Session
{
    const int ProtocolVersion = 1;

    readonly Traffic traffic = new();
    Codec? codec;
    byte[][] frames = [];
    object?[] values = [];
    Listener? listener;

    Codec Codec => codec ?? throw new InvalidOperationException("nothing is loaded");

    public object Answer(Request request) => request.Type switch
    {
        "describe" => Describe(),
        "load" => Load(request),
        "time" => Time(request),
        "serve" => Serve(request),
        "replay" => Replay(request),
        "usage" => Usage(request),
        _ => throw new NotSupportedException($"unknown request {request.Type}"),
    };

    static object Describe() => new
    {
        Protocol = ProtocolVersion,
        Version = Environment.Version.ToString(3),
        Libraries = Codecs.Libraries.Select(one => new { one.Format, Library = one.Name, Version = one.Version.ToString(3) }),
        Stages = Codecs.Stages.Keys,
        Compression = Listener.Settings.Keys,
        Requests = (string[])["replay"],
    };

    object Load(Request request)
    {
        var library = Codecs.Libraries.Single(one => one.Format == request.Format && one.Name == request.Library);
        frames = request.FramesPath is { } path ? [.. Files.ReadFrames(path)] : [];
        var isTyped = library.IsTyped;
        try
        {
            DecodeFrames(library.Create(), request);
        }
        catch (JsonException) when (library.Generic is { } generic)
        {
            // A class can refuse what JavaScript wrote, such as an integer that it rounded out of range.
            isTyped = false;
            DecodeFrames(generic(), request);
        }
        if (request.OutputPath is { } outputPath)
        {
            Files.WriteFrames(outputPath, values.Select(Codec.Encode));
        }
        return new { Shape = isTyped ? "typed" : "generic" };
    }

    void DecodeFrames(Codec plain, Request request)
    {
        codec = (request.Stages ?? []).Aggregate(plain, (inner, stage) => Codecs.Stages[stage](inner));
        values = [.. frames.Select(frame => codec.Decode(frame))];
    }

    object Time(Request request)
    {
        var (encode, decode, _) = Codec;
        var isEncoding = request.Phase == "encode";
        var began = Stopwatch.GetTimestamp();
        for (var at = request.Start; at < request.Start + request.Count; at++)
        {
            _ = isEncoding ? encode(values[at % values.Length]) : decode(frames[at % frames.Length]);
        }
        return new { ElapsedNs = (Stopwatch.GetTimestamp() - began) * 1e9 / Stopwatch.Frequency };
    }

    object Serve(Request request)
    {
        if (request.TickMs > 0)
        {
            throw new NotSupportedException("Kestrel flushes every WebSocket message, so it has no tick");
        }
        Respond respond = request.Scenario switch
        {
            "echo" => (data, kind) => (data, kind),
            "decode" => Reencode(Codec),
            "replay" => Discard(Codec),
            _ => throw new NotSupportedException($"unknown scenario {request.Scenario}"),
        };
        listener = new Listener(respond, request.Compression, traffic);
        return new { Port = listener.Start() };
    }

    static Respond Reencode(Codec codec) => (data, _) => (codec.Encode(codec.Decode(data)), codec.Kind);

    static Respond Discard(Codec codec) => (data, _) =>
    {
        codec.Decode(data);
        return null;
    };

    object Replay(Request request)
    {
        var sockets = listener?.Sockets() ?? throw new InvalidOperationException("nothing is served");
        var schedule = Files.ReadSchedule(request.SchedulePath!);
        using var heartbeat = Parent.Heartbeat();
        var clock = Stopwatch.StartNew();
        foreach (var entry in schedule)
        {
            // Sleep(0) would yield, at the price of a system call for each entry.
            if (entry.DueMs - clock.ElapsedMilliseconds is > 0 and var waitMs)
            {
                Thread.Sleep((int)waitMs);
            }
            if (request.Dry)
            {
                continue;
            }
            var message = EncodeLines(entry.First, entry.Count);
            foreach (var socket in entry.IsBroadcast ? sockets : sockets.AsSpan(entry.Connection, 1))
            {
                Listener.Send(socket, message, Codec.Kind);
            }
        }
        return new { };
    }

    /// <summary>Encodes loaded values, going round at their end, and joins them with line feeds.</summary>
    ArraySegment<byte> EncodeLines(int first, int count)
    {
        if (count == 1)
        {
            return Codec.Encode(values[first % values.Length]);
        }
        var joined = new MemoryStream();
        for (var at = first; at < first + count; at++)
        {
            joined.Write(Codec.Encode(values[at % values.Length]));
            joined.WriteByte((byte)'\n');
        }
        return new(joined.GetBuffer(), 0, (int)joined.Length - 1);
    }

    JsonObject Usage(Request request)
    {
        var usage = new JsonObject
        {
            ["frames"] = traffic.Frames,
            ["binaryBytes"] = traffic.BinaryBytes,
            ["cpuNs"] = Environment.CpuUsage.TotalTime.TotalNanoseconds,
        };
        if (request.Collect)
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
