import type { Case } from "../result/result.ts";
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
} from "./contest.ts";
import { type Column, hasFigures, type Table, tabulate } from "./table.ts";
import { formatBytes, formatChange, formatNs, formatRough, formatSize, maybe } from "./units.ts";

/** The contest's main table: who won, and by how much. */
export function mainTable(contest: Contest): Table {
  const cases = standings(contest);
  const [measure] = decidingMeasures(contest);
  if (!measure) return sizeTable(contest);
  return tabulate(cases, [
    rankColumn(cases, measure),
    FORMAT_COLUMN,
    BYTES_COLUMN,
    timeColumn(SERIALIZE),
    timeColumn(DESERIALIZE),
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

export function sizeTable(contest: Contest): Table {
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
  const blocks = [
    [...[CODEC, ...otherMeasures].flatMap((m) => rankedColumns(contest, m)), ...WIRE_COLUMNS],
    throughputColumns(contest),
    [...latencyColumns(contest), ...MEMORY_COLUMNS],
  ];
  return blocks
    .map((columns) => tabulate(standings(contest), [FORMAT_COLUMN, ...columns]))
    .filter(hasFigures);
}

function rankedColumns({ measured }: Contest, measure: Measure): Column<Case>[] {
  const rank = { ...rankColumn(measured, measure), key: false };
  return [timeColumn(measure), rank, againstJsonColumn(measure)];
}

const WIRE_COLUMNS = [
  figure("wire bytes up", (c) => c.wireBytes?.sent || undefined, formatSize),
  figure("wire bytes down", (c) => c.wireBytes?.received, formatSize),
];

export const MEMORY_COLUMNS = [
  figure("client RSS", (c) => c.peakRssBytes?.client, formatBytes),
  figure("server RSS", (c) => c.peakRssBytes?.server, formatBytes),
  figure("a connection", (c) => c.serverBytesPerConnection, formatBytes),
];

function perSecond(ns: number | undefined, count = 1): number | undefined {
  return ns ? (count * 1e9) / ns : undefined;
}

export function deliveriesPerSecond({ connections }: Contest, measured: Case): number | undefined {
  return (
    maybe(measured.paced?.reachedRate, (rate) => rate * connections) ??
    perSecond(measured.roundTripNs?.value, connections)
  );
}

export function throughputColumns(contest: Contest): Column<Case>[] {
  const { scenario, facts } = contest;
  const runNs = ({ roundTripNs }: Case) =>
    roundTripNs && maybe(facts?.messages, (messages) => messages * roundTripNs.value);
  const when = (name: string, column: Column<Case>) => (scenario === name ? [column] : []);
  return [
    figure("a run", runNs, formatNs),
    figure(
      "messages/s",
      (c) => c.paced?.reachedRate ?? perSecond(c.roundTripNs?.value),
      formatRough,
    ),
    ...when(
      "broadcast",
      figure("deliveries/s", (c) => deliveriesPerSecond(contest, c), formatRough),
    ),
    figure("POST/s", (c) => c.store?.post.requestsPerSecond, formatRough),
    figure("GET/s", (c) => c.store?.get.requestsPerSecond, formatRough),
    figure("Redis bytes", (c) => c.store?.redisBytes, formatSize),
    figure("floor", (c) => c.floorNs, formatNs),
    figure("client CPU", (c) => c.cpuNs?.client, formatNs),
    figure("server CPU", (c) => c.cpuNs?.server, formatNs),
    ...when(
      "decode",
      figure("a core/s", (c) => perSecond(c.cpuNs?.server), formatRough),
    ),
    { header: "bottleneck", align: "left", cell: (c) => c.bottleneck },
  ];
}

export function latencyColumns({ scenario }: Contest): Column<Case>[] {
  if (scenario === "store") {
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
