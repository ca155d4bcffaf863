using System.Text;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Generate;

/// <summary>The classes for a JSON Schema of wirebench's, in which a union's variants are merged.</summary>
sealed class Classes
{
    const string Any = "Any";

    /// <summary>By <c>format</c> where there is one, and otherwise by <c>type</c>.</summary>
    static readonly Dictionary<string, string> Scalars = new()
    {
        ["boolean"] = "bool",
        ["integer"] = "long",
        ["int64"] = "long",
        ["uint64"] = "ulong",
        ["number"] = "double",
        ["string"] = "string",
        ["byte"] = "byte[]",
    };

    readonly JsonNode root;
    readonly StringBuilder declarations = new();

    /// <summary>The type of each node or, until that is known, what a reference back to it gets.</summary>
    readonly Dictionary<JsonNode, string> types = [];

    public Classes(byte[] jsonSchema)
    {
        root = JsonNode.Parse(jsonSchema, documentOptions: new JsonDocumentOptions { MaxDepth = 1024 })!;
        var frame = TypeOf(root);
        // `typeof` takes no nullable class, and a class can be null without the mark.
        Frame = frame is "bool?" or "long?" or "ulong?" or "double?" ? frame : frame.TrimEnd('?');
    }

    public string Frame { get; }
    public string Declarations => declarations.ToString();
    public bool IsTyped { get; private set; } = true;

    /// <summary>Whether the default encoder writes every key without escapes.</summary>
    public bool HasPlainKeys { get; private set; } = true;

    static IEnumerable<JsonNode> OneOrMany(JsonNode? node) =>
        node is JsonArray many ? many.OfType<JsonNode>() : node is null ? [] : [node];

    static List<string> KindsOf(JsonNode node) => [.. OneOrMany(node["type"]).Select(kind => (string)kind!)];

    static bool IsNullable(JsonNode node) => node["type"] is null || KindsOf(node).Contains("null");

    JsonNode Resolve(JsonNode node) =>
        (string?)node["$ref"] is { } path ? root["definitions"]![path.Split('/')[^1]]! : node;

    string Generic()
    {
        IsTyped = false;
        return Any;
    }

    string TypeOf(JsonNode reference)
    {
        var node = Resolve(reference);
        if (types.TryAdd(node, Any))
        {
            types[node] = NonNullTypeOf(node);
        }
        return types[node] == Any ? Generic() : IsNullable(node) ? $"{types[node]}?" : types[node];
    }

    string NonNullTypeOf(JsonNode node) => KindsOf(node) switch
    {
        ["null"] => "string",
        var kinds when kinds.Count(kind => kind != "null") != 1 => Any,
        [.., "array"] => $"List<{ItemTypeOf([.. OneOrMany(node["items"])])}>",
        _ when node["additionalProperties"] is { } values => $"Dictionary<string, {TypeOf(values)}>",
        [.., "object"] => Declare(node),
        var kinds => Scalars[(string?)node["format"] ?? kinds[^1]],
    };

    /// <summary>System.Text.Json has no tuple, so one is a list of a type that holds each item.</summary>
    string ItemTypeOf(List<JsonNode> items)
    {
        if (items.Count > 0 && items.TrueForAll(item => JsonNode.DeepEquals(item, items[0])))
        {
            return TypeOf(items[0]);
        }
        var fitDouble = items.TrueForAll(item => item["format"] is null && KindsOf(item) is ["integer" or "number"]);
        return fitDouble ? "double" : Generic();
    }

    string Declare(JsonNode node)
    {
        // Named first, since a class may hold itself. No name comes from the messages.
        var name = types[node] = $"Object{types.Count}";
        var required = OneOrMany(node["required"]).Select(key => (string)key!).ToHashSet();
        var properties = node["properties"]!.AsObject()
            .Select((property, index) => Property(property.Key, property.Value!, required.Contains(property.Key), index))
            .ToList();
        declarations.AppendJoin('\n', [$"sealed class {name}", "{", .. properties, "}\n"]);
        return name;
    }

    string Property(string key, JsonNode node, bool isRequired, int index)
    {
        HasPlainKeys &= JavaScriptEncoder.Default.Encode(key) == key;
        // A null property cannot tell null from absent.
        var type = isRequired ? TypeOf(node) : IsNullable(Resolve(node)) ? Generic() : TypeOf(node);
        var (ignore, mark) = isRequired
            ? ("", "")
            : (", JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)", type == Any ? "" : "?");
        return $"    [JsonPropertyName({Source.Literal(key)}){ignore}] public {type}{mark} Field{index} {{ get; set; }}";
    }
}
