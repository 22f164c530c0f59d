import { visible } from "../packet/markdown.ts";

/** Something wrong. `code` is stable for programs; `message` is for people. */
export interface Finding {
  code: string;
  message: string;
}

export interface Check {
  /** What holds if there are no findings. */
  claim: string;
  findings: Finding[];
}

export interface Report {
  verdict: "satisfied" | "not_satisfied";
  checks: Check[];
  /** Notes are worth knowing, but are not faults. */
  notes: string[];
}

/** Findings are capped, so that memory holds out when every entry is wrong. */
const findingsMax = 50;
const messageLengthMax = 600;

/** A message may quote a forger, so nothing in it can move a terminal's cursor. */
export function printable(text: string): string {
  const line = visible(text.replace(/\s+/g, " "));
  return line.length > messageLengthMax ? `${line.slice(0, messageLengthMax)}…` : line;
}

export type Find = (code: string, message: string) => void;

export class Findings {
  readonly #kept: Finding[] = [];
  #leftOut = 0;

  readonly add: Find = (code, message) => {
    if (this.#kept.length === findingsMax) this.#leftOut += 1;
    else this.#kept.push({ code, message: printable(message) });
  };

  against(claim: string): Check {
    const more = { code: "more_findings", message: `And ${this.#leftOut} more.` };
    return { claim, findings: this.#leftOut > 0 ? [...this.#kept, more] : this.#kept };
  }
}

export function reportOn(checks: Check[], notes: string[]): Report {
  const isSatisfied = checks.every(({ findings }) => findings.length === 0);
  const verdict = isSatisfied ? "satisfied" : "not_satisfied";
  return { verdict, checks, notes: notes.map(printable) };
}
