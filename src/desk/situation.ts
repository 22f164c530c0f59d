import { type Booking, recoveriesBy } from "../domain/booking/booking.ts";
import { type Case, reviewCase } from "../domain/case/case.ts";
import type { ReliedOn } from "../domain/case/file.ts";
import { commitmentsOf, type Situation } from "../domain/decision/situation.ts";
import { rulesVersion } from "../domain/decision/version.ts";
import { found } from "../domain/refusal.ts";
import { monthOf } from "../domain/time.ts";
import { spendInMonth } from "../store/desk/bookings.ts";
import type { Moment, OpenFile } from "./open-file.ts";

/** What a change to a case starts from, since `commit` does the reviewing. */
export function storedCaseIn({ file }: OpenFile, id: string): Case {
  const stored = file.cases.find((each) => each.id === id);
  return found(stored, "case", id);
}

/** The case as of now: a promise may have passed since it was last written. */
export function caseIn(open: OpenFile, id: string): Case {
  return reviewCase(storedCaseIn(open, id), { ...open.file, now: open.now });
}

/** Only a budget needs this figure, and without one it is not worth the query. */
export async function monthSpendAt({ desk, db, policy, now }: Moment): Promise<number> {
  if (policy.monthlyBudgetMinor === null) return 0;
  return spendInMonth(db, monthOf(now, desk.timeZone));
}

export function situationOf(open: OpenFile, caseId: string, monthSpendMinor: number): Situation {
  const { desk, file, policy, now } = open;
  return {
    now,
    policy,
    shipment: file.shipment,
    case: caseIn(open, caseId),
    options: file.options.filter((option) => option.caseId === caseId),
    commitments: commitmentsOf(file.bookings, monthSpendMinor),
    connectors: desk.connectors.map(({ profile }) => profile),
  };
}

export async function currentSituation(open: OpenFile, caseId: string): Promise<Situation> {
  return situationOf(open, caseId, await monthSpendAt(open));
}

/** For judging a booking that exists. Its money is already held, so the budget has had its say. */
export function situationWithout(booking: Booking, open: OpenFile): Situation {
  const others = open.file.bookings.filter(({ id }) => id !== booking.id);
  return { ...situationOf(open, booking.caseId, 0), commitments: commitmentsOf(others, 0) };
}

export function reliedOn(situation: Situation, { file }: OpenFile): ReliedOn {
  const { commitments, connectors } = situation;
  const recoveries = recoveriesBy(file.bookings);
  return { rules: rulesVersion, case: situation.case, commitments, connectors, recoveries };
}
