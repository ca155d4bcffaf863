import type { SocketCompression } from "../../codec/formats/format-name.ts";
import type { CaseSpec } from "./case.ts";

/** The requests that a server answers, in any language. It exits when its standard input closes. */
export type ServerApi = {
  describe: { request: object; answer: ServerDescription };
  /** Builds the codec and decodes the frames. An error makes the case `unsupported`. */
  load: { request: LoadRequest; answer: Loaded };
  /** Encodes or decodes `count` of the loaded frames from `start`, going round at their end. */
  time: {
    request: { phase: "encode" | "decode"; start: number; count: number };
    answer: { elapsedNs: number };
  };
  /** Listens on a free port of 127.0.0.1, for every path. `echo` needs no `load` before it. */
  serve: { request: ServeRequest; answer: Listening };
  /** Sends the loaded messages to the open connections, each at its time, and answers at the end. */
  replay: { request: ReplayRequest; answer: unknown };
  /** With `collect`, it collects garbage first, and gives its memory too. */
  usage: { request: { collect?: boolean; storeIds?: string[] }; answer: Usage };
};

export interface ServerDescription {
  protocol: number;
  /** Of the language's runtime. */
  version: string;
  /** The first library for `json` is the standard one, which ratios are taken against. */
  libraries: { format: string; library: string; version?: string }[];
  /** The stages that it can add to a format, such as `gzip`. */
  stages: string[];
  compression: SocketCompression[];
  /** The optional requests that it answers. So far there is only `replay`. */
  requests: string[];
}

/** A workload's schema, in the forms that other languages read. */
export interface SchemaFiles {
  protoPath?: string;
  /** A serialized FileDescriptorSet, imports first. */
  descriptorSetPath?: string;
  /** The full name of a frame's message in those two. */
  messageType?: string;
  jsonSchemaPath?: string;
}

export interface LoadRequest extends SchemaFiles {
  format: string;
  library: string;
  stages: string[];
  /** Encoded frames, each a little-endian uint32 length and then that many bytes. */
  framesPath?: string;
  /** If given, the server writes each frame there as it re-encodes it, in the same layout. */
  outputPath?: string;
  /** For wirebench's own JavaScript server, in place of the files above. */
  spec?: CaseSpec;
}

export interface Loaded {
  shape?: "typed" | "generic";
}

export interface ServeRequest {
  /**
   * `echo`, `decode`, or `replay`, in which it decodes each upload and answers none. Only the
   * JavaScript server is asked for others.
   */
  scenario: string;
  compression?: SocketCompression;
  /** For `replay`: hold each connection's writes for this long, with the code that the advice prints. */
  tickMs?: number;
  /** For `replay` in the JavaScript server: which of its stacks serves. */
  stack?: string;
  /** For socket.io: the samples are `[event, ...arguments]`. Otherwise each is one argument. */
  events?: boolean;
  redis?: { url: string; prefix: string };
}

export interface Listening {
  port: number;
  /** The line of code that turns this compression on, from a server with no descriptor. */
  compressionSetting?: string;
}

export interface ReplayRequest {
  /**
   * Entries of four little-endian uint32, in order of time: the millisecond at which it is due,
   * the connection, the index of the first loaded message, and how many messages follow from there.
   * The server encodes them then, joins them with line feeds, and sends one WebSocket message.
   * Connections count from 0 in the order of their opening.
   */
  schedulePath: string;
  /** Wake at each entry's time, but encode and send nothing, so that the timer can be taken off. */
  dry?: boolean;
}

export const REPLAY = "replay";
export const ENTRY_FIELDS = 4;
/** The event under which socket.io carries a sample that is not one itself. */
export const SOCKET_IO_EVENT = "message";

/** An entry for this connection is encoded once and sent to all, as the stack would broadcast it. */
export const EVERY_CONNECTION = 0xffff_ffff;

/** Each figure counts from the start of the process. */
export interface Usage {
  /** WebSocket messages received. */
  frames: number;
  /** The payload of the binary ones, after socket compression is undone. */
  binaryBytes: number;
  cpuNs: number;
  rssBytes?: number;
  peakRssBytes?: number;
  /** What Redis holds under the `storeIds` that were asked for. */
  storeBytes?: number;
}
