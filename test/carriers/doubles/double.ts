import { serveCarrier } from "../../../src/demo/sandbox/server.ts";
import type { Fate } from "../../support/carrier.ts";

export type Kind = "quote" | "book" | "lookup" | "cancel" | "file";

/**
 * A carrier's books on a loopback socket. Each request meets the next fate queued for its kind.
 * Every double takes the same treatments: `outcome: "declined"`, and a `cost` of its own.
 */
export async function serveDouble(kindOf: (request) => Kind, handle) {
  const requests = [];
  const queued: Partial<Record<Kind, Fate[]>> = {};
  const respond = (request) => {
    const kind = kindOf(request);
    requests.push({ ...request, kind });
    const fate = queued[kind]?.shift() ?? ((asUsual) => asUsual());
    return fate((treatment = {}) => handle(request, treatment));
  };

  let server = await serveCarrier(respond);
  const { url } = server;
  return {
    url,
    requests,
    received: (kind: Kind) => requests.filter((request) => request.kind === kind),
    next(kind: Kind, ...fates: Fate[]) {
      queued[kind] = [...(queued[kind] ?? []), ...fates];
    },
    close: () => server.close(),
    async reopen() {
      server = await serveCarrier(respond, Number(new URL(url).port));
    },
  };
}
