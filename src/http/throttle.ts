import type { FastifyReply, FastifyRequest } from "fastify";
import { counted } from "../domain/text.ts";
import { minuteMs, secondMs } from "../domain/time.ts";
import { Problem } from "./problems.ts";
import type { Api } from "./routes.ts";

/**
 * Limits wrong passwords: for one account from one address, so that a stranger elsewhere cannot
 * lock its owner out, and for an address over all accounts.
 */
export function passwordThrottle(api: Api, accountOf: (request: FastifyRequest) => string) {
  const limits = [
    api.createRateLimit({ max: 60, timeWindow: minuteMs }),
    api.createRateLimit({
      max: 10,
      timeWindow: 10 * minuteMs,
      keyGenerator: (request) => `${request.ip} ${accountOf(request)}`,
    }),
  ];

  /** An attempt is counted first, so that a burst cannot outrun the count, and refunded if right. */
  return async <Result>(reply: FastifyReply, attempt: () => Promise<Result>): Promise<Result> => {
    for (const limit of limits) {
      const state = await limit(reply.request);
      if (state.isAllowed || !state.isExceeded) continue;
      reply.header("retry-after", state.ttlInSeconds);
      const wait = counted(Math.ceil((state.ttlInSeconds * secondMs) / minuteMs), "minute");
      throw new Problem(429, "too_many_attempts", `Too many wrong passwords. Wait ${wait}.`);
    }
    const result = await attempt();
    for (const limit of limits) await limit(reply.request, { refund: true });
    return result;
  };
}
