import { formatPath, MAP_KEY, type PathStep } from "../path.ts";
import { type Survey, survey } from "./survey.ts";
import { isCollectionKey, isPrivateKey } from "./vocabulary.ts";
import type { InferenceWarning } from "./warnings.ts";

export interface InferOptions {
  /** Paths, or names of fields, from under which nothing may enter the schema. */
  private?: readonly string[];
  /** Where the values stand in their messages, if they are not whole messages. */
  at?: readonly PathStep[];
}

/** What one inference knows about the whole capture, and what it reports. */
export interface Context extends Survey {
  /** The paths given with `--private`, each with whether it has matched a field. */
  privatePaths: Map<string, boolean>;
  /** For each value of a recursive type that is being built, the name of its definition. */
  pooled: Map<unknown, string>;
  warnings: InferenceWarning[];
}

/** `private`: no value here enters the schema. `excluded`: the user asked, so no key does either. */
type Privacy = "public" | "private" | "excluded";

/** A path in the messages, and what it says about the values there. */
export class Place {
  readonly path: string;
  readonly privacy: Privacy;

  constructor(
    readonly context: Context,
    readonly steps: PathStep[] = [],
    /** The key that describes these values, or "" if none does. */
    readonly key = "",
    inherited: Privacy = "public",
  ) {
    this.path = formatPath(steps);
    this.privacy = inherited === "public" && isPrivateKey(key) ? "private" : inherited;
    for (const given of context.privatePaths.keys()) {
      if (given !== this.path && given !== steps.at(-1) && !this.path.endsWith(`.${given}`))
        continue;
      context.privatePaths.set(given, true);
      this.privacy = "excluded";
    }
  }

  static start(samples: readonly unknown[], options: InferOptions): Place {
    const privatePaths = new Map(options.private?.map((path) => [path, false]));
    const root = new Place({ ...survey(samples), privatePaths, pooled: new Map(), warnings: [] });
    return (options.at ?? []).reduce((place, step) => place.at(step), root);
  }

  get isMessage(): boolean {
    return this.steps.length === 0;
  }

  /** The name of the field that holds these values directly, or "" for items. */
  get field(): string {
    return this.steps.at(-1) === this.key ? this.key : "";
  }

  /** `symbols` describes each of its items, but `command` does not describe its arguments. */
  at(step: PathStep): Place {
    const itemKey = step !== MAP_KEY && isCollectionKey(this.key) ? this.key : "";
    const key = typeof step === "string" ? step : itemKey;
    return new Place(this.context, [...this.steps, step], key, this.privacy);
  }

  warn(type: InferenceWarning["type"]): void {
    const { warnings } = this.context;
    if (!warnings.some((other) => other.type === type)) warnings.push({ type, path: this.path });
  }
}

/** Whether no value at this path may enter a schema. */
export function isPrivatePath(steps: readonly PathStep[], options: InferOptions = {}): boolean {
  return Place.start([], { ...options, at: steps }).privacy !== "public";
}
