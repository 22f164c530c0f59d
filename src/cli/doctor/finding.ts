import { Duration } from "luxon";
import { isExpected } from "../errors.ts";

export interface Finding {
  /** Stable, such as `store` or `connector:tms`. */
  check: string;
  /** A problem stops some part from working. A warning does not. */
  status: "ok" | "warning" | "problem" | "skipped";
  detail: string;
  /** What to do about it. Null only when it is ok. */
  remedy: string | null;
}

export function findingsOn(check: string) {
  const withRemedy =
    (status: Finding["status"]) =>
    (detail: string, remedy: string): Finding => ({ check, status, detail, remedy });
  return {
    ok: (detail: string): Finding => ({ check, status: "ok", detail, remedy: null }),
    warning: withRemedy("warning"),
    problem: withRemedy("problem"),
    skipped: withRemedy("skipped"),
  };
}

/** The words of an error that was written for people, and so holds no secret. Others are bugs. */
export function wordsOf(error: unknown): string {
  if (isExpected(error)) return error.message;
  throw error;
}

/** "3 hours": the largest whole unit. */
export function spanOf(seconds: number): string {
  const span = Duration.fromObject({ seconds: Math.round(seconds) }, { locale: "en" });
  const units = ["days", "hours", "minutes"] as const;
  const unit = units.find((each) => span.as(each) >= 1) ?? "seconds";
  return span.shiftTo(unit).mapUnits(Math.floor).toHuman();
}
