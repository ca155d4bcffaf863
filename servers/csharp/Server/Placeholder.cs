// A workload's build replaces this file with what Generate writes.

using System.Text.Json.Serialization;
using Google.Protobuf;

namespace Server;

static class Workload
{
    /// <summary>Whether no part of a frame is left as <see cref="Any"/>.</summary>
    public static bool IsTyped => false;

    /// <summary>Whether the default encoder writes every property's name without escapes.</summary>
    public static bool HasPlainKeys => true;

    public static MessageParser Parser => Google.Protobuf.WellKnownTypes.Empty.Parser;
}

[JsonSerializable(typeof(Any), TypeInfoPropertyName = "Frame")]
sealed partial class FrameContext : JsonSerializerContext;
