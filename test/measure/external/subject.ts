import { judgeFidelity } from "../../../src/codec/formats/fidelity.ts";
import { findServer } from "../../../src/measure/external/index.ts";
import { Launcher } from "../../../src/measure/process/launcher.ts";
import { findRuntime } from "../../../src/measure/process/runtimes.ts";
import { ProcessSupervisor } from "../../../src/measure/process/supervisor.ts";
import { builtInFolders } from "../../../src/stacks/folders.ts";
import { createCodec, encodeWith } from "../../codec/formats/formats.ts";
import { startServer, writeFrames } from "./support.ts";

export const STANDARD_FORMATS = ["json", "protobuf", "protojson", "msgpack", "cbor"];

/** A running server of any language, built for one workload. */
export async function startSubject(name, workload) {
  const supervisor = new ProcessSupervisor();
  const launcher = new Launcher(supervisor);
  const program = builtInFolders().includes(name)
    ? await (await findServer(name, {})).prepare(workload.schema, launcher.newPath(name), {})
    : await launcher.workerProgram("server", await findRuntime(name));
  const { path: samplesPath } = await launcher.writeSamples(workload);
  const server = startServer(program);
  const description = await server.ask("describe");
  const libraries = description.libraries
    .filter(({ format }) => STANDARD_FORMATS.includes(format.replace("-prebuilt", "")))
    // A folder lists a library that is not installed without a version.
    .filter(({ version }) => version || !program.schemaFiles);

  return {
    ...server,
    program,
    description,
    dir: supervisor.dir,
    libraries,
    /** Its standard JSON library, and a binary one if it has any. */
    textAndBinary: [
      libraries.find(({ format }) => format === "json"),
      libraries.find(({ format }) => !format.endsWith("json")),
    ].filter(Boolean),

    async load({ format, library }, stages = []) {
      const codec = await createCodec([format, ...stages].join("+"), workload);
      const payloads = workload.samples.map((sample) => encodeWith(codec, sample));
      const paths = writeFrames(supervisor.dir, payloads);
      const spec = { samplesPath, format: { base: format, stages }, scenario: "decode", batch: 1 };
      const files = program.schemaFiles ?? { spec };
      const { shape } = await server.ask("load", { format, library, stages, ...files, ...paths });
      // Held against what the client's own codec keeps: JSON rounds a large integer by itself.
      const changesIn = (answers) =>
        payloads
          .map((sent, at) =>
            judgeFidelity(workload.schema, codec.decode(sent), codec.decode(answers[at])),
          )
          .filter(({ level }) => level !== "exact");
      return { payloads, shape, changesIn, outputPath: paths.outputPath };
    },

    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      await supervisor[Symbol.asyncDispose]();
    },
  };
}
