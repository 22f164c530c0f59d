import type { CodeKind, TrackingFormat } from "./event.ts";

/** What a person can say that a code means. */
export const meaningNames = [
  "routine",
  "eta",
  "picked_up",
  "departed",
  "in_transit",
  "arrived",
  "discharged",
  "gate_out",
  "out_for_delivery",
  "delivered",
  "empty_returned",
  "delay",
  "rollover",
  "customs_hold",
  "hold",
  "damage",
  "shortage",
  "loss",
  "delivery_failed",
  "returned",
  "cancelled",
  "customs_released",
  "hold_released",
] as const;
export type MeaningName = (typeof meaningNames)[number];

export type GivenMeanings = Partial<Record<CodeKind, MeaningName>>;

/** A code as one feed uses it. The same letters mean other things from another, or in another format. */
export interface FeedCode {
  source: string;
  format: TrackingFormat;
  kind: CodeKind;
  code: string;
}

export interface CodeMeaning extends FeedCode {
  /** Null where a person has taken the meaning back. */
  meaning: MeaningName | null;
}
