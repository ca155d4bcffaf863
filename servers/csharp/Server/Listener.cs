using System.Buffers;
using System.Collections.Concurrent;
using System.Net;
using System.Net.WebSockets;

namespace Server;

/// <summary>Gives the answer to a message, if it has one. It throws if the message does not decode.</summary>
delegate (ArraySegment<byte> Data, WebSocketMessageType Kind)? Respond(ArraySegment<byte> data, WebSocketMessageType kind);

/// <summary>Counts what has arrived.</summary>
sealed class Traffic
{
    long frames;
    long binaryBytes;

    public long Frames => Interlocked.Read(ref frames);
    public long BinaryBytes => Interlocked.Read(ref binaryBytes);

    public void Count(int bytes, WebSocketMessageType kind)
    {
        Interlocked.Increment(ref frames);
        Interlocked.Add(ref binaryBytes, kind == WebSocketMessageType.Binary ? bytes : 0);
    }
}

/// <summary>A WebSocket server on Kestrel, which sets TCP_NODELAY by default.</summary>
sealed class Listener(Respond respond, string? compression, Traffic traffic)
{
    const int FirstBufferBytes = 4096;
    const int MaxMessageBytes = 16 << 20;

    public static readonly Dictionary<string, Func<HttpContext, Task<WebSocket>>> Settings = new()
    {
        ["takeover"] = AcceptWithTakeover,
        ["stateless"] = AcceptStateless,
    };

    /// <summary>Each takes its place before its client hears of it, so that a replay finds them all.</summary>
    readonly ConcurrentQueue<Task<WebSocket?>> connections = new();

    readonly Func<HttpContext, Task<WebSocket>> accept = compression is null ? AcceptPlain : Settings[compression];

    /// <summary>Gives the port.</summary>
    public int Start()
    {
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0));
        var app = builder.Build();
        app.UseWebSockets().Run(Serve);
        app.Start();
        return new Uri(app.Urls.Single()).Port;
    }

    /// <summary>In the order of their opening.</summary>
    public WebSocket?[] Sockets() => [.. connections.Select(connection => connection.Result)];

    /// <summary>Blocks only while the socket's buffers are full.</summary>
    public static void Send(WebSocket? socket, ArraySegment<byte> message, WebSocketMessageType kind)
    {
        if (socket?.State == WebSocketState.Open)
        {
            socket.SendAsync(message, kind, endOfMessage: true, default).GetAwaiter().GetResult();
        }
    }

    static async Task<WebSocket> AcceptPlain(HttpContext context)
    {
        #region off
        var socket = await context.WebSockets.AcceptWebSocketAsync();
        #endregion
        return socket;
    }

    static async Task<WebSocket> AcceptWithTakeover(HttpContext context)
    {
        #region takeover
        var socket = await context.WebSockets.AcceptWebSocketAsync(
            new WebSocketAcceptContext { DangerousEnableCompression = true });
        #endregion
        return socket;
    }

    static async Task<WebSocket> AcceptStateless(HttpContext context)
    {
        #region stateless
        WebSocketAcceptContext how = new() { DangerousEnableCompression = true };
        how.DisableServerContextTakeover = true;
        var socket = await context.WebSockets.AcceptWebSocketAsync(how);
        #endregion
        return socket;
    }

    async Task Serve(HttpContext context)
    {
        var opened = new TaskCompletionSource<WebSocket?>();
        connections.Enqueue(opened.Task);
        try
        {
            using var socket = await accept(context);
            opened.SetResult(socket);
            await socket.CloseAsync(await AnswerMessages(socket), null, default);
        }
        finally
        {
            opened.TrySetResult(null);
        }
    }

    /// <summary>Gives the reason to close.</summary>
    async Task<WebSocketCloseStatus> AnswerMessages(WebSocket socket)
    {
        var pool = ArrayPool<byte>.Shared;
        while (true)
        {
            var (buffer, length) = (pool.Rent(FirstBufferBytes), 0);
            ValueWebSocketReceiveResult part;
            do
            {
                if (length == buffer.Length)
                {
                    var full = buffer;
                    buffer = pool.Rent(2 * length);
                    full.CopyTo(buffer, 0);
                    pool.Return(full);
                }
                part = await socket.ReceiveAsync(buffer.AsMemory(length), default);
                length += part.Count;
                if (length > MaxMessageBytes)
                {
                    return WebSocketCloseStatus.MessageTooBig;
                }
            } while (!part.EndOfMessage);
            if (part.MessageType == WebSocketMessageType.Close)
            {
                return WebSocketCloseStatus.NormalClosure;
            }

            traffic.Count(length, part.MessageType);
            (ArraySegment<byte> Data, WebSocketMessageType Kind)? answer;
            try
            {
                answer = respond(new(buffer, 0, length), part.MessageType);
            }
            catch (Exception)
            {
                return WebSocketCloseStatus.InvalidPayloadData;
            }
            if (answer is var (data, kind))
            {
                await socket.SendAsync(data, kind, endOfMessage: true, default);
            }
            pool.Return(buffer);
        }
    }
}
