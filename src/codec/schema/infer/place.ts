import { type Control, forEachPausing } from "../../../support/progress.ts";
import { formatPath, MAP_KEY, type PathStep } from "../path.ts";
import { type Privacy, PrivatePaths, privacyOfKey, privacyOfMapKey, stricter } from "./privacy.ts";
import { Survey } from "./survey.ts";
import { isCollectionKey } from "./vocabulary.ts";
import type { InferenceWarning } from "./warnings.ts";

export interface InferOptions {
  /** Paths, or names of fields, from under which nothing may enter the schema. */
  private?: readonly string[];
}

/** What one inference knows about the whole capture, and what it reports. */
export interface Context {
  survey: Survey;
  privatePaths: PrivatePaths;
  /** For each value of a recursive type that is being built, the name of its definition. */
  pooled: Map<unknown, string>;
  warnings: InferenceWarning[];
}

/** A path in the messages, and what it says about the values there. */
export class Place {
  readonly path: string;
  readonly privacy: Privacy;
  readonly #children = new Map<PathStep, Place>();
  readonly #mapValues = new Map<Privacy, Place>();
  readonly #mapKeys = new Map<string, Privacy>();

  private constructor(
    readonly context: Context,
    readonly steps: PathStep[] = [],
    /** The key that describes these values, or "" if none does. */
    readonly key = "",
    inherited: Privacy = "public",
  ) {
    this.path = formatPath(steps);
    this.privacy = context.privatePaths.match(steps)
      ? "excluded"
      : stricter(inherited, privacyOfKey(key));
  }

  /** The place of whole messages. */
  static start(messages: readonly unknown[], options: InferOptions): Place {
    return new Place({
      survey: new Survey(options.private).add(messages),
      privatePaths: new PrivatePaths(options.private),
      pooled: new Map(),
      warnings: [],
    });
  }

  /** The same for a capture of any size, in short steps. */
  static async startPausing(
    messages: readonly unknown[],
    options: InferOptions & Control,
  ): Promise<Place> {
    const place = Place.start([], options);
    await forEachPausing(messages, options, (message) => void place.context.survey.add(message));
    return place;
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
    return cached(this.#children, step, () => {
      const itemKey = step !== MAP_KEY && isCollectionKey(this.key) ? this.key : "";
      const key = typeof step === "string" ? step : itemKey;
      return new Place(this.context, [...this.steps, step], key, this.privacy);
    });
  }

  /** A map's values share one place, which is as private as that of any of its keys. */
  atValuesOf(keys: Iterable<string>): Place {
    const { context, steps } = this;
    let privacy = this.privacy;
    for (const key of keys) {
      const own = cached(this.#mapKeys, key, () =>
        context.privatePaths.match([...steps, key]) ? "excluded" : privacyOfMapKey(key),
      );
      privacy = stricter(privacy, own);
    }
    return cached(
      this.#mapValues,
      privacy,
      () => new Place(context, [...steps, MAP_KEY], "", privacy),
    );
  }

  warn(type: InferenceWarning["type"]): void {
    const { warnings } = this.context;
    if (!warnings.some((other) => other.type === type)) warnings.push({ type, path: this.path });
  }
}

function cached<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

/** Whether no value at this path may enter a schema. */
export function isPrivatePath(steps: readonly PathStep[], options: InferOptions = {}): boolean {
  return (
    steps.reduce((place, step) => place.at(step), Place.start([], options)).privacy !== "public"
  );
}
