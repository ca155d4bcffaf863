using System.Runtime.InteropServices;

namespace Server;

/// <summary>One entry of a schedule, as it lies in the file.</summary>
[StructLayout(LayoutKind.Sequential)]
readonly record struct Entry(int DueMs, int Connection, int First, int Count)
{
    public bool IsBroadcast => Connection == -1;
}

static class Files
{
    public static IEnumerable<byte[]> ReadFrames(string path)
    {
        using var reader = new BinaryReader(new MemoryStream(File.ReadAllBytes(path)));
        while (reader.BaseStream.Position < reader.BaseStream.Length)
        {
            yield return reader.ReadBytes(reader.ReadInt32());
        }
    }

    public static void WriteFrames(string path, IEnumerable<byte[]> frames)
    {
        using var writer = new BinaryWriter(File.Create(path));
        foreach (var frame in frames)
        {
            writer.Write(frame.Length);
            writer.Write(frame);
        }
    }

    public static ReadOnlySpan<Entry> ReadSchedule(string path) => MemoryMarshal.Cast<byte, Entry>(File.ReadAllBytes(path));
}
