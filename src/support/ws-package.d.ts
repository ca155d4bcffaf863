// Under Bun, "ws" names Bun's own shim, so the real package is installed under this alias.
declare module "ws-package" {
  export * from "ws";
}
