import {
  allMeasures,
  CODEC,
  type Contest,
  DESERIALIZE,
  decidingMeasures,
  type Measure,
  SERIALIZE,
  sizeOf,
  standings,
} from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { scenarioNamed } from "../scenarios/index.ts";
import { formatBytes, formatChange, formatNs, formatRough, formatSize, maybe } from "../units.ts";
import {
  againstJsonColumn,
  BYTES_COLUMN,
  barColumn,
  FIDELITY_COLUMN,
  FORMAT_COLUMN,
  figure,
  percentileColumns,
  rankColumn,
  ratioCell,
  timeColumn,
} from "./columns.ts";
import { type Column, hasFigures, type Table, tabulate } from "./table.ts";

const PHASE_COLUMNS = [SERIALIZE, DESERIALIZE].map(timeColumn);
const WIRE_DOWN_COLUMN = figure("wire down", (c) => c.wireBytes?.received, formatSize);
const WIRE_UP_COLUMN = figure("wire up", (c) => c.wireBytes?.sent || undefined, formatSize);

/** Then the bytes on the wire take the codec's place in the main table: they are what differs. */
function compressesSocket({ measured }: Contest): boolean {
  return measured.some((c) => c.socketCompression);
}

/** The contest's main table: who won, and by how much. */
export function mainTable(contest: Contest): Table {
  const cases = standings(contest);
  const [measure] = decidingMeasures(contest);
  if (!measure) return sizeTable(contest);
  return tabulate(cases, [
    rankColumn(cases, measure),
    FORMAT_COLUMN,
    BYTES_COLUMN,
    ...(compressesSocket(contest) ? [WIRE_DOWN_COLUMN] : PHASE_COLUMNS),
    timeColumn(measure),
    barColumn(
      cases,
      (c) => measure.of(c)?.value,
      (c) => c.floorNs,
    ),
    againstJsonColumn(measure),
    FIDELITY_COLUMN,
  ]);
}

function sizeTable(contest: Contest): Table {
  const cases = standings(contest);
  const jsonSize = contest.json && sizeOf(contest.json);
  const varies = cases.some(({ bytes }) => bytes?.min !== bytes?.max);
  const spread = (["first", "min", "max"] as const).map((key) =>
    figure(key, (c) => c.bytes?.[key], formatSize),
  );
  return tabulate(cases, [
    FORMAT_COLUMN,
    BYTES_COLUMN,
    ...(varies ? spread : []),
    figure("on the wire", (c) => c.wireBytes?.received, formatSize),
    barColumn(cases, sizeOf),
    {
      header: "against JSON",
      cell: (c) =>
        c === contest.json
          ? { text: "baseline", tone: "quiet" }
          : maybe(sizeOf(c), (size) => (jsonSize ? formatChange(size / jsonSize) : undefined)),
    },
    FIDELITY_COLUMN,
  ]);
}

/** Every figure that the main table leaves out, in blocks narrow enough for a terminal. */
export function detailTables(contest: Contest): Table[] {
  const [measure, ...otherMeasures] = decidingMeasures(contest);
  if (!measure) return [];
  const ranked = [CODEC, ...otherMeasures].flatMap((other) => rankedColumns(contest, other));
  const latency = latencyColumns(contest);
  const hasTwoLatencies = contest.measured.some(({ paced, store }) => paced ?? store);
  const blocks = [
    compressesSocket(contest)
      ? [...PHASE_COLUMNS, ...ranked, WIRE_UP_COLUMN]
      : [...ranked, WIRE_UP_COLUMN, WIRE_DOWN_COLUMN],
    throughputColumns(contest),
    ...(hasTwoLatencies ? [latency, MEMORY_COLUMNS] : [[...latency, ...MEMORY_COLUMNS]]),
  ];
  return blocks
    .map((columns) => tabulate(standings(contest), [FORMAT_COLUMN, ...columns]))
    .filter(hasFigures);
}

function rankedColumns({ measured }: Contest, measure: Measure): Column<Case>[] {
  const rank = { ...rankColumn(measured, measure), key: false };
  return [timeColumn(measure), rank, againstJsonColumn(measure)];
}

const MEMORY_COLUMNS = [
  figure("client RSS", (c) => c.peakRssBytes?.client, formatBytes),
  figure("server RSS", (c) => c.peakRssBytes?.server, formatBytes),
  figure("a connection", (c) => c.serverBytesPerConnection, formatBytes),
];

function perSecond(ns: number | undefined): number | undefined {
  return ns ? 1e9 / ns : undefined;
}

function messagesPerSecond({ paced, roundTripNs }: Case): number | undefined {
  return paced?.reachedRate ?? perSecond(roundTripNs?.value);
}

export function deliveriesPerSecond({ connections }: Contest, measured: Case): number | undefined {
  const published = scenarioNamed(measured.scenario).fansOut
    ? messagesPerSecond(measured)
    : undefined;
  return maybe(published, (rate) => rate * connections);
}

/** Only a server that decodes does enough work for this to mean anything. */
export function messagesPerCore({ scenario, cpuNs }: Case): number | undefined {
  return scenarioNamed(scenario).costBasis?.decodes ? perSecond(cpuNs?.server) : undefined;
}

function throughputColumns(contest: Contest): Column<Case>[] {
  const { facts } = contest;
  const runNs = ({ roundTripNs }: Case) =>
    roundTripNs && maybe(facts?.messages, (messages) => messages * roundTripNs.value);
  return [
    figure("run total", runNs, formatNs),
    figure("messages/s", messagesPerSecond, formatRough),
    figure("deliveries/s", (c) => deliveriesPerSecond(contest, c), formatRough),
    figure("POST/s", (c) => c.store?.post.requestsPerSecond, formatRough),
    figure("GET/s", (c) => c.store?.get.requestsPerSecond, formatRough),
    figure("Redis bytes", (c) => c.store?.redisBytes, formatSize),
    figure("floor", (c) => c.floorNs, formatNs),
    figure("client CPU", (c) => c.cpuNs?.client, formatNs),
    figure("server CPU", (c) => c.cpuNs?.server, formatNs),
    figure("messages/s a core", messagesPerCore, formatRough),
    { header: "bottleneck", align: "left", cell: (c) => c.bottleneck },
  ];
}

function latencyColumns({ scenario }: Contest): Column<Case>[] {
  if (scenarioNamed(scenario).transport === "http") {
    return [
      ...percentileColumns("POST", (c) => c.store?.post.latencyUs),
      ...percentileColumns("GET", (c) => c.store?.get.latencyUs),
    ];
  }
  return [
    ...percentileColumns("latency", (c) => c.latencyUs),
    ...percentileColumns("sent late", (c) => c.paced?.latenessUs),
  ];
}

/** The contest's runtime against Bun, format by format. It has no figures unless both ran. */
export function againstBunTable(contest: Contest): Table {
  const measures = allMeasures(contest).filter((measure) => measure !== CODEC);
  return tabulate(standings(contest), [
    FORMAT_COLUMN,
    ...measures.map(
      ({ name, of }): Column<Case> => ({
        header: name,
        align: "left",
        cell: (c) => maybe(of(c)?.vsBun, ratioCell),
      }),
    ),
  ]);
}
