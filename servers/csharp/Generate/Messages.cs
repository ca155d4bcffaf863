using System.ComponentModel;
using System.Diagnostics;
using Google.Protobuf;
using Google.Protobuf.Reflection;

namespace Generate;

/// <summary>Runs protoc on a workload's descriptor set.</summary>
static class Messages
{
    const string Namespace = "Server.Messages";
    const string WellKnownNamespace = "Google.Protobuf.WellKnownTypes";

    /// <summary>
    /// Writes the messages to <paramref name="output"/>, and gives an expression for the frame's
    /// parser. Where protoc fails that expression throws, so that JSON can still be measured.
    /// </summary>
    public static string Compile(string descriptorSetPath, string messageType, string output)
    {
        var set = FileDescriptorSet.Parser.ParseFrom(File.ReadAllBytes(descriptorSetPath));
        var file = set.File[^1];
        var names = Rename(file);
        foreach (var each in set.File)
        {
            each.Options = new() { CsharpNamespace = each == file ? Namespace : WellKnownNamespace };
        }
        var renamedPath = Path.Join(output, "schema.binpb");
        File.WriteAllBytes(renamedPath, set.ToByteArray());

        if (RunProtoc([$"--descriptor_set_in={renamedPath}", $"--csharp_out={output}", file.Name]) is { } failure)
        {
            return $"throw new NotSupportedException({Source.Literal($"protoc failed: {failure}")})";
        }
        return names.TryGetValue($".{messageType}", out var name)
            ? $"global::{Namespace}{name.Replace(".", ".Types.", StringComparison.Ordinal)[".Types".Length..]}.Parser"
            : $"{WellKnownNamespace}.{messageType.Split('.')[^1]}.Parser";
    }

    /// <summary>
    /// Numbers every type, field and oneof, and gives the types' new full names by their old ones.
    /// A name such as <c>parser</c> or <c>clone</c> would clash with a member that protoc writes.
    /// Neither the bytes nor the JSON hold these names.
    /// </summary>
    static Dictionary<string, string> Rename(FileDescriptorProto file)
    {
        var names = new Dictionary<string, string>();
        var fields = new List<FieldDescriptorProto>();

        void Visit(string oldScope, string newScope, DescriptorProto? parent)
        {
            string Record(string oldName, string newName)
            {
                names[$"{oldScope}.{oldName}"] = $"{newScope}.{newName}";
                return newName;
            }
            foreach (var type in parent?.EnumType ?? file.EnumType)
            {
                type.Name = Record(type.Name, $"Enum{names.Count}");
            }
            foreach (var type in parent?.NestedType ?? file.MessageType)
            {
                var oldName = $"{oldScope}.{type.Name}";
                var isEntry = type.Options?.MapEntry == true;
                // protoc demands that a map's entry is named after its field.
                var map = isEntry ? parent!.Field.First(field => field.TypeName == oldName) : null;
                type.Name = Record(type.Name, map is null ? $"Message{names.Count}" : $"FieldNo{map.Number}Entry");
                fields.AddRange(type.Field);
                foreach (var field in type.Field.Where(_ => !isEntry))
                {
                    field.Name = $"field_no{field.Number}";
                }
                foreach (var (index, oneof) in type.OneofDecl.Index())
                {
                    oneof.Name = $"choice{index}";
                }
                Visit(oldName, $"{newScope}.{type.Name}", type);
            }
        }

        Visit(file.HasPackage ? $".{file.Package}" : "", "", null);
        file.ClearPackage();
        foreach (var field in fields.Where(field => names.ContainsKey(field.TypeName)))
        {
            field.TypeName = names[field.TypeName];
        }
        return names;
    }

    /// <summary>Gives the reason if it fails.</summary>
    static string? RunProtoc(string[] arguments)
    {
        var protoc = Path.Join(AppContext.BaseDirectory, "protoc");
        try
        {
            using var process = Process.Start(new ProcessStartInfo(protoc, arguments) { RedirectStandardError = true })!;
            var errors = process.StandardError.ReadToEnd();
            process.WaitForExit();
            return process.ExitCode == 0 ? null : errors.Split('\n')[0];
        }
        catch (Win32Exception error)
        {
            return error.Message;
        }
    }
}
