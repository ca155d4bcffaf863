export * from "../result/groups.ts";
