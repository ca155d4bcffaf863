import { createInterface } from "node:readline";
import { Readable } from "node:stream";

export interface Script extends AsyncDisposable {
  send(text: string): void;
  nextLine(): Promise<string>;
}

/** Starts a program that is driven line by line, and ends it on disposal. */
export function startScript(...command: string[]): Script {
  const child = Bun.spawn(command, { stdin: "pipe" });
  const lines = createInterface(Readable.from(child.stdout))[Symbol.asyncIterator]();
  return {
    send(text: string) {
      child.stdin.write(text);
      child.stdin.flush();
    },
    nextLine: async (): Promise<string> => (await lines.next()).value ?? "",
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}
