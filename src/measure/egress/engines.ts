import { findStack, runtimeOf, stackNames } from "../../stacks/index.ts";
import type { Deflate } from "../../stacks/stack.ts";
import { sum } from "../../support/statistics.ts";
import { findRuntime } from "../process/runtimes.ts";
import { packFrames } from "../protocol/frames.ts";
import type { Session } from "../runner/session.ts";
import { framedBytes } from "../transport/frame-size.ts";
import { type DeflateSettings, deflatedSizes } from "./deflate.ts";

/** Enough of a stream to fill a compressor's window several times. */
const SAMPLE = { frames: 1000, bytes: 200_000 };

/** A capture's egress is often the very stream of its echo, which is then compressed only once. */
export function deflateOnce(
  { launcher, settings: { signal } }: Session,
  payloads: readonly Uint8Array[],
  settings: DeflateSettings,
): Promise<number[]> {
  const digest = payloads.reduce((seed, payload) => Bun.hash.wyhash(payload, seed), 0n);
  const key = `deflate ${digest} ${JSON.stringify(settings)}`;
  return launcher.once(key, () => deflatedSizes(payloads, settings, signal));
}

/** The start of a stream, on which two engines are compared. */
export function sampleOf<Frame>(
  frames: Iterable<Frame>,
  sizeOf: (frame: Frame) => number,
): Frame[] {
  const sample: Frame[] = [];
  let bytes = 0;
  for (const frame of frames) {
    bytes += sizeOf(frame);
    if (sample.push(frame) === SAMPLE.frames || bytes > SAMPLE.bytes) break;
  }
  return sample;
}

/**
 * By stack, the bytes that its deflate gives for this stream, over those of the zlib here. A window
 * in the settings was negotiated, so every stack keeps to it.
 */
export async function deflateFactors(
  session: Session,
  payloads: Iterable<Uint8Array>,
  settings: DeflateSettings,
): Promise<Record<string, number>> {
  const sample = sampleOf(payloads, ({ length }) => length);
  const own = framedBytes(await deflateOnce(session, sample, settings)).received;
  const byEngine = new Map<string, Promise<number[] | undefined>>();
  const factors: Record<string, number> = {};
  for (const name of own > 0 ? stackNames() : []) {
    const deflate: Deflate | undefined = findStack(name)?.compression?.deflate;
    if (!deflate) continue;
    const isNode = runtimeOf(name) === "node";
    const theirs = { ...deflate, ...settings };
    const engine = JSON.stringify([isNode, theirs]);
    if (!byEngine.has(engine)) {
      byEngine.set(
        engine,
        isNode ? onNode(session, sample, theirs) : deflateOnce(session, sample, theirs),
      );
    }
    const sizes = await byEngine.get(engine);
    if (sizes && sum(sizes) > 0) factors[name] = framedBytes(sizes).received / own;
  }
  return factors;
}

/** Node's zlib is another build than Bun's, and gives up to a seventh more bytes. */
async function onNode(
  { launcher }: Session,
  sample: Uint8Array[],
  settings: DeflateSettings,
): Promise<number[] | undefined> {
  const shared = await launcher.once("deflater", async () => {
    const node = await findRuntime("node").catch(() => undefined);
    return node && { child: await launcher.deflater(node), turn: Promise.resolve<unknown>(0) };
  });
  if (!shared) return undefined;
  const framesPath = launcher.newPath("frames");
  await Bun.write(framesPath, packFrames(sample));
  // A child answers one request at a time.
  const sizes = shared.turn.then(() => shared.child.request("deflate", { framesPath, settings }));
  shared.turn = sizes;
  return sizes;
}
