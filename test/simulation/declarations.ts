import type { ConnectorCapabilities } from "../../src/domain/booking/capabilities.ts";

const asking = {
  "look-up with a settling time": { lookup: true, settlesWithinSeconds: 20 },
  "look-up that is never behind": { lookup: true, settlesWithinSeconds: 0 },
  "look-up with no settling time": { lookup: true, settlesWithinSeconds: null },
  "no look-up": { lookup: false, settlesWithinSeconds: null },
};

const deduplicating = {
  "no keys": 0,
  "keys too brief to rely on": 2,
  "keys for 40 seconds": 40,
  "keys for an hour": 3600,
};

const timing = { timeoutMs: 5000, maxClockSkewSeconds: 3, confirmsWithinSeconds: 120 };

/** What DCSA Booking comes to. */
const byHandle = {
  ...timing,
  ...asking["look-up with no settling time"],
  lookupNeedsHandle: true,
  deduplicatesForSeconds: 0,
};

function losing(asks: keyof typeof asking, keys: keyof typeof deduplicating): typeof declarations {
  const declares = { ...timing, ...asking[asks], deduplicatesForSeconds: deduplicating[keys] };
  return [[`${asks}, ${keys}, while history is lost and the clock steps`, declares, true]];
}

/** Every way of being asked, with every way of deduplicating. Null is the manual connector. */
export const declarations: [
  name: string,
  declares: ConnectorCapabilities | null,
  losesHistory?: true,
][] = [
  ...Object.entries(asking).flatMap(([asks, lookup]) =>
    Object.entries(deduplicating).map(
      ([keys, deduplicatesForSeconds]): [string, ConnectorCapabilities] => [
        `${asks}, ${keys}`,
        { ...timing, ...lookup, deduplicatesForSeconds },
      ],
    ),
  ),
  ["look-up by the carrier's own id, no keys", byHandle],
  ["manual", null],
  ...losing("look-up with a settling time", "no keys"),
  ...losing("look-up that is never behind", "no keys"),
  ...losing("look-up with a settling time", "keys for an hour"),
  ...losing("no look-up", "no keys"),
];

export function canProveAbsence({ lookup, settlesWithinSeconds }: ConnectorCapabilities): boolean {
  return lookup && settlesWithinSeconds !== null;
}

/** Seeds take the kinds in turn. */
export function kindOf(seed: number): (typeof declarations)[number] {
  return declarations[seed % declarations.length] ?? ["manual", null];
}
