import type { Connector } from "../../domain/booking/connector.ts";

/** For orders placed by phone or e-mail. It has no carrier to call, because a person does. */
export const manualConnector: Connector = {
  carrier: null,
  profile: {
    name: "manual",
    type: "manual",
    endpoint: null,
    declares: {
      timeoutMs: 0,
      deduplicatesForSeconds: 0,
      lookup: false,
      settlesWithinSeconds: null,
      maxClockSkewSeconds: 0,
      confirmsWithinSeconds: 24 * 3600,
    },
  },
};
