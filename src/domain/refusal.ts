/** Why a request is not carried out. `code` is stable for programs; `message` is for people. */
export interface Refusal {
  kind: "invalid" | "forbidden" | "not_found" | "conflict" | "too_large";
  code: string;
  message: string;
  /** The field at fault, where there is one. */
  field?: string;
}

function refusalOf(kind: Refusal["kind"]) {
  return (code: string, message: string, field?: string): Refusal => ({
    kind,
    code,
    message,
    ...(field === undefined ? {} : { field }),
  });
}

/** The request makes no sense, whatever the state. */
export const invalid = refusalOf("invalid");
/** This person may not, though another might. */
export const forbidden = refusalOf("forbidden");
export const notFound = refusalOf("not_found");
/** The request clashes with how things stand now. */
export const conflict = refusalOf("conflict");
export const tooLarge = refusalOf("too_large");

/** Carries a refusal out of a use case, rolling its transaction back. Rules return theirs. */
export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(refusal.message);
    this.name = "Refused";
    this.refusal = refusal;
  }
}

export function refuseIf(refusal: Refusal | null): void {
  if (refusal) throw new Refused(refusal);
}

export function found<T>(value: T | null | undefined, what: string, id: string): T {
  if (value !== null && value !== undefined) return value;
  throw new Refused(notFound(`${what}_not_found`, `There is no ${what} ${id}.`));
}
