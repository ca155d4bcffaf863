// A socket.io parser for any codec whose messages are `[event, ...arguments]`.
//
// A page names its codec's protocol when it connects, and the server repeats the name if it has
// that codec. Only then does either end send bytes, so any page works with any server. A message
// that the codec refuses goes as socket.io's own text.
//
// A frame is one byte, the address as socket.io writes it (`/chat,12`, or nothing), and the message.
// The byte is the address's length, plus 128 in the reply to an acknowledgement.
import { Decoder, Encoder, type Packet, PacketType } from "socket.io-parser";

export interface Codec {
  /** Must throw on a message that it cannot carry. */
  encode(message: never): Uint8Array;
  decode(bytes: Uint8Array): unknown;
  /** Must change whenever the bytes change their meaning. A format with no schema needs none. */
  protocol?: string;
}

/** The value of socket.io's `parser` option. */
export interface Parser {
  Encoder: new () => Encoder;
  Decoder: new () => Decoder;
}

/** The part of a socket.io `Server` that `attach` uses. */
interface Server {
  engine?: { on(event: "connection", listener: (connection: Connection) => void): unknown };
}

interface Connection {
  write(data: unknown, options?: unknown, callback?: unknown): unknown;
}

/** What the two ends of one connection have agreed on. It starts empty. */
interface Agreement {
  protocol?: string | undefined;
  codec?: Codec | undefined;
}

type CodecFor = (protocol: string) => Codec | undefined;

/** The key of the protocol, in the CONNECT packet of either end. */
const PROTOCOL_KEY = "wirebench";
const REPLY_BIT = 128;
const ADDRESS = /^(?:(\/[^,]*),)?(\d+)?$/;
const NO_ADDRESS = new Uint8Array();
const SLAB_BYTES = 8192;

/** The check that text gets. Among others, it refuses reserved names such as "disconnect". */
const { isPayloadValid } = Decoder as unknown as {
  isPayloadValid(type: PacketType, data: unknown): boolean;
};
const textEncoder = new Encoder();
let slab = new Uint8Array();
let slabOffset = 0;

/** Frames share a buffer, since making one costs more than encoding a small message. */
function allocate(length: number): Uint8Array {
  if (slabOffset + length > slab.length) {
    slab = new Uint8Array(Math.max(length, SLAB_BYTES));
    slabOffset = 0;
  }
  slabOffset += length;
  return slab.subarray(slabOffset - length, slabOffset);
}

function toFrame({ type, nsp, id, data }: Packet, codec: Codec): Uint8Array | undefined {
  const text = `${nsp === "/" ? "" : `${nsp},`}${id ?? ""}`;
  const address = text ? new TextEncoder().encode(text) : NO_ADDRESS;
  if (address.length >= REPLY_BIT) return undefined;
  let message: Uint8Array;
  try {
    message = codec.encode(data as never);
  } catch {
    return undefined;
  }
  const frame = allocate(1 + address.length + message.length);
  frame[0] = address.length + (type === PacketType.ACK ? REPLY_BIT : 0);
  frame.set(address, 1);
  frame.set(message, 1 + address.length);
  return frame;
}

/** A throw closes the connection, as it does for bad text. */
function fromFrame(frame: Uint8Array, codec: Codec): Packet {
  const first = frame[0] ?? 0;
  const start = 1 + (first % REPLY_BIT);
  const type = first < REPLY_BIT ? PacketType.EVENT : PacketType.ACK;
  const packet: Packet = { type, nsp: "/", data: codec.decode(frame.subarray(start)) };
  if (start > 1) {
    const address = ADDRESS.exec(new TextDecoder().decode(frame.subarray(1, start)));
    if (!address) throw new Error("invalid address");
    if (address[1]) packet.nsp = address[1];
    if (address[2]) packet.id = Number(address[2]);
  }
  if (!isPayloadValid(type, packet.data)) throw new Error("invalid payload");
  return packet;
}

function encodePacket(packet: Packet, { protocol, codec }: Agreement): unknown[] {
  if (packet.type === PacketType.CONNECT && protocol !== undefined) {
    return textEncoder.encode({ ...packet, data: { ...packet.data, [PROTOCOL_KEY]: protocol } });
  }
  const hasMessage = packet.type === PacketType.EVENT || packet.type === PacketType.ACK;
  const frame = hasMessage && codec && toFrame(packet, codec);
  return frame ? [frame] : textEncoder.encode(packet);
}

class CodecDecoder extends Decoder {
  private readonly agreement: Agreement;
  private readonly ownCodec: Codec | undefined;
  /** Binary frames that follow an unfinished text packet are its attachments. */
  private awaitsAttachments = false;

  /** A page gives `ownCodec`, since a middleware's events come before the server's CONNECT. */
  constructor(agreement: Agreement, codecFor: CodecFor, ownCodec?: Codec) {
    super();
    this.agreement = agreement;
    this.ownCodec = ownCodec;
    this.on("decoded", ({ type, data }) => {
      this.awaitsAttachments = false;
      if (type !== PacketType.CONNECT || typeof data?.[PROTOCOL_KEY] !== "string") return;
      const protocol = data[PROTOCOL_KEY];
      delete data[PROTOCOL_KEY];
      const codec = codecFor(protocol);
      if (codec) Object.assign(agreement, { protocol, codec });
    });
  }

  override add(frame: string | Uint8Array | ArrayBuffer): void {
    const codec = this.agreement.codec ?? this.ownCodec;
    if (typeof frame === "string" || this.awaitsAttachments || !codec) {
      this.awaitsAttachments = true;
      super.add(frame);
    } else {
      const bytes = frame instanceof Uint8Array ? frame : new Uint8Array(frame);
      this.emitReserved("decoded", fromFrame(bytes, codec));
    }
  }

  /** A page keeps its decoder when it reconnects, perhaps to a server with other codecs. */
  override destroy(): void {
    super.destroy();
    this.awaitsAttachments = false;
    this.agreement.codec = undefined;
  }
}

function only(codec: Codec): CodecFor {
  return (protocol) => (protocol === (codec.protocol ?? "") ? codec : undefined);
}

/** For a page, or any other client: `io(url, { parser: createParser(codec) })`. */
export function createParser(codec: Codec): Parser {
  // socket.io makes a connection's encoder and then, at once, its decoder.
  let newest: Agreement;
  return {
    Encoder: class extends Encoder {
      private readonly agreement: Agreement = { protocol: codec.protocol ?? "" };
      constructor() {
        super();
        newest = this.agreement;
      }
      override encode(packet: Packet): unknown[] {
        return encodePacket(packet, this.agreement);
      }
    },
    Decoder: class extends CodecDecoder {
      constructor() {
        super(newest, only(codec), codec);
      }
    },
  };
}

/** A packet on its way to connections, encoded once for each codec among them. */
class Outgoing {
  private readonly packet: Packet;
  private readonly frames = new Map<Codec | undefined, unknown[]>();

  constructor(packet: Packet) {
    this.packet = packet;
  }

  framesFor(agreement: Agreement): unknown[] {
    const frames = this.frames.get(agreement.codec) ?? encodePacket(this.packet, agreement);
    this.frames.set(agreement.codec, frames);
    return frames;
  }
}

/**
 * For a server, given its codec or a way to find the codec of each protocol:
 *
 *     const { parser, attach } = createServerParser(codec);
 *     const io = attach(new Server(httpServer, { parser }));
 *
 * A server has one encoder, which is not told whom a packet is for. So it passes the packet on,
 * and `attach` has each connection encode what is written to it.
 */
export function createServerParser(codecs: Codec | CodecFor): {
  parser: Parser;
  attach<Io extends Server>(io: Io): Io;
} {
  const codecFor = typeof codecs === "function" ? codecs : only(codecs);
  // socket.io makes a connection's decoder just before the listener in `attach` is called.
  let newest: Agreement | undefined;

  class ServerEncoder extends Encoder {
    isAttached = false;
    override encode(packet: Packet): unknown[] {
      return this.isAttached ? [new Outgoing(packet)] : super.encode(packet);
    }
  }

  class ServerDecoder extends CodecDecoder {
    constructor() {
      newest = {};
      super(newest, codecFor);
    }
  }

  function attach<Io extends Server>(io: Io): Io {
    const { engine, encoder } = io as Server & { encoder?: unknown };
    if (!(encoder instanceof ServerEncoder)) {
      throw new Error("attach needs a server with its parser: new Server(httpServer, { parser })");
    }
    if (!engine) throw new Error("Call attach after io.attach(httpServer) or io.listen(port)");
    encoder.isAttached = true;
    engine.on("connection", (connection) => {
      const agreement = newest as Agreement;
      const write = connection.write.bind(connection);
      connection.write = (data, options, callback) => {
        if (!(data instanceof Outgoing)) return write(data, options, callback);
        for (const frame of data.framesFor(agreement)) write(frame, options);
        return connection;
      };
    });
    return io;
  }

  return { parser: { Encoder: ServerEncoder, Decoder: ServerDecoder }, attach };
}
