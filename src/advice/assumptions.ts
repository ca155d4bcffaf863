import type { CaseGroup } from "../result/groups.ts";
import { scenarioFacts } from "../result/scenarios.ts";
import { formatNs, formatRough, formatSize } from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import { type Candidate, serverOf } from "./candidates.ts";
import type { Choices } from "./choose.ts";
import { isCompressed, partsOf } from "./format-parts.ts";
import { envelopeBytes } from "./network.ts";
import { type MaybeNote, type Note, notesOf } from "./note.ts";
import type { Pricing } from "./pricing.ts";

/** An envelope smaller than this moves no figure enough to explain. */
const MIN_ENVELOPE_BYTES = 5;
/** A shorter capture says little about the rate over a month. */
const MIN_SECONDS = 3;

function scaleNote({ options }: CaseGroup, { scale, clientRate }: Pricing): string {
  const { clients, clientRate: givenRate } = options.deployment ?? {};
  const rate =
    clientRate &&
    `${formatRough(clientRate)} message${clientRate === 1 ? "" : "s"} per second${givenRate ? "" : ", as captured"}`;
  if (scale) return `For ${counted(scale, "client")}, each at ${rate}.`;
  if (rate) return `Each client is at ${rate}; --clients prices your scale.`;
  return `To price your scale, give ${clients ? "--client-rate too" : "--clients and --client-rate"}.`;
}

function pricesNote({ prices }: Pricing, today: Candidate): string {
  const terms = [
    `$${prices.egress} per GB sent`,
    today.cpuNs !== undefined && `$${prices.core} per core-month`,
    today.memoryBytes !== undefined && `$${prices.memory} per GB-month of memory`,
  ].filter((term) => term !== false);
  return `Prices are assumptions (--price): ${listOf(terms)}.`;
}

function serverNote(group: CaseGroup, today: Candidate, pick: Candidate): MaybeNote {
  const missing = [
    today.cpuNs === undefined && "CPU",
    today.memoryBytes === undefined && "memory",
  ].filter((part) => part !== false);
  const library = today.cpuNs !== undefined && pick.measured.server?.library;
  const measuredOn =
    today.cpuNs !== undefined &&
    `CPU is that of a ${group.server} server${library ? ` with ${library}` : ""}.`;
  if (missing.length === 0) return measuredOn;
  const gap = `Server ${listOf(missing)} ${missing.length > 1 ? "were not measured and are" : "was not measured and is"} left out`;
  if (group.options.command === "sizes") return `${gap}: sizes prices egress alone.`;
  if (serverOf(group) !== group.server) return `${gap}, since your server is not the one that ran.`;
  return [measuredOn, `${gap}.`].filter(Boolean).join(" ");
}

/** Socket compression is the least effort, so advice that could not weigh it says so. */
function settingGap({ cases }: CaseGroup, today: Candidate): MaybeNote {
  const { codec } = partsOf(today.measured);
  const isWeighed = cases.some((c) => partsOf(c).codec === codec && partsOf(c).socket);
  return (
    !isWeighed &&
    !isCompressed(today.measured) &&
    `Socket compression was not measured for today's format, and one setting often saves the most: add --format ${codec}+ws-deflate.`
  );
}

function olderResultNote({ facts }: CaseGroup): MaybeNote {
  return (
    facts?.source === "file" &&
    !facts.traffic &&
    "This older result lacks the capture's directions and format, so uploads may be priced as egress, and JSON is assumed. Measure again, or give --client-rate and --today."
  );
}

function burstNote({ facts, options }: CaseGroup): MaybeNote {
  const { messages = 0, perSecond } = facts?.traffic?.received ?? {};
  if (options.deployment?.clientRate || !perSecond || messages / perSecond >= MIN_SECONDS)
    return undefined;
  return `The capture lasts only ${formatNs((messages / perSecond) * 1e9)}, so its rate may be a burst: give --client-rate.`;
}

function trafficNotes(group: CaseGroup): MaybeNote[] {
  const { facts } = group;
  const envelope = envelopeBytes(group);
  return [
    facts?.traffic?.received.messages === 0 &&
      "The client received none of these messages, so they cost no egress.",
    envelope >= MIN_ENVELOPE_BYTES &&
      `Every option carries the capture's envelope, ${formatSize(envelope)} bytes per message.`,
    envelope <= -MIN_ENVELOPE_BYTES &&
      "The captured format is priced at the size in which it was sent.",
  ];
}

function cpuMethod(group: CaseGroup): string {
  const work = scenarioFacts(group.scenario).fansOut
    ? `encodes each message once for ${counted(group.connections, "subscriber")}`
    : "encodes each message for one client (--scenario broadcast prices a shared feed)";
  const bound = group.options.rate
    ? ""
    : " A full pipeline shares system calls, so cores are a lower bound; --rate measures a real load.";
  return `The server ${work}, decodes what it receives, and does no work of your own.${bound}`;
}

/** What the costs rest on, and what they leave out. */
export function assumptionsOf(
  group: CaseGroup,
  { pricing, today }: Choices,
  pick: Candidate,
): Note[] {
  return [
    ...notesOf([olderResultNote(group), burstNote(group), settingGap(group, today)]),
    ...notesOf(
      [
        scaleNote(group, pricing),
        pricesNote(pricing, today),
        serverNote(group, today, pick),
        ...trafficNotes(group),
      ],
      "assumption",
    ),
    ...notesOf(
      [
        "Egress is what the client receives, with WebSocket, TLS, TCP and IP headers.",
        today.cpuNs !== undefined && cpuMethod(group),
      ],
      "detail",
    ),
  ];
}
