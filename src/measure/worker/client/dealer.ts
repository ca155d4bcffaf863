/**
 * Deals frames to connections in rounds, one frame each. In a fixed order a connection could
 * get the same few samples over and over, which would compress unrealistically well. So whenever
 * the order would repeat itself, it shifts by one.
 */
export class Dealer {
  readonly #roundsPerShift: number;
  #earlierRounds = 0;

  constructor(
    private readonly connections: number,
    passFrames: number,
  ) {
    this.#roundsPerShift = passFrames / greatestCommonDivisor(passFrames, connections);
  }

  connectionOf(frame: number): number {
    if (this.connections === 1) return 0;
    return (frame + this.#shift(Math.floor(frame / this.connections))) % this.connections;
  }

  /** The frame that this connection got in this round. */
  frameOf(connection: number, round: number): number {
    if (this.connections === 1) return round;
    const place = (connection + this.connections - this.#shift(round)) % this.connections;
    return round * this.connections + place;
  }

  /** Frames count from 0 again after this. */
  endExchange(frames: number): void {
    this.#earlierRounds += Math.ceil(frames / this.connections);
  }

  #shift(round: number): number {
    return Math.floor((this.#earlierRounds + round) / this.#roundsPerShift) % this.connections;
  }
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
