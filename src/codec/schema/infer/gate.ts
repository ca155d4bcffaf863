// The privacy gate. Generated code and dictionaries ship to every client, so whatever they take
// from a capture, at first or in an update, passes one of the tests here.
import type { LiteralNode } from "../tree.ts";
import { isId, isName, isShortId } from "./names.ts";
import type { Place } from "./place.ts";
import {
  endsInFieldWord,
  endsInProtocolWord,
  hasOnlyFieldWords,
  isCatalogueKey,
  isDirectoryKey,
  isFreeTextKey,
  isIdentityKey,
  isPatchKey,
  isPersonalFactKey,
  isPrivateKey,
  isProtocolTerm,
  isTagKey,
} from "./vocabulary.ts";

const MAX_KEY_LENGTH = 128;
/** A shorter key that looks random is as likely an abbreviation, such as `e2eRtt`. */
const MIN_RANDOM_KEY_LENGTH = 8;

/** Keys that hold a tag in one protocol, and a time, a count or text in another. */
export const AMBIGUOUS_KEY = /^(e|ev|evt|t|T|0|tag)$/;
/** Such as a full name or a street. */
const PHRASE = /[\p{L}\d]{2}[.,]? \p{L}{2}/u;

/** Whether this key, of an object at this place, is safe to ship whatever its neighbours are. */
export function isFamiliarKey(key: string, place: Place): boolean {
  return place.privacy !== "excluded" && hasOnlyFieldWords(key) && !isId(key);
}

/** Whether the key may name a field, as far as it alone can tell. */
export function mayBeField(key: string, place: Place, isInEveryObject: boolean): boolean {
  if (isFamiliarKey(key, place)) return true;
  if (place.privacy === "secret" || place.privacy === "excluded") return false;
  const isRandom = key.length >= MIN_RANDOM_KEY_LENGTH && /\d/.test(key) && isShortId(key);
  if (key.length > MAX_KEY_LENGTH || isRandom || isId(key)) return false;
  if (place.context.survey.identities.has(key)) return false;
  if (PHRASE.test(key) && !hasOnlyFieldWords(key.replaceAll(" ", "_"))) return false;
  return place.privacy === "public" || isInEveryObject || endsInFieldWord(key);
}

/** Whether all of these keys may name fields. `counts` says how many of the objects have each. */
export function mayBeFields(counts: Map<string, number>, objects: number, place: Place): boolean {
  const { field, privacy, context } = place;
  const keys = [...counts.keys()];
  const unfamiliar = keys.filter((key) => !isFamiliarKey(key, place));
  if (unfamiliar.length === 0) return true;
  if (!unfamiliar.every((key) => mayBeField(key, place, counts.get(key) === objects))) return false;
  if (isDirectoryKey(field) && unfamiliar.length >= keys.length / 2) return false;

  // One key that is also a value proves nothing, as in `{"type": "emote", "emote": 1}`.
  const alsoValues = unfamiliar.filter((key) => context.survey.strings.has(key));
  if (alsoValues.length > Math.max(1, keys.length / 2) && !isPatchKey(field)) return false;
  return privacy === "public" || keys.some(endsInFieldWord);
}

function givesValues({ privacy, key }: Place): boolean {
  return privacy === "public" && !isFreeTextKey(key);
}

/** Spelled as a name in a program, and not seen as that of a person or a thing, or as a secret. */
function isProgramName(text: string, place: Place): boolean {
  if (isProtocolTerm(text)) return true;
  return isName(text) && !place.context.survey.identities.has(text) && !namesSomeone(text, place);
}

/**
 * Whether the string may become an enum's member unasked: it is a tag, or in the vocabulary. A key
 * such as `state` is no evidence, since its values may be the names of places.
 */
export function mayBeMember(text: string, place: Place): boolean {
  if (!givesValues(place)) return false;
  return isProtocolTerm(text) || (isTagKey(place.key) && mayJoinList(text, place));
}

/** Whether the string may join a closed list, by which the user says that a programmer chose them. */
export function mayJoinList(text: string, place: Place): boolean {
  return place.privacy === "public" && /^\S+$/.test(text) && isProgramName(text, place);
}

type Tag = LiteralNode["value"];

/** Of all the values at a place that tell shapes apart, those that may be the tags of a union. */
export function allowedTags(values: readonly Tag[], place: Place): Set<Tag> {
  if (!givesValues(place)) return new Set();
  const step = place.steps.at(-1);
  const isNameless = typeof step === "number" || AMBIGUOUS_KEY.test(String(step));
  const isLikeEvent = (tag: Tag): boolean => typeof tag !== "string" || endsInProtocolWord(tag);
  // A key such as `t`, or a position, is evidence at the top of a message, or by its other values.
  const holdsTags =
    isTagKey(String(step)) ||
    (AMBIGUOUS_KEY.test(String(step)) && place.steps.length === 1) ||
    (isNameless && values.filter(isLikeEvent).length > values.length / 2);
  const isAllowed = (tag: Tag): boolean =>
    typeof tag !== "string" ||
    /^\d{1,3}$/.test(tag) ||
    (holdsTags ? isProgramName(tag, place) : isProtocolTerm(tag));
  return new Set(values.filter(isAllowed));
}

/** As `dm:ann` does, in a capture where `ann` is a sender. */
function namesSomeone(tag: string, place: Place): boolean {
  const parts = tag.split(/[:/ @#._-]/);
  return parts.some(
    (part) =>
      /\p{L}/u.test(part) && !hasOnlyFieldWords(part) && place.context.survey.identities.has(part),
  );
}

/** Whether a dictionary may hold anything of the scalars at this place. */
export function sharesValues(place: Place): boolean {
  return (
    givesValues(place) &&
    !isIdentityKey(place.key) &&
    !place.steps.some((step) => typeof step === "string" && isPersonalFactKey(step))
  );
}

/**
 * Whether a dictionary may hold the string, at a place that shares its values. Besides what may be
 * a member, that is a name from a catalogue, such as a symbol's or a model's, or `book-1000`.
 */
export function mayBeShared(text: string, place: Place): boolean {
  if (mayBeMember(text.replace(/[-_.:]\d{1,4}$/, ""), place)) return true;
  const isPersonal = text.split(/[^\p{L}]+/u).some((word) => isPrivateKey(word) || word === "dm");
  return isCatalogueKey(place.key) && mayJoinList(text, place) && !isPersonal;
}
