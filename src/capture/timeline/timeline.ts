import type { Direction } from "../recording.ts";

/** What a capture's clients received and sent, and when. Every bill is worked out from this. */
export interface Timeline {
  /** Each client's frames are together, in the order of their times. */
  frames: TimelineFrame[];
  sockets: TimelineSocket[];
  /** A browser's HAR is one client. A relay's sockets and a server's connections are one each. */
  clients: number;
  /**
   * How many times a client came and opened its sockets. The opening frames are shared among these.
   * Where only a part of a large file is kept, this and `seconds` shrink with it, to any fraction.
   */
  sessions: number;
  /**
   * How long the clients were connected, added up, without the time between sessions. The frames
   * that are not `opening` over this is one client's rate. Absent where no rate can be trusted.
   */
  seconds?: number;
  /** The smallest step that the clock shows, such as 1,000 for a log in whole seconds. */
  clockStepMs?: number;
  /** Whose log it was taken to be. Absent where the file says so itself, as a HAR does. */
  side?: "client" | "server";
  /** The file tells whether its sockets compress, by a handshake or by wire bytes. */
  showsCompression: boolean;
  /** Outermost first. */
  envelopes: EnvelopeFacts[];
}

export interface EnvelopeFacts {
  /** As its users know it: socket.io, SockJS, STOMP, SignalR, Phoenix or MQTT. */
  name: string;
  /** It cannot carry a binary format. */
  textOnly?: boolean;
  /** What it needs to carry another format than its own, such as "a parser". */
  needs?: string;
}

export interface TimelineSocket {
  /** Counts from 0. */
  client: number;
  /** How the server's frames were compressed. Absent if they were not. */
  compression?: {
    /**
     * `observed` in the frames' wire bytes, only `negotiated` where those are unknown, or done by
     * the `application` as one deflate stream across its frames.
     */
    source: "observed" | "negotiated" | "application";
    takeover: boolean;
    windowBits: number;
  };
  /** Compression was negotiated, but the wire bytes show that the server sent plain frames. */
  negotiatedUnused?: boolean;
  /** With `negotiatedUnused`: it compressed some frames, as above a threshold, but too few to count. */
  partlyCompressed?: boolean;
}

/** One WebSocket message, whichever way it went. */
export interface TimelineFrame {
  /** An index into the timeline's sockets. */
  socket: number;
  /** As the client saw it. */
  direction: Direction;
  /** From its client's start, with the time between sessions cut out. Absent without `seconds`. */
  timeMs?: number;
  /** Its time as the file gives it, uncut and unshifted. */
  clockMs?: number;
  /** The consecutive samples that it holds. None in a heartbeat, a control packet or an attachment. */
  samples: number[];
  /** As it was sent, envelope and spelling included, with only a socket's or stream's deflate undone. */
  payload: Uint8Array;
  /** The bytes of the payload that any other format would have to carry too, in their order. */
  envelope: Uint8Array;
  /** The payload with its JSON's needless spaces and escapes gone, where that is shorter. */
  minified?: Uint8Array;
  /** As it crossed the socket, WebSocket header included, where that is known. */
  wireBytes?: number;
  /** It is a part of the burst at its socket's opening, which comes once in a session. */
  opening?: boolean;
  /** Its bytes are a part of the frame before it, which another format would carry in one frame. */
  attachment?: boolean;
}
