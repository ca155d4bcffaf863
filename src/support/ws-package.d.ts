// Under Bun, "ws" names Bun's own shim, so the real package is installed under this alias.
declare module "ws-package" {
  export * from "ws";

  /** Exported by the package, but missing from its types. */
  export const Sender: { frame(data: Buffer, options: object): Buffer[] };
}
