import { createRequire } from "node:module";
import type * as MqttPacket from "mqtt-packet";
import { asControl, type Envelope, inside, type Part, toBuffer } from "./envelope.ts";
import { packetOpener, readLength } from "./packets.ts";

const [CONNECT, CONNACK, PUBLISH, SUBSCRIBE, SUBACK, DISCONNECT] = [1, 2, 3, 8, 9, 14];
const HANDSHAKES = [CONNECT, CONNACK, SUBSCRIBE, SUBACK, DISCONNECT];
// biome-ignore lint/suspicious/noControlCharactersInRegex: a name follows its length
const PROTOCOL_NAME = /^\0(\x04MQTT|\x06MQIsdp)/;
const MIN_TOPIC_BYTES = 3;

/** Each PUBLISH's payload is a message. Its topic and properties are the envelope. */
export const mqtt: Envelope = {
  name: "MQTT",
  recognizes(start) {
    if (typeof start === "string") return false;
    const { value, end } = readLength(start, 1);
    const body = toBuffer(start).toString("latin1", end, end + value);
    if (typeOf(start) === CONNECT) return PROTOCOL_NAME.test(body);
    // A capture that began late has only topics to go by.
    const length = body.charCodeAt(1);
    if (typeOf(start) !== PUBLISH || body[0] !== "\0" || length < MIN_TOPIC_BYTES) return false;
    return value > length + 2 && /^[\w$/-]+\/[ -~]*$/.test(body.slice(2, 2 + length));
  },
  open() {
    const read = publishReader();
    let version: number | undefined;
    function open(packet: Part): Part {
      const bytes = toBuffer(packet.payload);
      const [type, { end }] = [typeOf(bytes), readLength(bytes, 1)];
      if (type === CONNECT) version = bytes[end + 2 + (bytes[end + 1] ?? 0)];
      if (type === CONNACK) version ??= bytes.length - end > 2 ? 5 : 4;
      if (type !== PUBLISH)
        return asControl(packet, "MQTT control packet", HANDSHAKES.includes(type));
      // Version 5 puts its properties where version 3.1.1 has the payload, which is seldom valid.
      version ??= read(bytes, 5) ? 5 : 4;
      const payload = read(bytes, version);
      if (!payload) return packet;
      return inside(packet, bytes.subarray(0, bytes.length - payload.length), payload);
    }
    return packetOpener({ lengthOf, open });
  },
};

function typeOf(bytes: Uint8Array): number {
  return (bytes[0] ?? 0) >> 4;
}

function lengthOf(bytes: Buffer, { payload }: Part): number | undefined {
  const { value, end } = readLength(bytes, 1);
  return typeof payload === "string" || typeOf(bytes) === 0 ? undefined : end + value;
}

/** Gives the payload of one whole PUBLISH packet, unless that is malformed. */
function publishReader(): (packet: Buffer, protocolVersion: number) => Buffer | undefined {
  // Loaded on demand, since few captures need it.
  const { parser }: typeof MqttPacket = createRequire(import.meta.url)("mqtt-packet");
  const parsers = new Map<number, MqttPacket.Parser>();
  let payload: Buffer | undefined;
  return (packet, protocolVersion) => {
    const one =
      parsers.get(protocolVersion) ??
      parser({ protocolVersion })
        .on("packet", (parsed) => {
          payload = (parsed as MqttPacket.IPublishPacket).payload as Buffer;
        })
        .on("error", () => {});
    parsers.set(protocolVersion, one);
    payload = undefined;
    try {
      one.parse(packet);
    } catch {
      parsers.delete(protocolVersion);
    }
    return payload;
  };
}
