export { loadFileWorkloads } from "../index.ts";
