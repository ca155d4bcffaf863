import { SOCKET_OPTIONS } from "../codec/formats/format-name.ts";
import type { Case } from "../result/result.ts";

export interface FormatParts {
  base: string;
  /** The base and its stages: all that the application's code does. */
  codec: string;
  stages: string[];
  /** The socket's own compression, as it is named. */
  socket: string | undefined;
}

/** Takes any name that a result holds, a plug-in's too. */
export function partsOf({ format }: Pick<Case, "format">): FormatParts {
  const [base = "", ...suffixes] = format.split("+");
  const socket = suffixes.find((suffix) => SOCKET_OPTIONS.some(({ name }) => name === suffix));
  const stages = suffixes.filter((suffix) => suffix !== socket);
  return { base, codec: [base, ...stages].join("+"), stages, socket };
}

/** Whether a stage compresses its messages. `+zod` only checks them. */
export function hasCompressionStage(measured: Case): boolean {
  return partsOf(measured).stages.some((stage) => stage !== "zod");
}

export function isCompressed(measured: Case): boolean {
  return hasCompressionStage(measured) || partsOf(measured).socket !== undefined;
}

/** Whether it travels in text frames. */
export function isText(measured: Case): boolean {
  return partsOf(measured).base.endsWith("json") && !hasCompressionStage(measured);
}
