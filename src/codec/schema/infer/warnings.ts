/** Every format compiles code for each node, so a schema must not grow with the data. */
export const MAX_NODES = 10_000;
/** For the tags of one union, the members of one enum and the fields of one object. */
export const MAX_NAMES = 1024;

/** A limit that changed the schema, or an option that had no effect. It holds no captured value. */
export interface InferenceWarning {
  type:
    | "too-many-tags"
    | "too-many-members"
    | "too-many-fields"
    | "too-many-nodes"
    | "no-such-field";
  path: string;
}

export function describeWarning({ type, path }: InferenceWarning): string {
  const [names, nodes] = [MAX_NAMES, MAX_NODES].map((limit) => limit.toLocaleString("en-US"));
  const remedy = "Pick fewer kinds with --kind, or give your own --schema.";
  switch (type) {
    case "too-many-tags":
      return `${path} has more tags than the limit of ${names}, so the rarest stay text. ${remedy}`;
    case "too-many-members":
      return `${path} has more members than the limit of ${names}, so the rarest stay text. ${remedy}`;
    case "too-many-fields":
      return `${path} has more keys than the limit of ${names} fields, so it became a map. ${remedy}`;
    case "too-many-nodes":
      return `The schema passed the limit of ${nodes} nodes, so its deepest levels, such as ${path}, are untyped. ${remedy}`;
    case "no-such-field":
      return `--private ${path} matches no field. Give a path as generate lists it, or a field's name.`;
  }
}
