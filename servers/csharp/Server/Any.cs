using System.Text.Json;
using System.Text.Json.Serialization;

namespace Server;

/// <summary>
/// A value that no class can declare, or by default an absent one. It is not a <c>JsonElement</c>,
/// which would keep the text and read none of it.
/// </summary>
[JsonConverter(typeof(AnyConverter))]
readonly record struct Any(object? Value);

[JsonSerializable(typeof(Any))]
[JsonSourceGenerationOptions(MaxDepth = AnyConverter.MaxDepth)]
sealed partial class AnyContext : JsonSerializerContext;

sealed class AnyConverter : JsonConverter<Any>
{
    /// <summary>The library's default is below what a message may hold.</summary>
    public const int MaxDepth = 256;

    public override Any Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        switch (reader.TokenType)
        {
            case JsonTokenType.StartArray:
                var items = new List<Any>();
                while (reader.Read() && reader.TokenType != JsonTokenType.EndArray)
                {
                    items.Add(Read(ref reader, typeToConvert, options));
                }
                return new(items);
            case JsonTokenType.StartObject:
                var entries = new Dictionary<string, Any>();
                while (reader.Read() && reader.TokenType != JsonTokenType.EndObject)
                {
                    var key = reader.GetString()!;
                    reader.Read();
                    entries[key] = Read(ref reader, typeToConvert, options);
                }
                return new(entries);
            case JsonTokenType.Number:
                return reader.TryGetInt64(out var whole) ? new(whole) : new(reader.GetDouble());
            case JsonTokenType.String:
                return new(reader.GetString());
            case JsonTokenType.Null:
                return new(DBNull.Value);
            default:
                return new(reader.GetBoolean());
        }
    }

    public override void Write(Utf8JsonWriter writer, Any value, JsonSerializerOptions options)
    {
        switch (value.Value)
        {
            case List<Any> items:
                writer.WriteStartArray();
                foreach (var item in items)
                {
                    Write(writer, item, options);
                }
                writer.WriteEndArray();
                break;
            case Dictionary<string, Any> entries:
                writer.WriteStartObject();
                foreach (var (key, entry) in entries)
                {
                    writer.WritePropertyName(key);
                    Write(writer, entry, options);
                }
                writer.WriteEndObject();
                break;
            case string text:
                writer.WriteStringValue(text);
                break;
            case long whole:
                writer.WriteNumberValue(whole);
                break;
            case double number:
                writer.WriteNumberValue(number);
                break;
            case bool flag:
                writer.WriteBooleanValue(flag);
                break;
            default:
                writer.WriteNullValue();
                break;
        }
    }
}
