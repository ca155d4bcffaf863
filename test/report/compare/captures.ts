import { join } from "node:path";
import { constants, deflateRawSync } from "node:zlib";
import { sizes } from "../../../src/library/measure.ts";
import { formatResult } from "../../../src/result/write.ts";
import { seededRandom } from "../../../src/support/random.ts";

const START_MS = 1_767_322_800_000;

/** A minute of a chat with cursors: bursts, texts of any length, a rare kind, and one snapshot. */
export function chatApp(seed, seconds = 60) {
  const random = seededRandom(seed);
  const upTo = (most) => Math.floor(random() * most);
  const wait = (meanMs) => -meanMs * Math.log(1 - random());
  const word = (letters) => Array.from({ length: letters }, () => "etaoinshr"[upTo(9)]).join("");
  const text = () =>
    Array.from({ length: 1 + Math.floor(wait(6)) }, () => word(2 + upTo(6))).join(" ");
  const history = Array.from({ length: 1 + upTo(40) }, () => ({ seat: upTo(20), text: text() }));
  const events = [[0, { type: "snapshot", room: upTo(9), history }]];
  const repeat = (meanMs, add) => {
    for (let ms = 1 + wait(meanMs); ms < seconds * 1000; ms += wait(meanMs)) add(ms);
  };
  repeat(400, (ms) => events.push([ms, { type: "chat", seat: upTo(20), text: text() }]));
  repeat(20_000, (ms) => events.push([ms, { type: "join", seat: upTo(20), bio: text() }]));
  repeat(2000, (ms) => {
    for (let step = upTo(20); step > 0; step--) {
      events.push([ms + 16 * step, { type: "move", x: random() * 900, y: random() * 900 }]);
    }
  });
  return events.sort(([a], [b]) => a - b).map(([ms, message]) => [ms + seed * 1e6, message]);
}

export const steady = (count, stepMs, messageAt) =>
  Array.from({ length: count }, (_, at) => [at * stepMs, messageAt(at)]);

export const edited = (events, edit) => events.map(([ms, message]) => [ms, edit(message)]);

export const merged = (...lists) => lists.flat().sort(([a], [b]) => a - b);

export const logOf = (events, spell = (message) => JSON.stringify(message)) =>
  events.map(([ms, message]) => `${Math.round(START_MS + ms)} < ${spell(message)}\n`).join("");

/** A socket as `record` saves it. Its server compresses each message with those before it. */
export function socketOf(events, { path = "feed", deflate = false, level = 6 } = {}) {
  let window = "";
  const _webSocketMessages = events.map(([ms, message]) => {
    const data = JSON.stringify(message);
    const dictionary = Buffer.from(window.slice(-4096) || " ");
    const options = { level, dictionary, finishFlush: constants.Z_SYNC_FLUSH };
    const bytes = deflate ? deflateRawSync(data, options).length - 4 : data.length;
    window += data;
    const _wireBytes = bytes + (bytes < 126 ? 2 : 4);
    return { type: "receive", time: (START_MS + ms) / 1000, opcode: 1, data, _wireBytes };
  });
  return {
    request: { url: `wss://example.com/${path}` },
    _webSocketExtensions: deflate ? "permessage-deflate" : "",
    _webSocketMessages,
  };
}

export const harOf = (...entries) => JSON.stringify({ log: { entries } });

/** Sizes the files in one go, and gives each one's result as it would be saved. */
export async function resultsOf(folder, files, options) {
  const dir = folder(files);
  const paths = Object.keys(files).map((name) => join(dir, name));
  const all = JSON.parse(formatResult(await sizes({ files: paths, format: ["json"], ...options })));
  return Object.keys(files).map((file) => {
    const isOwn = (name) => name.split("#")[0] === file;
    return {
      ...all,
      workloads: all.workloads.filter(({ name }) => isOwn(name)),
      cases: all.cases.filter(({ workload }) => isOwn(workload)),
    };
  });
}
