import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { findServer } from "../../../src/measure/external/index.ts";
import { useFolders } from "../../helpers/programs.ts";
import { stackOf } from "./descriptor.ts";
import { startSubject } from "./subject.ts";
import { connect, isMissing, readFrames, SET_UP_MS, writeFrames } from "./support.ts";
import { irregular, regular } from "./workloads.ts";

const folder = useFolders();
const slowTest = (name, body) => test(name, body, SET_UP_MS);

async function shapesOf(server) {
  const shapes = {};
  for (const library of server.libraries)
    shapes[library.format] = (await server.load(library)).shape;
  return shapes;
}

async function declaredBy(proto, message) {
  const dir = folder({ "a.proto": proto, "a.ndjson": JSON.stringify(message) });
  return (await loadFileWorkloads([join(dir, "a.ndjson")], { schema: join(dir, "a.proto") }))[0];
}

/** Each name is a member that protoc writes in C#, or clashes with one that it derives. */
const CLASHING_PROTO = `syntax = "proto3";
package System.Text;
message Parser {
  message Clone { string to_string = 1; }
  enum Types { NONE = 0; TYPES_NONE_TOO = 1; }
  optional int32 x = 1;
  bool has_x = 2;
  int32 x_field_number = 3;
  Clone clone = 4;
  map<string, Types> equals = 5;
  oneof merge_from { int32 parser = 6; string merge_from_case = 7; }
  string odd = 8 [json_name = "\\"); System.Environment.Exit(1); // größe </summary>"];
}`;
const CLASHING_MESSAGE = {
  x: 0,
  hasX: true,
  xFieldNumber: 3,
  clone: { toString: "a" },
  equals: { one: "TYPES_NONE_TOO" },
  parser: 1,
  '"); System.Environment.Exit(1); // größe </summary>': "text",
};

/** A hub, with the descriptor's lines where their comments say. */
function signalRProgram() {
  const lines = stackOf("csharp").frameworks.SignalR;
  const [before, after] = ["Before app.MapHub", "After app.Run"].map((words) =>
    lines.findIndex((line) => line.includes(words)),
  );
  return `using Microsoft.AspNetCore.SignalR;
${lines.slice(0, before).join("\n")}
var builder = WebApplication.CreateBuilder();
builder.Logging.ClearProviders();
builder.Services.AddSignalR();
var app = builder.Build();
${lines.slice(before, after).join("\n")}
app.MapHub<EchoHub>("");
app.Lifetime.ApplicationStarted.Register(() => Console.WriteLine(app.Urls.Single()));
app.Run("http://127.0.0.1:0");
${lines.slice(after).join("\n")}
class EchoHub : Hub { public string Echo(string text) => text; }`;
}

const HUB_PROJECT = `<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup>
  <TargetFramework>net10.0</TargetFramework><RollForward>Major</RollForward>
  <ImplicitUsings>enable</ImplicitUsings><RunAnalyzers>false</RunAnalyzers>
  <UseAppHost>false</UseAppHost><InvariantGlobalization>true</InvariantGlobalization>
</PropertyGroup></Project>`;

/** As a server's folder, so that the build is kept. */
async function buildHub() {
  const dir = join(folder(), "hub");
  const manifest = {
    check: ["dotnet", "--version"],
    build: [["dotnet", "build", "--disable-build-servers", "--output", "{build}"]],
    sources: ["Hub.csproj", "Program.cs"],
    start: ["dotnet", "{build}/Hub.dll"],
  };
  await Bun.write(join(dir, "server.json"), JSON.stringify(manifest));
  await Bun.write(join(dir, "Hub.csproj"), HUB_PROJECT);
  await Bun.write(join(dir, "Program.cs"), signalRProgram());
  return (await findServer(dir, {})).prepare(regular.schema, folder(), {});
}

describe.skipIf(isMissing("csharp"))("the csharp server", () => {
  slowTest("has classes for a tagged union, until an integer is out of their range", async () => {
    await using server = await startSubject("csharp", regular);
    expect(await shapesOf(server)).toEqual({
      json: "typed",
      protobuf: "typed",
      protojson: "typed",
    });
    const frames = writeFrames(server.dir, [JSON.stringify([{ E: 2 ** 64 }])]);
    const loaded = await server.ask("load", { ...server.libraries[0], stages: [], ...frames });
    expect(loaded).toEqual({ shape: "generic" });
    expect(JSON.parse(readFrames(frames.outputPath)[0])).toEqual([{ E: 2 ** 64 }]);
  });

  slowTest("says where JSON's values are generic", async () => {
    await using server = await startSubject("csharp", irregular);
    expect(await shapesOf(server)).toMatchObject({ json: "generic", protobuf: "typed" });
  });

  slowTest("escapes neither letters nor markup in JSON", async () => {
    await using server = await startSubject("csharp", regular);
    const { outputPath } = await server.load(server.libraries[0]);
    expect(String(readFrames(outputPath)[2])).toMatch(/"größe".*"héllo .* <&>"/);
  });

  slowTest("keeps names as text, and apart from the members that protoc writes", async () => {
    const workload = await declaredBy(CLASHING_PROTO, CLASHING_MESSAGE);
    await using server = await startSubject("csharp", workload);
    for (const library of server.libraries) {
      const { payloads, outputPath, changesIn } = await server.load(library);
      const answers = readFrames(outputPath).map((frame) =>
        typeof payloads[0] === "string" ? String(frame) : frame,
      );
      expect([library, changesIn(answers)]).toEqual([library, []]);
    }
  });

  slowTest("measures JSON where protoc refuses the schema, and says why not protobuf", async () => {
    const proto = `edition = "2023";
      message Ping { int32 id = 1; Ping last = 2 [features.message_encoding = DELIMITED]; }`;
    await using server = await startSubject("csharp", await declaredBy(proto, { id: 1 }));
    const [json, protobuf] = server.libraries;
    expect((await server.load(json)).shape).toBe("typed");
    await expect(server.load(protobuf)).rejects.toThrow(/protoc failed: .*editions/);
  });

  slowTest("gives lines that make a real SignalR hub compress", async () => {
    const { command, cwd } = await buildHub();
    // Its keys for data protection go under HOME.
    await using hub = Bun.spawn(command, { cwd, env: { ...process.env, HOME: cwd } });
    const url = String(Buffer.from((await hub.stdout.getReader().read()).value));

    using client = await connect(new URL(url).port, {});
    const call = async (message) => {
      const [answer] = await client.exchange([`${JSON.stringify(message)}\x1e`]);
      return JSON.parse(answer.toString().slice(0, -1));
    };
    const text = "many words, and then the same words again. ".repeat(50);
    await call({ protocol: "json", version: 1 });
    const { result } = await call({
      type: 1,
      invocationId: "1",
      target: "Echo",
      arguments: [text],
    });
    expect(result).toBe(text);
    expect(client.response.socket.bytesRead).toBeLessThan(text.length / 3);
  });
});
