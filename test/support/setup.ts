import { setDefaultTimeout } from "bun:test";

// Many tests start real processes, which a busy machine can hold up.
setDefaultTimeout(60_000);
