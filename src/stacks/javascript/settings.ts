/*
 * Each JavaScript stack's `perMessageDeflate`, which the servers run with and the advice prints.
 * None forces `client_no_context_takeover`, which saves no egress and has dropped Safari's sockets.
 */

export const BUN_DEFLATE = {
  takeover: { compress: "dedicated", decompress: "dedicated" },
  stateless: { compress: "shared", decompress: "dedicated" },
} as const;

/** For `ws`, and for socket.io, which passes it on. */
export const WS_DEFLATE = {
  takeover: { threshold: 0 },
  stateless: { threshold: 0, serverNoContextTakeover: true },
} as const;
