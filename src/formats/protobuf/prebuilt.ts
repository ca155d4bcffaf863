// The steps of `protobuf`, kept apart so that the message object is made outside the timing.
export { createSteps as create } from "./wire.ts";
