import type { ExceptionKind } from "../../domain/case/shipment.ts";
import type { Milestone } from "../../domain/tracking/event.ts";
import type { Meaning } from "./options.ts";

export type CodeList<T = Meaning> = ReadonlyMap<string, T>;

/** Each row is a meaning and the codes that have it, separated by spaces. Case is ignored. */
export function codeList<T = Meaning>(rows: [NoInfer<T>, string][]): CodeList<T> {
  const entries = rows.flatMap(([meaning, codes]) =>
    codes.split(/\s+/).map((code) => [code.toUpperCase(), meaning] as const),
  );
  return new Map(entries);
}

/** The same list, with other meanings for some of its codes. */
export function amended(list: CodeList, rows: [Meaning, string][]): CodeList {
  return new Map([...list, ...codeList(rows)]);
}

export const reached = (milestone: Milestone): Meaning => ({ milestone });
export const raises = (exception: ExceptionKind): Meaning => ({ exception });
export const releasing = (...releases: ExceptionKind[]): Meaning => ({ releases });
export const routine: Meaning = {};
export const estimate: Meaning = { isEta: true };
/** Many lists have no code for a release, but goods that are on the van are no longer held. */
export const outForDelivery: Meaning = {
  milestone: "out_for_delivery",
  releases: ["hold", "customs_hold"],
};
/** A terminal lets no container out while it is held. */
export const gatedOut: Meaning = { milestone: "gate_out", releases: ["hold", "customs_hold"] };
/** A reason that undoes its status: goods that were refused at the door were not delivered. */
export const refusedAtDoor: Meaning = { milestone: "notice", exception: "delivery_failed" };
/** Unlike a refusal or a missed attempt, this is not followed by another try. */
export const returned: Meaning = { isReturn: true };

/** An event has one exception, so a status and its reasons compete. The most telling is first. */
const precedence: ExceptionKind[] = [
  "loss",
  "damage",
  "shortage",
  "cancelled",
  "customs_hold",
  "delivery_failed",
  "hold",
  "rollover",
  "delay",
];

export function mostSerious(kinds: (ExceptionKind | null | undefined)[]): ExceptionKind | null {
  return precedence.find((kind) => kinds.includes(kind)) ?? null;
}

/** On a delivery, these exceptions are over, and only explain why it was late. */
const overOnceDelivered: ExceptionKind[] = ["customs_hold", "hold", "delivery_failed", "rollover"];

export interface Interpretation {
  milestone: Milestone;
  exception: ExceptionKind | null;
  releases: ExceptionKind[];
  isReturn?: true;
  hasUnknownStatus?: true;
}

/** Whatever else its codes say, a return is a failed delivery and no step towards the customer. */
export function asReturn(): Interpretation {
  return { milestone: "notice", exception: "delivery_failed", releases: [], isReturn: true };
}

/**
 * Combines a status (null if unknown) with its reasons. The reason for a release is no new hold.
 */
export function combined(status: Meaning | null, reasons: Meaning[]): Interpretation {
  const all = status ? [status, ...reasons] : reasons;
  if (all.some((meaning) => meaning.isReturn)) return asReturn();
  const releases = [...new Set(all.flatMap((meaning) => meaning.releases ?? []))];
  const standing = all
    .map((meaning) => meaning.exception)
    .filter((kind) => kind && !releases.includes(kind));
  const milestone = reasons.find((reason) => reason.milestone)?.milestone ?? status?.milestone;
  const exception = mostSerious(standing);
  const isPast = milestone === "delivered" && exception && overOnceDelivered.includes(exception);
  return {
    milestone: status ? (milestone ?? "notice") : "unknown",
    exception: isPast ? "delay" : exception,
    releases,
    ...(!status && { hasUnknownStatus: true }),
  };
}
