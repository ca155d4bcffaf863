// A socket.io parser made from a generated codec whose messages are `[event, ...arguments]`.
//
//   import * as codec from "./wire/codec.ts";
//   new Server(httpServer, { parser: createParser(codec) });
//   io(url, { parser: createParser(codec) });
//
// An event is one binary frame: a byte that says whether an acknowledgement's id follows, that id,
// and the message. All else goes as socket.io would send it: replies to acknowledgements, other
// namespaces, and events that do not fit the schema.
import { Decoder, Encoder, isPacketValid, type Packet, PacketType } from "socket.io-parser";

interface Codec<Message> {
  encode(message: Message): Uint8Array;
  decode(bytes: Uint8Array): Message;
}

const PLAIN = 0;
const WITH_ID = 1;

const headerBytes = (form: number): number => (form === WITH_ID ? 5 : 1);

export function createParser<Message>(codec: Codec<Message>) {
  function frameOf({ data, id }: Packet): Uint8Array {
    const body = codec.encode(data);
    const form = id === undefined ? PLAIN : WITH_ID;
    const frame = new Uint8Array(headerBytes(form) + body.length);
    frame[0] = form;
    if (id !== undefined) new DataView(frame.buffer).setUint32(1, id);
    frame.set(body, headerBytes(form));
    return frame;
  }

  class CodecEncoder extends Encoder {
    override encode(packet: Packet): unknown[] {
      if (packet.type !== PacketType.EVENT || packet.nsp !== "/") return super.encode(packet);
      try {
        return [frameOf(packet)];
      } catch {
        return super.encode(packet);
      }
    }
  }

  class CodecDecoder extends Decoder {
    /** Binary frames that follow an unfinished text packet are its attachments. */
    private awaitsAttachments = false;

    constructor() {
      super();
      this.on("decoded", () => {
        this.awaitsAttachments = false;
      });
    }

    override add(frame: string | Uint8Array | ArrayBuffer): void {
      if (typeof frame === "string" || this.awaitsAttachments) {
        this.awaitsAttachments = true;
        super.add(frame);
        return;
      }
      const bytes = frame instanceof Uint8Array ? frame : new Uint8Array(frame);
      const form = bytes[0] ?? PLAIN;
      const data = codec.decode(bytes.subarray(headerBytes(form)));
      const view = new DataView(bytes.buffer, bytes.byteOffset);
      const id = form === WITH_ID ? view.getUint32(1) : undefined;
      const packet = { type: PacketType.EVENT, nsp: "/", data, id };
      // Refuses names that socket.io reserves, such as "disconnect". A throw closes the connection.
      if (!isPacketValid(packet)) throw new Error("Invalid event");
      this.emitReserved("decoded", packet);
    }
  }

  return { Encoder: CodecEncoder, Decoder: CodecDecoder };
}
