using System.Buffers;
using System.IO.Compression;
using System.Net.WebSockets;
using System.Text;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Google.Protobuf;

namespace Server;

/// <summary>Turns values into bytes and back. Connections share one, on any thread.</summary>
sealed record Codec(Func<object?, byte[]> Encode, Func<ArraySegment<byte>, object?> Decode, WebSocketMessageType Kind);

/// <param name="Generic">Stands in where the declared types refuse a frame.</param>
sealed record Library(string Format, string Name, Version Version, bool IsTyped, Func<Codec> Create, Func<Codec>? Generic = null);

static class Codecs
{
    static readonly Version ProtobufVersion = typeof(IMessage).Assembly.GetName().Version!;

    /// <summary>GZipStream writes nothing at all for an empty message, and that is not gzip.</summary>
    static readonly byte[] EmptyGzip = Convert.FromHexString("1f8b080000000000000303000000000000000000");

    /// <summary>The first for json is the one that ratios are taken against.</summary>
    public static readonly Library[] Libraries =
    [
        new("json", "System.Text.Json", Environment.Version, Workload.IsTyped,
            () => Json(FrameContext.Default.Frame), () => Json(AnyContext.Default.Any)),
        new("protobuf", "Google.Protobuf", ProtobufVersion, true, () => Protobuf(Workload.Parser)),
        new("protojson", "Google.Protobuf", ProtobufVersion, true, () => ProtoJson(Workload.Parser)),
    ];

    public static readonly Dictionary<string, Func<Codec, Codec>> Stages = new() { ["gzip"] = Gzip };

    /// <summary>Generated serializers, on UTF-8, with a writer that each thread keeps.</summary>
    static Codec Json<T>(JsonTypeInfo<T> type)
    {
        var options = new JsonWriterOptions { SkipValidation = true };
        #region minify
        options.Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping;
        #endregion
        // The serializer's own encoder turns its fast path off, and only property names need it.
        if (!Workload.HasPlainKeys)
        {
            type = (JsonTypeInfo<T>)new JsonSerializerOptions(type.Options) { Encoder = options.Encoder }.GetTypeInfo(typeof(T));
        }
        var writers = new ThreadLocal<(ArrayBufferWriter<byte>, Utf8JsonWriter)>(() =>
        {
            var buffer = new ArrayBufferWriter<byte>();
            return (buffer, new Utf8JsonWriter(buffer, options));
        });
        byte[] Encode(object? value)
        {
            var (buffer, writer) = writers.Value;
            buffer.ResetWrittenCount();
            writer.Reset();
            JsonSerializer.Serialize(writer, (T)value!, type);
            return buffer.WrittenSpan.ToArray();
        }
        return new(Encode, data => JsonSerializer.Deserialize(data, type), WebSocketMessageType.Text);
    }

    static Codec Protobuf(MessageParser parser) => new(
        value => ((IMessage)value!).ToByteArray(),
        data => parser.ParseFrom(data.AsSpan()),
        WebSocketMessageType.Binary);

    static Codec ProtoJson(MessageParser parser) => new(
        value => Encoding.UTF8.GetBytes(JsonFormatter.Default.Format((IMessage)value!)),
        data => parser.ParseJson(Encoding.UTF8.GetString(data)),
        WebSocketMessageType.Text);

    static Codec Gzip(Codec inner)
    {
        byte[] Encode(object? value)
        {
            var packed = new MemoryStream();
            using (var gzip = new GZipStream(packed, CompressionLevel.Optimal))
            {
                gzip.Write(inner.Encode(value));
            }
            return packed.ToArray() is { Length: > 0 } bytes ? bytes : EmptyGzip;
        }
        object? Decode(ArraySegment<byte> data)
        {
            var plain = new MemoryStream();
            using var gzip = new GZipStream(new MemoryStream(data.Array!, data.Offset, data.Count), CompressionMode.Decompress);
            gzip.CopyTo(plain);
            return inner.Decode(new(plain.GetBuffer(), 0, (int)plain.Length));
        }
        return new(Encode, Decode, WebSocketMessageType.Binary);
    }
}
