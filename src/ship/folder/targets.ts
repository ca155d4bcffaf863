import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadFileWorkloads } from "../../capture/index.ts";
import type { Capture, Workload } from "../../capture/workload.ts";
import { InputError } from "../../support/errors.ts";
import { isFile } from "../../support/files.ts";
import { counted, listOf } from "../../support/words.ts";
import { type Folder, openFolder } from "../migrate.ts";
import { noteCapture } from "../notes.ts";
import type { GenerateSettings } from "../options.ts";
import { foldersIn, rootOf, socketFolder } from "./layout.ts";
import { readManifest } from "./manifest.ts";
import { findHomes, type Home, socketOf } from "./sockets.ts";

/** A folder to write, with its messages. Its settings have the private paths that were saved. */
export interface Target {
  folder: Folder;
  workload: Workload;
  settings: GenerateSettings;
}

type Placement = [path: string, workload: Workload];

/** Past this share of the captured bytes, what could not be read may well be what has changed. */
const MAX_SKIPPED_SHARE = 0.05;

const hasCodec = (path: string): boolean => isFile(join(path, "codec.ts"));

/** Reads the capture, and finds the folder for each of its sockets. */
export async function loadTargets(out: string, given: GenerateSettings): Promise<Target[]> {
  const folders = await Promise.all(foldersIn(out).map(openFolder));
  const saved = folders.flatMap((folder) => readManifest(folder).private);
  const settings = { ...given, private: [...new Set([...saved, ...(given.private ?? [])])] };
  const workloads = await loadWorkloads(out, settings, given.private ?? []);
  const place = !settings.update ? placeAfresh : hasCodec(out) ? placeInOne : placeInSeveral;
  const targets: Target[] = [];
  for (const [path, group] of Map.groupBy(await place(out, workloads, settings), ([at]) => at)) {
    const workload = group.map(([, one]) => one).reduce(pool);
    const update = settings.update && (path === out || existsSync(path));
    targets.push({ folder: await openFolder(path), workload, settings: { ...settings, update } });
  }
  return targets;
}

/** The messages of both. Each keeps its direction, since a dictionary takes only received ones. */
function pool(first: Workload, next: Workload): Workload {
  const [own, added] = [first.capture, next.capture] as [Capture, Capture];
  const addedKinds = added.kinds.map(({ name, sampleIndexes }) => ({
    name,
    sampleIndexes: sampleIndexes.map((index) => first.samples.length + index),
  }));
  const kinds = [...own.kinds, ...addedKinds];
  const capture = { ...own, kinds, origins: own.origins.concat(added.origins) };
  return { ...first, samples: first.samples.concat(next.samples), capture };
}

async function loadWorkloads(
  out: string,
  settings: GenerateSettings,
  named: string[],
): Promise<Workload[]> {
  const { files, update, force, schema } = settings;
  // The folder's own schema is to be widened, so the messages need not fit it yet.
  const isWidened = update && (!schema || resolve(schema) === resolve(out, "schema.zod.ts"));
  const reading = isWidened ? { ...settings, schema: undefined, type: undefined } : settings;
  const deployed = await Promise.all(update ? foldersIn(out).filter(hasCodec).map(openFolder) : []);
  const decoder = update ? (await import("../update/frames.ts")).decoderOf(deployed) : undefined;
  const workloads = await loadFileWorkloads(files, reading, decoder);
  if (update && !force) workloads.forEach(expectReadable);
  const savedOnly = settings.private?.filter((path) => !named.includes(path)) ?? [];
  for (const workload of workloads) noteCapture(workload, settings, savedOnly);
  return workloads;
}

/** Frames count as well as bytes, since a few snapshots can outweigh hundreds of small frames. */
function expectReadable({ name, samples, capture }: Workload): void {
  const { skippedShare, skippedFrames, summary } = capture as Capture;
  if (skippedShare <= MAX_SKIPPED_SHARE && skippedFrames <= samples.length) return;
  const part =
    skippedShare > MAX_SKIPPED_SHARE
      ? `${Math.round(skippedShare * 100)}% of the captured bytes`
      : counted(skippedFrames, "frame");
  throw new InputError(
    `${name}: ${part} could not be read, even with the folder's codecs, so it is unknown whether they fit. ${summary.join(" ")}\n` +
      `Nothing was written. Take what is not this feed out of the file, or add --force to update from ${counted(samples.length, "message")} alone.`,
  );
}

async function readHomes(paths: string[]): Promise<Home[]> {
  const folders = await Promise.all(paths.filter(hasCodec).map(openFolder));
  if (folders.length === 0) return [];
  // Loaded on use, since it brings a TypeScript parser.
  const { readDeployed } = await import("../update/deployed.ts");
  return folders.map((folder) => ({
    path: folder.path,
    socket: readManifest(folder).socket,
    outline: readDeployed(join(folder.path, "codec.ts"), folder.read("codec.ts") as string).outline,
  }));
}

/** The folder named for the socket's number, or the next that is free. */
function claimFolder(out: string, { name }: Workload, taken: Set<string>): string {
  let number = Number(name.split("#").at(-1));
  while (taken.has(socketFolder(out, number))) number++;
  taken.add(socketFolder(out, number));
  return socketFolder(out, number);
}

/** Each socket gets a folder. With --force, that is the one that it had. */
async function placeAfresh(out: string, workloads: Workload[]): Promise<Placement[]> {
  if (workloads.length === 1) return [[out, workloads[0] as Workload]];
  // A damaged codec is a reason for --force, and must not stop it.
  const homes = await readHomes(foldersIn(out).slice(1)).catch(() => []);
  const paths = new Map<Workload, string>();
  const taken = new Set<string>();
  for (const [workload, suitable] of findHomes(workloads, homes)) {
    const path = suitable.find((home) => !taken.has(home.path))?.path;
    if (path) taken.add(path) && paths.set(workload, path);
  }
  return workloads.map((one) => [paths.get(one) ?? claimFolder(out, one, taken), one]);
}

/** `out` holds the codec to update. The folders beside it tell which sockets are not its own. */
async function placeInOne(
  out: string,
  workloads: Workload[],
  { onProgress }: GenerateSettings,
): Promise<Placement[]> {
  const beside = rootOf(out) === out ? [] : foldersIn(rootOf(out)).slice(1);
  const homes = await readHomes([out, ...beside.filter((path) => resolve(path) !== resolve(out))]);
  const found = findHomes(workloads, homes);
  const isAlone = workloads.length === 1;
  const own = workloads.filter((workload) => {
    const suitable = found.get(workload) ?? [];
    if (!suitable.some(({ path }) => path === out)) return isAlone && suitable.length === 0;
    if (!isAlone) expectToldApart(workload, suitable);
    return true;
  });
  if (own.length === 0) throw noneSuits(out, workloads);
  for (const { name } of workloads.filter((workload) => !own.includes(workload))) {
    onProgress?.({ type: "note", text: `Left out ${name}, which is not the feed of ${out}.` });
  }
  return own.map((workload) => [out, workload]);
}

/** `out` holds a folder for each socket. A socket that suits none of them gets a new one. */
async function placeInSeveral(
  out: string,
  workloads: Workload[],
  { onProgress }: GenerateSettings,
): Promise<Placement[]> {
  const taken = new Set(foldersIn(out).slice(1));
  // With no folder at all, the update says what `out` lacks.
  if (taken.size === 0) return workloads.map((workload) => [out, workload]);
  const lacking = [...taken].find((path) => !hasCodec(path));
  if (lacking) {
    throw new InputError(
      `--update needs ${join(lacking, "codec.ts")}, which does not exist.\n` +
        "Nothing was written. Restore that file, or delete its folder.",
    );
  }
  const homes = await readHomes([...taken]);
  const found = findHomes(workloads, homes);
  const used = [...found.values()].flat();
  if (used.length === 0) throw noneSuits(out, workloads);
  for (const { path } of homes.filter((home) => !used.includes(home))) {
    onProgress?.({ type: "note", text: `${path} has no socket in this capture.` });
  }
  return [...found].flatMap(([workload, suitable]): Placement[] => {
    expectToldApart(workload, suitable);
    if (suitable.length === 0) return [[claimFolder(out, workload, taken), workload]];
    return suitable.map(({ path }) => [path, workload]);
  });
}

/** Folders with one address and like messages are one feed, so its sockets update them all. */
function expectToldApart(workload: Workload, suitable: Home[]): void {
  const socket = socketOf(workload);
  if (suitable.length < 2 || suitable.every((home) => socket && home.socket === socket)) return;
  throw new InputError(
    `${workload.name} suits ${listOf(suitable.map(({ path }) => path))} equally well.\n` +
      "Nothing was written. Capture one socket at a time, and give --out its folder.",
  );
}

function noneSuits(out: string, workloads: Workload[]): InputError {
  return new InputError(
    `Neither the address nor the messages of ${listOf(workloads.map(({ name }) => name))} are those of a codec in ${out}.\n` +
      "Nothing was written. Capture one socket alone, and give --out the folder with its codec.ts.",
  );
}
