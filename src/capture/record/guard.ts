import type { IncomingHttpHeaders } from "node:http";

/*
 * Any page that is open in a browser can send requests to 127.0.0.1, and the relay would add the
 * user's credentials to them. A page cannot forge `Origin`. Nor can it forge `Host`, which gives
 * away one that points its own name at 127.0.0.1 to have no origin to declare.
 */

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;
/** What a browser says of a file, a sandboxed frame, or a page that hides its address. */
const NO_ORIGIN = "null";

/** `https://app.test`, or for `app.test:8080` the name alone. Undefined if it is neither. */
export function siteOf(text: string): string | undefined {
  if (!text.includes("://")) return nameOf(text) || undefined;
  const url = URL.parse(text);
  return url ? `${url.protocol}//${url.host}` : undefined;
}

/** The host or page that keeps a request out, as `--allow` would name it. Undefined lets it in. */
export function findStranger(
  headers: IncomingHttpHeaders,
  allowed: readonly string[],
): string | undefined {
  const host = nameOf(headers.host ?? "") || NO_ORIGIN;
  if (!LOOPBACK.test(host) && !allowed.some((site) => nameOf(site) === host)) return host;

  const page = pageOf(headers);
  if (page === undefined) return undefined;
  const name = nameOf(page);
  return LOOPBACK.test(name) || allowed.includes(page) || allowed.includes(name) ? undefined : page;
}

/** Undefined for a program that is no browser, and for the relay's own pages. */
function pageOf({
  origin,
  referer,
  "sec-fetch-site": site,
}: IncomingHttpHeaders): string | undefined {
  // The request for an image or a script has no `Origin`.
  const address = origin ?? referer;
  if (address !== undefined) return siteOf(address) ?? NO_ORIGIN;
  return site === "cross-site" ? NO_ORIGIN : undefined;
}

function nameOf(site: string): string {
  return URL.parse(site.includes("://") ? site : `http://${site}`)?.hostname ?? "";
}
