// `ws` exports its frame parser, but @types/ws leaves it out.
declare module "ws-package" {
  import { Writable } from "node:stream";

  export class PerMessageDeflate {
    constructor(options: { maxPayload: number });
    accept(configurations: object[]): void;
    cleanup(): void;
  }

  export class Receiver extends Writable {
    constructor(options: {
      isServer: boolean;
      maxPayload: number;
      extensions: Record<string, PerMessageDeflate>;
    });
  }
}
