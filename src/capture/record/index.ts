import { existsSync } from "node:fs";
import { InputError } from "../../support/errors.ts";
import { MAX_FILE_BYTES } from "../../support/limits.ts";
import { parseOptions, url as urlOption } from "../../support/options.ts";
import { runClient } from "./client.ts";
import { type RecordOptions, recordOptions } from "./options.ts";
import { type Counts, type RecordControl, Recording } from "./recording.ts";
import { runRelay } from "./relay.ts";

/** Records a WebSocket into a HAR file: as its client, or with `listen` as a relay in front of it. */
export async function record(
  address: string,
  options: RecordOptions,
  control: RecordControl = {},
  maxBytes = MAX_FILE_BYTES,
): Promise<Counts> {
  const { url, settings, out } = validate(address, options);
  control.signal?.throwIfAborted();
  const isRelay = settings.listen !== undefined;
  using recording = new Recording({ ...settings, out, maxBytes }, control);
  await (isRelay ? runRelay : runClient)(url, settings, recording);
  const counts = recording.finish();
  if (counts.receive === 0) {
    const remedy = isRelay
      ? "Point your app at the relay's address."
      : "A feed may wait for a subscribe message; give it with --send.";
    recording.warn(`No message came from the server. ${remedy}`);
  }
  return counts;
}

function validate(address: string, options: RecordOptions) {
  const settings = parseOptions(recordOptions, options);
  const { out, force, listen, allow, send, protocol } = settings;
  // The URL may hold credentials, so the error does not repeat it.
  const [issue] = urlOption("ws", "wss").safeParse(address).error?.issues ?? [];
  if (issue) throw new InputError(`The URL to record ${issue.message}.`);
  if (!out) throw new InputError("record needs --out, the HAR file to write.");
  if (listen !== undefined && (send || protocol)) {
    throw new InputError(
      "With --listen, your app sends the messages and offers the subprotocols. Leave out --send and --protocol.",
    );
  }
  if (listen === undefined && allow) {
    throw new InputError("--allow is for a relay. Add --listen PORT, or leave it out.");
  }
  if (!force && existsSync(out)) {
    throw new InputError(
      `${out} already exists. Add --force to overwrite it, or choose another --out.`,
    );
  }
  return { url: new URL(address), settings, out };
}
