export * from "../units.ts";
