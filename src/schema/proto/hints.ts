/** What a `.proto` file said about a node or a field, beyond the values that it can hold. */
export interface ProtoHints {
  number?: number;
}
