export const MIB = 1024 * 1024;

export const MAX_MESSAGE_BYTES = 16 * MIB;
export const MAX_NESTING_DEPTH = 100;
export const MAX_FILE_BYTES = 512 * MIB;
export const CONNECT_TIMEOUT_MS = 5000;
