import { type Declaration, type EnumType, fieldsOf, type ProtoType } from "./model.ts";
import { protoScope, typeCase, wordsOf } from "./names.ts";

/** Java's code declares or uses classes of these names. */
const JAVA_CLASSES = ["Builder", "SchemaOuterClass", "SuppressWarnings"];

/** Lists the types that the root can reach, and names those that have no name yet. */
export function declareTypes(root: ProtoType): Declaration[] {
  /** For each type, the messages around the first place that holds it, nearest first. */
  const holders = new Map<Declaration, Declaration[]>();
  const visit = (type: ProtoType, around: Declaration[]): void => {
    if ((type.kind !== "message" && type.kind !== "enum") || holders.has(type)) return;
    holders.set(type, around);
    if (type.kind === "enum") return;
    for (const field of fieldsOf(type)) visit(field.type, [type, ...around]);
  };
  visit(root, []);
  const types = [...holders.keys()];
  nameTypes(types, (type) => holders.get(type) as Declaration[]);
  nameEnumValues(types.filter((type) => type.kind === "enum"));
  return types;
}

/** Types that want one name are told apart by where they are: `PlayerState` and `GameState`. */
function nameTypes(types: Declaration[], holdersOf: (type: Declaration) => Declaration[]): void {
  const scope = protoScope("", [...JAVA_CLASSES, ...types.map(({ name }) => name)]);
  const wantedOf = ({ wanted }: Declaration) => typeCase(wanted);
  const groups = new Map<string, Declaration[]>();
  for (const type of types.filter(({ name }) => !name)) {
    groups.set(wantedOf(type), [...(groups.get(wantedOf(type)) ?? []), type]);
  }
  // Those without rivals go first, so that no longer name takes the one that they want.
  for (const [wanted, rivals] of [...groups].sort(([, a], [, b]) => a.length - b.length)) {
    const places = rivals.map((type) => new Set(holdersOf(type).map(wantedOf)));
    for (const [index, type] of rivals.entries()) {
      const around = holdersOf(type).map(wantedOf);
      const isOwn = (place: string) => places.every((set, at) => at === index || !set.has(place));
      const ownPlaces = rivals.length > 1 ? around.filter(isOwn) : [];
      const [shortest] = ownPlaces.sort((a, b) => a.length - b.length);
      const within = (place = "") => (wanted.startsWith(place) ? wanted : place + wanted);
      // The root is around everything, so it tells nothing apart.
      const inner = around.slice(0, -1);
      const candidates = [
        within(shortest),
        within(inner[0]),
        `${wanted}${type.kind === "enum" ? "Name" : "Info"}`,
        ...inner.map((_, at) => [...inner.slice(0, at + 1).reverse(), wanted].join("")),
      ];
      const free = candidates.find((name) => !scope.has(name) && compilesInJava(name, type));
      type.name = scope.take(free ?? `${wanted}Type`);
    }
  }
}

/** Java declares an interface beside each message, and classes inside it for oneofs and maps. */
function compilesInJava(name: string, type: Declaration): boolean {
  const oneofs = type.kind === "message" ? fieldsOf(type).flatMap(({ oneof }) => oneof ?? []) : [];
  const isOwnOneof = oneofs.some(
    (oneof) => `${typeCase(oneof)}Case`.toLowerCase() === name.toLowerCase(),
  );
  return !isOwnOneof && !/.(OrBuilder|DefaultEntryHolder)$/.test(name);
}

/** An enum's values belong to the scope around it, so each starts with the enum's name. */
function nameEnumValues(enums: EnumType[]): void {
  const taken = enums.flatMap(({ values, addedZero }) => [
    addedZero,
    ...values.map(({ name }) => name),
  ]);
  const scope = protoScope(
    "_",
    taken.flatMap((name) => (name ? [name, `${name}_VALUE`] : [])),
  );
  for (const type of enums) {
    const take = (member: string) => {
      const words = [...wordsOf(type.name), wordsOf(member).join("_") || "other"];
      let name = scope.take(words.join("_").toUpperCase());
      // Java has a constant with this suffix for each value.
      while (scope.has(`${name}_VALUE`)) name = scope.take(words.join("_").toUpperCase());
      scope.take(`${name}_VALUE`);
      return name;
    };
    for (const value of type.values) if (value.name === "") value.name = take(value.member);
    if (type.addedZero === "") type.addedZero = take("unspecified");
  }
}
