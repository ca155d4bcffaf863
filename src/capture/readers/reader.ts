import type { TextFile } from "../file.ts";
import type { FileOptions } from "../options.ts";
import type { Pacer } from "../pacer.ts";
import type { Quota } from "../quota.ts";
import type { Recording } from "../recording.ts";

export interface Source extends TextFile {
  options: FileOptions;
  pacer: Pacer;
  /** A reader stops at the first frame that this does not admit. */
  quota: Quota;
  /** Tells whether a text starts with a protocol's wrapping, which is part of the frame. */
  isEnveloped(text: string): boolean;
}

/** Finds the frames in one form of file. It gives undefined for a file of another form. */
export type Reader = (source: Source) => Promise<Recording[] | undefined>;
