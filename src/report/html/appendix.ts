import type { Result } from "../../result/result.ts";
import { formatCount } from "../../support/units.ts";
import { counted } from "../../support/words.ts";
import { detailLegend, machineOf, versionsOf } from "../captions.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { bulletList } from "./parts.ts";

const FIDELITY_METHOD =
  "Each message was decoded by a second instance of its codec and compared with the original. Rounded means that only a declared float32 or the sign of zero changed.";

const LOAD_METHOD =
  "The bill's CPU and memory come from the load: the stack's own server replays the capture to a few hundred real connections, paced, with one write per message. The other timings come from an echo.";

const TIMING_METHOD = [
  "Each format runs in a process of its own, fresh for each run, and does the same job: from a plain value to bytes, and back to a fully decoded value.",
  "Formats take turns in shuffled order, and each is compared with JSON turn by turn, so the machine's drift cancels. A paced run is one unbroken stretch for each format.",
  "Intervals are Student's t over the runs. Two formats differ when the 95% interval of their ratio excludes 1 and the gap is over 2%. Formats are ordered by their ratio to JSON, and those that do not differ from JSON share its rank.",
];

export function method(result: Result): Content {
  const steps =
    result.options.command === "run"
      ? TIMING_METHOD
      : ["Sizes come from one pass over the messages, with no socket. Wire bytes are calculated."];
  const load = result.cases.some((c) => c.load) ? [LOAD_METHOD] : [];
  return bulletList(
    [...load, ...steps, FIDELITY_METHOD, detailLegend(result)].map((text) => ({ text })),
  );
}

export function environment(result: Result): Markup {
  const { runtimes, libraries, nativeAddons } = result.environment;
  const addons = Object.entries(nativeAddons).map(([name, on]) => `${name}: ${on ? "on" : "off"}`);
  const inputs = result.workloads.map(({ name, samples, timedSamples = samples, schemaSource }) => {
    const subset = timedSamples < samples ? `, ${formatCount(timedSamples)} of them timed` : "";
    return `${name} (${counted(samples, "message")}${subset}, ${schemaSource} schema)`;
  });
  const facts = Object.entries({
    Machine: machineOf(result),
    Runtimes: versionsOf(runtimes),
    Libraries: versionsOf(libraries),
    "Native add-ons": addons.join(", "),
    Server: result.options.url,
    Window: result.options.window && `${counted(result.options.window, "message")} in flight`,
    Workloads: inputs.join(", "),
    Run: `wirebench ${result.wirebench}, seed ${result.seed}, started ${result.startedAt}`,
  });
  return html`<dl>${facts.map(([name, value]) => !!value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}
