import { partsOf } from "../codec/formats/format-name.ts";
import { type CaseGroup, isCompressed } from "../result/groups.ts";
import { isJavaScript, OTHER_STACK, stackForEnvelopes } from "../stacks/index.ts";
import { formatBytes, formatDollars, formatNs, formatRough, formatSize } from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import { type Candidate, compressesByDefault } from "./candidates.ts";
import type { Choices } from "./choose.ts";
import { type MaybeNote, type Note, notesOf } from "./note.ts";
import { PRICES_DATE } from "./prices.ts";
import { billOf, capturedRate, type Pricing } from "./pricing.ts";
import { scaleInWords } from "./trade-offs.ts";

/** An envelope smaller than this moves no figure enough to explain. */
const MIN_ENVELOPE_BYTES = 5;
/** A shorter capture says little about the rate over a month. */
const MIN_SECONDS = 3;
/** A smaller opening is a handshake. */
const MIN_OPENING_BYTES = 1000;

/** Where today's compression was not observed: that it is assumed, and what the bill is without it. */
export function assumedCompression(
  group: CaseGroup,
  { pricing, today, allowed }: Choices,
): string | undefined {
  const { facts, options, stack } = group;
  const isNegotiated = facts?.timeline?.compression === "negotiated" && !options.deployment?.today;
  const why = compressesByDefault(group)
    ? `as the default of ${stack.title}`
    : isNegotiated && "since it was negotiated";
  if (!why) return undefined;
  const { codec } = partsOf(today.measured.format);
  const plain = allowed.find(({ measured }) => measured.format === codec);
  const scale = pricing.scale ?? pricing.exampleScale;
  const where = pricing.scale ? "" : ` at ${scaleInWords(pricing, scale)}`;
  const otherwise = plain
    ? ` If frames go plain, today's bill is ${formatDollars(billOf(pricing, plain, scale).total)}${where};`
    : "";
  return `Compression is assumed, ${why}.${otherwise} wirebench record can tell.`;
}

function scaleNote({ options, facts }: CaseGroup, { scale, clientRate, delayMs }: Pricing): string {
  const { clients, clientRate: givenRate } = options.deployment ?? {};
  const { received, sent } = facts?.traffic ?? {};
  const noun =
    sent?.messages && !(received?.perSecond ?? received?.messages) ? "upload" : "message";
  const rate =
    clientRate &&
    `${formatRough(clientRate)} ${noun}${clientRate === 1 ? "" : "s"} per second${givenRate ? "" : ", as captured"}`;
  if (scale) return `For ${counted(scale, "client")}, each at ${rate}.`;
  if (rate) return `Each client is at ${rate}; --clients prices your scale.`;
  const unpriced = [!clients && "memory", delayMs > 0 && "a tick"].filter((one) => one !== false);
  const gap = unpriced.length > 0 ? `, and ${listOf(unpriced)} with it` : "";
  return `To price your scale${gap}, give ${clients ? "--client-rate too" : "--clients and --client-rate"}.`;
}

/** A stack that the user named may not be the one that the capture's envelope runs on. */
function stackNote({ facts, stackName }: CaseGroup): MaybeNote {
  const envelopes = facts?.timeline?.envelopes ?? [];
  const shown = stackForEnvelopes(envelopes);
  return (
    shown !== undefined &&
    shown !== stackName &&
    stackName !== OTHER_STACK &&
    `The capture is ${listOf(envelopes.map(({ name }) => name))}: --server ${shown} prices that, and gives its own setting.`
  );
}

function pricesNote({ options }: CaseGroup, { prices }: Pricing): string {
  const { egress, core, memory } = options.deployment?.price ?? {};
  const given = [
    egress !== undefined && `$${egress} per GB sent`,
    core !== undefined && `$${core} per core-month`,
    memory !== undefined && `$${memory} per GB-month of memory`,
  ].filter((term) => term !== false);
  const listed = `${prices.title}'s list of ${PRICES_DATE}`;
  if (given.length === 0) return `Prices are ${listed} (--price).`;
  return `Prices are ${listOf(given)}${given.length < 3 ? `, and otherwise ${listed}` : ""}.`;
}

function serverNote({ stack, stackName, options, facts }: CaseGroup, today: Candidate): string {
  const isNamed = options.deployment?.server !== undefined;
  const title = `${stack.title}${isNamed ? "" : " (--server)"}`;
  if (!today.isTypical) return `CPU and memory were measured on ${title}.`;
  if (today.cpuNs === undefined)
    return `CPU is left out, since ${stack.title} was not loaded, and memory is a typical server's.`;
  if (stackName === OTHER_STACK)
    return "CPU and memory are assumed: the median of the known stacks' typical figures.";
  const isLoadable = facts?.source === "file" && !options.url;
  const flag = isJavaScript(stackName) ? "" : ` --server ${stackName}`;
  const remedy = options.command === "sizes" || flag ? `; wirebench run${flag} measures them` : "";
  return `CPU and memory are typical of ${title}${isLoadable ? remedy : ""}.`;
}

/** Socket compression is the least effort, so advice that could not weigh it says so. */
function settingGap({ cases, stack }: CaseGroup, today: Candidate): MaybeNote {
  const { codec } = partsOf(today.measured.format);
  const isWeighed = cases
    .map(({ format }) => partsOf(format))
    .some((one) => one.codec === codec && one.socket);
  return (
    stack.compression !== undefined &&
    !isWeighed &&
    !isCompressed(today.measured) &&
    `Socket compression was not measured for today's format, and one setting often saves the most: add --format ${codec}+ws-deflate.`
  );
}

function burstNote({ facts, options }: CaseGroup): MaybeNote {
  const { messages = 0, perSecond } = facts?.traffic?.received ?? {};
  if (options.deployment?.clientRate || !perSecond || messages / perSecond >= MIN_SECONDS)
    return undefined;
  return `The capture lasts only ${formatNs((messages / perSecond) * 1e9)}, so its rate may be a burst: give --client-rate.`;
}

function trafficNotes(
  group: CaseGroup,
  { pricing, today }: Choices,
  named: Candidate[],
): MaybeNote[] {
  const { traffic, timeline } = group.facts ?? {};
  const { side, envelopeBytes = 0, compression, windowBits = 15 } = timeline ?? {};
  const { openingBytes = 0 } = today;
  return [
    side && `The log is taken as the ${side}'s (--side).`,
    traffic?.received.messages === 0 &&
      "The client received none of these messages, so their egress is acknowledgements.",
    compression === "application" && "The application's own zlib stream counts as +ws-deflate.",
    windowBits < 15 && `Compression has today's ${windowBits}-bit window.`,
    envelopeBytes >= MIN_ENVELOPE_BYTES &&
      `Every option carries the envelope, ${formatSize(envelopeBytes)} bytes per message.`,
    openingBytes >= MIN_OPENING_BYTES &&
      `The opening ${formatBytes(openingBytes)} come once in ${counted(pricing.sessionSeconds / 60, "minute")} (--session).`,
    !capturedRate(group) &&
      named.some(({ tickMs }) => tickMs) &&
      "With no times, a tick assumes evenly spaced messages.",
  ];
}

function cpuMethod({ facts }: CaseGroup): string {
  const work = facts?.sharedFeed
    ? "encodes each message once for all its clients"
    : "encodes each message for one client (run --scenario broadcast prices a shared feed)";
  return `The server ${work}, decodes what it receives, and does no work of your own and no TLS. On loopback, about a fifth of a plain message's CPU is the receiver's.`;
}

/** What the costs rest on, and what they leave out. */
export function assumptionsOf(group: CaseGroup, choices: Choices, named: Candidate[]): Note[] {
  const { pricing, today } = choices;
  const { observed, compression } = group.facts?.timeline ?? {};
  return [
    ...notesOf([
      compression === "unused" &&
        "Compression is negotiated today, but the server leaves its frames plain, or most of them.",
      stackNote(group),
      burstNote(group),
      settingGap(group, today),
    ]),
    ...notesOf(
      [
        scaleNote(group, pricing),
        pricesNote(group, pricing),
        serverNote(group, today),
        ...trafficNotes(group, choices, named),
      ],
      "assumption",
    ),
    ...notesOf(
      [
        `Egress is what the client receives, with WebSocket, TLS, TCP and IP headers and acknowledgements. Today's frames were ${observed ? "counted on the socket" : "calculated"}.`,
        today.cpuNs !== undefined && cpuMethod(group),
      ],
      "detail",
    ),
  ];
}
