import type { Verdict } from "../advice/verdict.ts";
import { type CaseGroup, serverProcessNs } from "../result/groups.ts";
import {
  CODEC,
  DESERIALIZE,
  decidingMeasures,
  type Measure,
  SERIALIZE,
  SERVER_CODEC,
  SERVER_DESERIALIZE,
  SERVER_SERIALIZE,
} from "../result/measures.ts";
import type { Case } from "../result/result.ts";
import { scenarioFacts } from "../result/scenarios.ts";
import {
  formatBytes,
  formatDollars,
  formatMargin,
  formatNs,
  formatRough,
  formatSize,
  maybe,
} from "../support/units.ts";
import { conditionsOf } from "./captions.ts";
import {
  againstJsonColumn,
  figure,
  formatColumn,
  percentileColumns,
  rankColumn,
  ratioCell,
  timeColumn,
} from "./columns.ts";
import { candidateOf, monthlyBillOf, standings } from "./summary-table.ts";
import { type Column, hasFigures, type Table, tabulate } from "./table.ts";

const FIDELITY_TONES = { exact: undefined, rounded: "caution", lossy: "bad" } as const;

function costColumns(verdict: Verdict): Column<Case>[] {
  if (!verdict.costs) return [];
  const bill = (c: Case) => monthlyBillOf(verdict, c);
  const dollars =
    (part: "egress" | "core" | "memory", amount: "gigabytes" | "cores" | "memoryBytes") =>
    (c: Case) =>
      maybe(bill(c)?.[amount], () => bill(c)?.dollars[part]);
  return [
    { header: "effort", align: "left", cell: (c) => candidateOf(verdict, c).effort },
    figure("network bytes", (c) => candidateOf(verdict, c).networkBytes, formatSize),
    figure("packets", (c) => candidateOf(verdict, c).packets, formatRough),
    figure(
      "egress",
      (c) => bill(c)?.gigabytes,
      (gb) => formatBytes(gb * 1e9),
    ),
    figure(
      "cores",
      (c) => bill(c)?.cores,
      (cores) => (cores < 0.01 ? "<0.01" : formatRough(cores)),
    ),
    figure("memory", (c) => bill(c)?.memoryBytes, formatBytes),
    figure("egress cost", dollars("egress", "gigabytes"), formatDollars),
    figure("CPU cost", dollars("core", "cores"), formatDollars),
    figure("memory cost", dollars("memory", "memoryBytes"), formatDollars),
  ];
}

function sizeColumns({ measured }: CaseGroup): Column<Case>[] {
  const varies = measured.some(({ bytes }) => bytes?.min !== bytes?.max);
  const spread = (["first", "min", "max"] as const).map((key) =>
    figure(key, (c) => c.bytes?.[key], formatSize),
  );
  return [
    figure("bytes", (c) => c.bytes?.mean, formatSize),
    ...(varies ? spread : []),
    figure("wire up", (c) => c.wireBytes?.sent || undefined, formatSize),
    figure("wire down", (c) => c.wireBytes?.received, formatSize),
    figure("Redis bytes", (c) => c.store?.redisBytes, formatSize),
    figure("in the page", (c) => c.bundleBytes, formatBytes),
    {
      header: "fidelity",
      align: "left",
      cell: (c) => maybe(c.fidelity, ({ level }) => ({ text: level, tone: FIDELITY_TONES[level] })),
    },
  ];
}

function rankedColumns(group: CaseGroup, measure: Measure): Column<Case>[] {
  return [timeColumn(measure), rankColumn(group, measure), againstJsonColumn(group, measure)];
}

function serverColumns(group: CaseGroup): Column<Case>[] {
  return [
    {
      header: "library",
      align: "left",
      cell: ({ server }) =>
        server && server.library + (server.shape === "generic" ? ", untyped" : ""),
    },
    figure("bytes", (c) => c.server?.bytes, formatSize),
    ...[SERVER_SERIALIZE, SERVER_DESERIALIZE].map(timeColumn),
    ...rankedColumns(group, SERVER_CODEC),
  ];
}

function perSecond(ns: number | undefined): number | undefined {
  return ns ? 1e9 / ns : undefined;
}

function throughputColumns({ facts, scenario, connections }: CaseGroup): Column<Case>[] {
  const { fansOut, decodes } = scenarioFacts(scenario);
  const rate = ({ paced, roundTripNs }: Case) =>
    paced?.reachedRate ?? perSecond(roundTripNs?.value);
  return [
    figure(
      "run total",
      (c) =>
        c.roundTripNs && maybe(facts?.messages, (count) => count * (c.roundTripNs?.value ?? 0)),
      formatNs,
    ),
    figure("messages/s", rate, formatRough),
    figure(
      "deliveries/s",
      (c) => (fansOut ? maybe(rate(c), (sent) => sent * connections) : undefined),
      formatRough,
    ),
    figure("POST/s", (c) => c.store?.post.requestsPerSecond, formatRough),
    figure("GET/s", (c) => c.store?.get.requestsPerSecond, formatRough),
    // Only a server that decodes does enough work for this to mean anything.
    figure(
      "messages/s per core",
      (c) => (decodes ? perSecond(serverProcessNs(c)) : undefined),
      formatRough,
    ),
    figure("floor", (c) => c.floorNs, formatNs),
    { header: "bottleneck", align: "left", cell: (c) => c.bottleneck },
  ];
}

const LATENCY_COLUMNS = [
  ...percentileColumns("latency", (c) => c.latencyUs),
  ...percentileColumns("sent late", (c) => c.paced?.latenessUs),
  ...percentileColumns("POST", (c) => c.store?.post.latencyUs),
  ...percentileColumns("GET", (c) => c.store?.get.latencyUs),
];

const RESOURCE_COLUMNS = [
  figure("client CPU", (c) => c.cpuNs?.client, formatNs),
  figure("server CPU", serverProcessNs, formatNs),
  figure("client RSS", (c) => c.peakRssBytes?.client, formatBytes),
  figure("server RSS", (c) => c.peakRssBytes?.server, formatBytes),
  {
    header: "CPU under load",
    cell: ({ load }: Case) =>
      load && `${formatNs(load.cpuNs.value)} ${formatMargin(load.cpuNs)}`.trim(),
  },
  figure("memory per connection", (c) => c.serverBytesPerConnection, formatBytes),
];

/** Every figure of a group, by subject. A subject that it has no figures for is left out. */
export function detailTables(verdict: Verdict): { title: string; table: Table }[] {
  const { group } = verdict;
  const deciding = decidingMeasures(group);
  const subjects: Record<string, Column<Case>[]> = {
    "Monthly cost": costColumns(verdict),
    "Bytes and fidelity": sizeColumns(group),
    "The client's codec": [
      ...[SERIALIZE, DESERIALIZE].map(timeColumn),
      ...rankedColumns(group, CODEC),
    ],
    [`The ${group.server} server's codec`]: serverColumns(group),
    [`End to end (${conditionsOf(group)})`]: deciding.flatMap((measure) =>
      rankedColumns(group, measure),
    ),
    Throughput: throughputColumns(group),
    Latency: LATENCY_COLUMNS,
    "CPU and memory": RESOURCE_COLUMNS,
    [`${group.runtime} against bun`]: [SERIALIZE, DESERIALIZE, ...deciding].map(({ name, of }) => ({
      header: name,
      align: "left",
      cell: (c) => maybe(of(c)?.vsBun, ratioCell),
    })),
  };
  return Object.entries(subjects)
    .map(([title, columns]) => ({
      title,
      table: tabulate(standings(verdict), [formatColumn(group), ...columns]),
    }))
    .filter(({ table }) => hasFigures(table));
}
