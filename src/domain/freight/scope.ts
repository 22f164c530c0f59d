/** `port` is an airport, a seaport or a terminal. */
export const scopeEnds = ["door", "port"] as const;

/** How much of the journey a price covers. */
export interface Scope {
  from: (typeof scopeEnds)[number];
  to: (typeof scopeEnds)[number];
  includesCustoms: boolean;
}
