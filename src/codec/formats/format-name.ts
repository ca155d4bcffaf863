import { InputError, unknownName } from "../../support/errors.ts";
import { STAGES } from "./stages/index.ts";

/** permessage-deflate, with or without a compression window that lasts between messages. */
export type SocketCompression = "takeover" | "stateless";

export const SOCKET_OPTIONS = [
  {
    name: "ws-deflate",
    description: "permessage-deflate with context takeover",
    compression: "takeover",
  },
  {
    name: "ws-deflate-stateless",
    description: "permessage-deflate without context takeover",
    compression: "stateless",
  },
] as const;

export interface FormatName {
  base: string;
  stages: string[];
  compression?: SocketCompression;
}

/** Splits a name such as `json+zod+ws-deflate` into a format, its stages and its socket option. */
export function parseFormatName(name: string, formats: readonly string[]): FormatName {
  const [base = "", ...suffixes] = name.split("+");
  if (!formats.includes(base)) throw unknownName("format", base, formats);

  const parsed: FormatName = { base, stages: [] };
  for (const suffix of suffixes) {
    const option = SOCKET_OPTIONS.find((candidate) => candidate.name === suffix);
    if (option && parsed.compression) {
      throw new InputError(`"${name}" has two socket options. Name a format for each.`);
    }
    if (option) parsed.compression = option.compression;
    else if (STAGES.some((stage) => stage.name === suffix)) parsed.stages.push(suffix);
    else {
      const valid = [...STAGES, ...SOCKET_OPTIONS].map((known) => `+${known.name}`);
      throw unknownName("stage", `+${suffix}`, valid);
    }
  }
  return parsed;
}

export interface FormatParts {
  base: string;
  /** The base and its stages: all that the application's code does. */
  codec: string;
  stages: string[];
  /** The socket's own compression. */
  socket: SocketCompression | undefined;
}

/** Takes any name that a result holds, a plug-in's too. */
export function partsOf(name: string): FormatParts {
  const [base = "", ...suffixes] = name.split("+");
  const option = SOCKET_OPTIONS.find((known) => suffixes.includes(known.name));
  const stages = suffixes.filter((suffix) => suffix !== option?.name);
  return { base, codec: [base, ...stages].join("+"), stages, socket: option?.compression };
}

/** Every stage compresses but `+zod`, which only checks. */
export function compresses(stage: string): boolean {
  return stage !== "zod";
}
