// The steps of `protobuf`, kept apart so that the message object is made outside the timing.
export { createSteps as create, pageSource } from "./wire.ts";
