// --out holds one codec, or a folder for each socket: socket-1, socket-2 and so on.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";

const SOCKET_FOLDER = /^socket-\d+$/;

export const socketFolder = (out: string, number: number): string => join(out, `socket-${number}`);

/** The sockets' folders can be updated together or singly, so they share a lock and a journal. */
export function rootOf(out: string): string {
  return SOCKET_FOLDER.test(basename(resolve(out))) ? join(out, "..") : out;
}

/** `out`, and then the folders of its sockets. */
export function foldersIn(out: string): string[] {
  const names = existsSync(out) && statSync(out).isDirectory() ? readdirSync(out).sort() : [];
  return [out, ...names.filter((name) => SOCKET_FOLDER.test(name)).map((name) => join(out, name))];
}
