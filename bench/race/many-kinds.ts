import { type Random, seededRandom } from "../../src/support/random.ts";

/** Draws a value. Undefined leaves its key out. */
type Draw = (random: Random) => unknown;

const integer = (max: number) => (random: Random) => Math.floor(random() * max);
const oneOf =
  (...values: unknown[]): Draw =>
  (random) =>
    values[integer(values.length)(random)];
const repeated = (max: number, draw: Draw) => (random: Random) =>
  Array.from({ length: 1 + integer(max)(random) }, () => draw(random));
const maybe =
  (draw: Draw): Draw =>
  (random) =>
    random() < 0.45 ? draw(random) : undefined;
const record = (max: number, key: Draw, value: Draw) => (random: Random) =>
  Object.fromEntries(repeated(max, key)(random).map((name) => [name, value(random)]));
const object = (fields: Record<string, Draw>) => (random: Random) => {
  const entries = Object.entries(fields).map(([key, draw]) => [key, draw(random)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
};

const WORDS = "the a move this frame left looks good can we try blue again ship it after lunch";
const text: Draw = (random) => repeated(12, oneOf(...WORDS.split(" ")))(random).join(" ");
const id = (prefix: string) => (random: Random) =>
  `${prefix}_${integer(2 ** 48)(random).toString(36)}`;
const decimal = (places: number) => (random: Random) => Number((random() * 2000).toFixed(places));
const time: Draw = (random) => 1_760_000_000_000 + integer(86_400_000)(random);
const flag = oneOf(true, false);
const [user, shape, thread] = [id("usr"), id("shp"), id("thr")];
const point = { x: decimal(2), y: decimal(2) };
const style = object({
  fill: maybe(oneOf("none", "solid", "hatch")),
  width: maybe(integer(16)),
  opacity: maybe(oneOf(0.25, 0.5, 1)),
  dashed: maybe(flag),
});
const patch = object({
  x: maybe(point.x),
  y: maybe(point.y),
  angle: maybe(decimal(3)),
  label: maybe(text),
  locked: maybe(flag),
  style: maybe(style),
});
const member = object({ user, role: oneOf("owner", "editor", "viewer"), away: maybe(flag) });

/** Each kind's weight in the traffic, and its fields. */
const KINDS: Record<string, [weight: number, fields: Record<string, Draw>]> = {
  "cursor.moved": [20, { user, ...point, pressure: maybe(decimal(1)) }],
  "cursor.hidden": [2, { user }],
  "shape.patched": [14, { shape, patch, user: maybe(user) }],
  "shape.created": [3, { shape, kind: oneOf("box", "oval", "arrow"), ...point, style }],
  "shape.deleted": [2, { shapes: repeated(4, shape) }],
  "shape.grouped": [1, { group: shape, shapes: repeated(6, shape) }],
  "layers.patched": [6, { layers: record(4, integer(40), patch) }],
  "layers.ordered": [1, { order: repeated(12, integer(40)) }],
  "stroke.extended": [8, { shape, points: repeated(8, object(point)), done: maybe(flag) }],
  "selection.changed": [5, { user, shapes: repeated(3, shape), primary: maybe(shape) }],
  "viewport.changed": [5, { user, ...point, zoom: oneOf(0.5, 0.75, 1, 1.25, 2) }],
  "text.inserted": [7, { shape, offset: integer(400), text }],
  "text.deleted": [3, { shape, offset: integer(400), length: integer(20) }],
  "comment.added": [2, { thread, user, text, at: time, replyTo: maybe(thread) }],
  "comment.edited": [1, { thread, text, at: time }],
  "comment.resolved": [1, { thread, user, reason: maybe(oneOf("done", "outdated")) }],
  "reaction.counted": [2, { thread, counts: record(3, user, integer(5)) }],
  "member.joined": [1, { member, at: time }],
  "member.left": [1, { user, reason: oneOf("closed", "timeout", "kicked") }],
  "member.listed": [1, { members: repeated(6, member), more: flag }],
  "lock.taken": [2, { shape, user, until: maybe(time) }],
  "lock.released": [2, { shape }],
  "upload.progressed": [2, { upload: id("upl"), sent: integer(5e6), total: maybe(integer(5e6)) }],
  "history.saved": [1, { version: integer(9000), at: time, label: maybe(text) }],
  "timer.ticked": [2, { remainingMs: integer(600_000), paused: maybe(flag) }],
  "request.failed": [1, { code: oneOf(400, 403, 409), message: text, retry: oneOf(null, 1, 5) }],
  ack: [6, {}],
  ping: [2, { at: time }],
};

/** The traffic of an imaginary shared whiteboard: 28 kinds, with optional fields, maps and decimals. */
export function manyKindsMessages(count = 3000): unknown[] {
  const random = seededRandom(1);
  const draws = Object.entries(KINDS).flatMap(([type, [weight, fields]]) =>
    new Array<Draw>(weight).fill(object({ type: () => type, seq: integer(1e6), ...fields })),
  );
  return Array.from({ length: count }, () => (oneOf(...draws)(random) as Draw)(random));
}
