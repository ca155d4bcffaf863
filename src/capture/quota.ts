import { MIB } from "../support/limits.ts";

export const MAX_MESSAGES = 250_000;
export const MAX_TRAFFIC_BYTES = 32 * MIB;

/** Bounds memory: parsed, a message can take some 30 times its size in the file. */
export class Quota {
  /** Something was refused, so only the start of the file is used. */
  isExceeded = false;
  private count = 0;
  private bytes = 0;

  /** Tells whether there is room for one more frame or message. */
  admit(bytes: number): boolean {
    this.count++;
    this.bytes += bytes;
    this.isExceeded =
      this.count > MAX_MESSAGES || (this.count > 1 && this.bytes > MAX_TRAFFIC_BYTES);
    return !this.isExceeded;
  }
}
