import { type Overhead, overheadOf, PACKET_HEADER_BYTES } from "../../support/network.ts";

/** How long Linux keeps an acknowledgement back, in the hope of a reply to carry it. */
const DELAYED_ACK_MS = 40;

/** Counts what one TCP connection sends, given its frames in the order of their times. */
export class PacketCounter implements Overhead {
  packets = 0;
  headerBytes = 0;
  writes = 0;
  #heldBytes = 0;
  #heldUntilMs = 0;
  /** When the oldest upload that is not yet acknowledged came, and when the latest did. */
  #owedSinceMs: number | undefined;
  #uploadMs = -Infinity;
  /** Linux delays acknowledgements only while its replies have been coming in time to carry them. */
  #delaysAcks = true;

  constructor(
    /** Frames this soon after a write's first join it. */
    private readonly joinMs: number,
    /** How long a write waits for them: 0 without a tick. */
    private readonly tickMs: number,
  ) {}

  send(timeMs: number, bytes: number): void {
    if (timeMs >= this.#heldUntilMs) this.#flush();
    if (this.#heldBytes === 0) this.#heldUntilMs = timeMs + Math.max(this.joinMs, this.tickMs);
    this.#heldBytes += bytes;
    if (this.tickMs === 0) this.#leave(timeMs);
  }

  receive(timeMs: number): void {
    if (timeMs >= this.#heldUntilMs) this.#flush();
    this.#expire(timeMs);
    this.#uploadMs = timeMs;
    if (this.#delaysAcks) this.#owedSinceMs ??= timeMs;
    else this.#acknowledge();
  }

  end(): this {
    this.#flush();
    this.#expire(Infinity);
    return this;
  }

  #flush(): void {
    if (this.#heldBytes === 0) return;
    const { packets, headerBytes } = overheadOf(this.#heldBytes);
    this.packets += packets;
    this.headerBytes += headerBytes;
    this.writes++;
    this.#heldBytes = 0;
    if (this.tickMs > 0) this.#leave(this.#heldUntilMs);
  }

  /** A packet with data carries the acknowledgement. */
  #leave(timeMs: number): void {
    this.#expire(timeMs);
    this.#owedSinceMs = undefined;
    if (timeMs - this.#uploadMs < DELAYED_ACK_MS) this.#delaysAcks = true;
  }

  #expire(timeMs: number): void {
    if (this.#owedSinceMs === undefined || timeMs - this.#owedSinceMs < DELAYED_ACK_MS) return;
    this.#owedSinceMs = undefined;
    this.#delaysAcks = false;
    this.#acknowledge();
  }

  #acknowledge(): void {
    this.packets++;
    this.headerBytes += PACKET_HEADER_BYTES;
  }
}
