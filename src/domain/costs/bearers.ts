import type { Case } from "../case/case.ts";
import { type HoldNeed, holdNeeds } from "../case/hold.ts";
import { type ExceptionKind, holdKinds } from "../case/shipment.ts";
import { type ClaimKind, isReportedKind } from "../claims/claim.ts";
import type { Day } from "../free-time/days.ts";
import type { ChargeKind } from "../free-time/tariff.ts";
import type { Instant } from "../time.ts";
import type { Bearer, CostCause } from "./cost.ts";

// What a cost is put down to, and who should bear it until a person says otherwise.

/** As much of a case as tells why its shipment cost money. */
export interface CaseTrouble
  extends Pick<
    Case,
    "id" | "openedAt" | "closedBecause" | "pastTrouble" | "hold" | "isKeptForClaim"
  > {
  exceptions: ExceptionKind[];
  firstClaimAt?: Instant;
  /** Of its claims that are open. */
  claimKinds?: ClaimKind[];
}

/** The case that was open on that day, or had last been. Failing that, the first that came after. */
export function caseAsOf(cases: CaseTrouble[], day: Day): CaseTrouble | undefined {
  const real = cases.filter(({ closedBecause }) => closedBecause !== "undone");
  const onGoods = real.filter((trouble) => !isOnlyAboutMoney(trouble));
  return onGoods.findLast(({ openedAt }) => openedAt.slice(0, 10) <= day) ?? onGoods[0] ?? real[0];
}

/** A case that was opened for a claim or an invoice says nothing of what went wrong on the way. */
function isOnlyAboutMoney(trouble: CaseTrouble): boolean {
  const { openedAt, closedBecause, exceptions, pastTrouble, firstClaimAt } = trouble;
  if (exceptions.length > 0 || pastTrouble) return false;
  return closedBecause === "invoice_only" || firstClaimAt === openedAt;
}

/** Whatever else goes wrong also delays, so a delay is the cause only when it is all that there is. */
export function causeOn(trouble: CaseTrouble | undefined): ExceptionKind {
  return trouble?.exceptions.find((kind) => kind !== "delay") ?? trouble?.pastTrouble ?? "delay";
}

/** Where only a claim for the goods keeps a case open, a cost that is for nothing else is for that. */
export function causeOfClaimOn(cases: CaseTrouble[]): ExceptionKind | undefined {
  return cases.findLast(({ isKeptForClaim }) => isKeptForClaim)?.claimKinds?.find(isReportedKind);
}

/** A late vessel uses up no free time. Only what keeps a container standing does. */
export function causeOfCharge(kind: ChargeKind, trouble: CaseTrouble | undefined): CostCause {
  const keeping: ExceptionKind[] = kind === "demurrage" ? holdKinds : ["delivery_failed"];
  const had = [...(trouble?.exceptions ?? []), trouble?.pastTrouble];
  const otherwise = kind === "demurrage" ? "late_pick_up" : "late_return";
  return keeping.find((each) => had.includes(each)) ?? otherwise;
}

const usualBearers: Record<CostCause, Bearer> = {
  delay: "carrier",
  rollover: "carrier",
  cancelled: "carrier",
  damage: "carrier",
  shortage: "carrier",
  loss: "carrier",
  hold: "carrier",
  customs_hold: "broker",
  delivery_failed: "customer",
  late_pick_up: "us",
  late_return: "us",
};

/** An inspection is nobody's fault, and what was not paid or instructed was ours to do. */
const ours: HoldNeed[] = ["inspection", "duty", "payment", "instructions"];

export function usualBearerOf(cause: CostCause, trouble: CaseTrouble | undefined): Bearer {
  const isHold = holdKinds.some((kind) => kind === cause);
  const [need] = (isHold && trouble?.hold?.missing) || [];
  if (!need) return usualBearers[cause];
  return ours.includes(need) ? "us" : holdNeeds[need].party;
}
