import { normalizeIP } from "@fastify/rate-limit";
import type { FastifyRequest } from "fastify";
import { countAttempt, countersFor, refundAttempt } from "../access/attempts.ts";
import type { Access } from "../access/open.ts";
import { counted } from "../domain/text.ts";
import { minuteMs } from "../domain/time.ts";
import { Problem } from "./problems.ts";
import type { Api } from "./routes.ts";

/** This limit stops a runaway loop. An integration that waits for its answers stays far below. */
const usualRequestsPerMinuteMax = 300_000;

/** IPv6 is counted by the /64, since one subscriber has all of it. */
function addressOf({ ip }: FastifyRequest): string {
  return normalizeIP(ip);
}

/** Counts by user, so that strangers cannot use up anybody's share. They count by address. */
export function requestThrottle(server: Api, max = usualRequestsPerMinuteMax) {
  const limit = server.createRateLimit({
    max,
    timeWindow: minuteMs,
    keyGenerator: (request) => request.actor?.id ?? addressOf(request),
  });

  return async (request: FastifyRequest): Promise<void> => {
    const state = await limit(request);
    if (state.isAllowed || !state.isExceeded) return;
    const detail =
      `This is over the limit of ${counted(max, "request")} a minute, and nothing was done. ` +
      `Wait ${counted(state.ttlInSeconds, "second")}.`;
    throw new Problem(429, "too_many_requests", detail, state.ttl);
  };
}

/** An attempt is counted first, so that a burst cannot outrun the count, and refunded if right. */
export async function throttlePassword<Result>(
  access: Access,
  { request, account }: { request: FastifyRequest; account: string },
  check: () => Promise<Result>,
): Promise<Result> {
  const cookies = request.headers.cookie ?? "";
  const counters = await countersFor(access, { address: addressOf(request), cookies, account });
  const waitMs = await countAttempt(access, counters);
  if (waitMs > 0) {
    const wait = counted(Math.ceil(waitMs / minuteMs), "minute");
    throw new Problem(429, "too_many_attempts", `Too many wrong passwords. Wait ${wait}.`, waitMs);
  }
  const result = await check();
  await refundAttempt(access, counters);
  return result;
}
