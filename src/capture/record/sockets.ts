import { MAX_MESSAGE_BYTES, MIB } from "../../support/limits.ts";

/** Time for a peer to take the last frames before its socket is destroyed. */
export const CLOSE_GRACE_MS = 300;

/** Why a socket failed, in words that hold no URL, since its query may be a secret. */
export function causeOf({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ECONNREFUSED") return "connection refused";
  if (code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH") {
    return `a message is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB`;
  }
  return message.replace(/\b(wss?|https?):\/\/\S+/g, "the server");
}
