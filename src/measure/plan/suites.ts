export interface Suite {
  name: string;
  description: string;
  workloads: string[];
  /** In place of the default formats. */
  formats?: string[];
  /** Messages per run. */
  messages: number;
  scenario?: string;
}

export const DEFAULT_MESSAGES = 100_000;
/** The share of a suite's messages that `--quick` sends. */
export const QUICK_SHARE = 0.2;

/** Whether a run is as long as the study's, quick or full. Its codec then needs no pilot, and less warming. */
export function isFullRun(messages = 0, quick = false): boolean {
  return messages >= DEFAULT_MESSAGES * (quick ? QUICK_SHARE : 1);
}
export const DEFAULT_FORMATS = ["json", "binary", "protobuf", "msgpack", "msgpackr"];
export const FILE_FORMATS = [
  ...DEFAULT_FORMATS,
  "json+ws-deflate",
  "json+ws-deflate-stateless",
  "binary+ws-deflate",
  "protobuf+ws-deflate",
  "json+deflate-dict",
];

export const SUITES: readonly Suite[] = [
  {
    name: "websocket",
    description: "three sizes of a flat message, echoed",
    workloads: ["small", "medium", "large"],
    messages: DEFAULT_MESSAGES,
  },
  {
    name: "shapes",
    description: "which kind of value favours which format",
    workloads: ["integers", "doubles", "strings", "integer-array", "double-array", "nested"],
    formats: [...DEFAULT_FORMATS, "protobuf-prebuilt"],
    messages: 40_000,
  },
  {
    name: "logs",
    description: "growth with size, with and without gzip",
    workloads: ["logs-0", "logs-10", "logs-50", "logs-100"],
    formats: ["json", "protobuf", "binary", "json+gzip", "protobuf+gzip", "binary+gzip"],
    messages: 5000,
  },
  {
    name: "store",
    description: "an HTTP service in front of Redis",
    workloads: ["address-book"],
    messages: 5000,
    scenario: "store",
  },
];
