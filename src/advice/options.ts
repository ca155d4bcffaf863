import { z } from "zod";
import { flag, type OptionsOut, positiveNumber, wholeNumber } from "../options.ts";
import type { Deployment, Result } from "../result/result.ts";

const BIT_RATE = /^(\d+(?:\.\d+)?)\s*([kmg]?)(?:bit(?:\/s)?|bps)$/i;

/** Text such as `10mbit`, or a number of bits per second. */
const linkSpeed = z
  .union([z.string(), z.number()])
  .transform((given) => {
    if (typeof given === "number") return given;
    const [, amount, prefix = ""] = BIT_RATE.exec(given) ?? [];
    return Number(amount) * 1000 ** ["", "k", "m", "g"].indexOf(prefix.toLowerCase());
  })
  .refine((bits) => bits > 0, "must be a speed such as 500kbit, 10mbit or 1gbit");

/** The deployment that the advice is for. */
export const deploymentOptions = {
  link: flag(linkSpeed, { value: "speed", help: "price a link of this speed, such as 10mbit" }),
  clients: flag(wholeNumber(1, 1e10), { value: "n", help: "price this many clients" }),
  clientRate: flag(positiveNumber, {
    value: "n",
    help: "messages per second for each of them (default: a HAR's own)",
  }),
};

/** Options override what a result was saved with. */
export function deploymentOf(
  options: OptionsOut<typeof deploymentOptions>,
  saved: Deployment = {},
): Deployment {
  return {
    linkBitsPerSecond: options.link ?? saved.linkBitsPerSecond,
    clients: options.clients ?? saved.clients,
    clientRate: options.clientRate ?? saved.clientRate,
  };
}

export function withDeployment(
  result: Result,
  options: OptionsOut<typeof deploymentOptions>,
): Result {
  const deployment = deploymentOf(options, result.options.deployment);
  return { ...result, options: { ...result.options, deployment } };
}
