import type { Payload } from "../../codec/formats/format.ts";
import type { FormatName } from "../../codec/formats/format-name.ts";

/** What a WebSocket server does with the frames that arrive on one path. */
export interface Route {
  /** Makes the answer to a frame; without it the frame goes back as it came. */
  answer?(data: Payload): Payload;
  /** The answer goes to every connection in the sender's room. */
  fanOut?: boolean;
}

export const ECHO: Route = {};

/** Where `serve` offers this format: for one workload by name, or for its first. */
export function routePath({ base, stages }: FormatName, workload?: string): string {
  const format = [base, ...stages].map(encodeURIComponent).join("+");
  return workload === undefined ? `/${format}` : `/${encodeURIComponent(workload)}/${format}`;
}
