import { isSame } from "../canonical.ts";
import { counted } from "../text.ts";
import type { Instant } from "../time.ts";
import { type Case, needsCase, openCase, reviewCase } from "./case.ts";
import { isFlagged, stating } from "./evidence.ts";
import { type Change, caseIdOf, openCaseOf, type ShipmentFile } from "./file.ts";

// What follows for a shipment's cases once a transaction's other changes are applied. It is worked
// out once, from the cases as stored, which is why a version goes up by one at most.

export function opensCase(file: ShipmentFile, now: Instant): boolean {
  return !openCaseOf(file) && needsCase({ ...file, now });
}

export function opening(
  file: ShipmentFile,
  number: number,
  causes: Change[],
  now: Instant,
): Change {
  const opened = openCase(number, { ...file, now });
  const flaggedTexts = flaggedIn(causes, opened, true);
  return {
    type: "case.opened",
    case: { ...opened, flaggedTexts },
    // So that the case's own stream holds all that it rests on.
    shipment: file.shipment,
    evidence: [summaryOf(opened)],
  };
}

export function caseUpdates(file: ShipmentFile, causes: Change[], now: Instant): Change[] {
  return file.cases.flatMap((stored): Change[] => {
    const flaggedTexts =
      stored.flaggedTexts + flaggedIn(causes, stored, stored.status !== "closed");
    const reviewed = { ...reviewCase(stored, { ...file, now }), flaggedTexts };
    if (isSame(reviewed, stored)) return [];

    const evidence = reviewed.version > stored.version ? [summaryOf(reviewed)] : [];
    return [{ type: "case.updated", case: reviewed, evidence }];
  });
}

function flaggedIn(causes: Change[], { id }: Case, isTheOpenCase: boolean): number {
  function isOnCase(cause: Change): boolean {
    const caseId = caseIdOf(cause);
    return caseId === undefined ? isTheOpenCase : caseId === id;
  }
  const evidence = causes.filter(isOnCase).flatMap((cause) => cause.evidence ?? []);
  return evidence.filter(isFlagged).length;
}

function summaryOf({ version, status, closedBecause, risk }: Case) {
  const state = closedBecause
    ? `closed, ${closedBecause.replaceAll("_", " ")}`
    : `${status}, with ${counted(risk.units, "unit")} at risk`;
  return stating("system", "detection", `Version ${version}: ${state}.`);
}
