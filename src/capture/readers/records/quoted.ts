import { splitText } from "../line.ts";
import { holdsForMost, type RecordForm } from "./record.ts";

/** Each frame's text written as a JSON string, as `jq .data` prints it. */
export const quotedFrames: RecordForm = {
  name: "quoted frames",
  matches: (values, { isEnveloped }) =>
    holdsForMost(
      values,
      ({ value }) => typeof value === "string" && splitText(value, isEnveloped)?.before === "",
    ),
  unwrap: (value, json) => ({ payload: typeof value === "string" ? value : json }),
};
