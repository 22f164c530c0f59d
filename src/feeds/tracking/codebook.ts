import type { Identifier } from "../../domain/case/shipment.ts";
import type { CodeList } from "./meaning.ts";
import type { Meaning, PartnerCodes } from "./options.ts";
import { quoted, type Warn } from "./warnings.ts";

export type ReferenceType = Identifier["type"] | "ignored";

/** What a format's codes mean when no partner says otherwise. */
export interface StandardCodes {
  statuses: CodeList;
  reasons?: CodeList;
  references?: CodeList<ReferenceType>;
}

/** Looks a code up in one sender's own list, and then in the format's. */
export class Codebook {
  readonly unknownReasons = new Set<string>();
  readonly #standard: StandardCodes;
  readonly #own: PartnerCodes;
  readonly #sender: string;
  readonly #warn: Warn;

  constructor(standard: StandardCodes, own: PartnerCodes, sender: string, warn: Warn) {
    this.#standard = standard;
    this.#own = own;
    this.#sender = sender;
    this.#warn = warn;
  }

  /** An unknown code gives null and a warning. `standard` replaces the format's usual list. */
  status(code: string, standard = this.#standard.statuses): Meaning | null {
    const meaning = ownEntry(this.#own.statuses, code) ?? standard.get(code.toUpperCase());
    if (code === "") this.#warn(`A status from ${quoted(this.#sender)} has no code.`);
    else if (!meaning) this.#warnOfUnknown("Status", code);
    return meaning ?? null;
  }

  /** Gives the meanings of the known codes, and warns of each of the rest. */
  reasons(codes: (string | null)[], standard = this.#standard.reasons): Meaning[] {
    return codes.flatMap((code) => {
      if (!code) return [];
      const meaning = ownEntry(this.#own.reasons, code) ?? standard?.get(code.toUpperCase());
      if (meaning) return meaning;
      this.unknownReasons.add(code);
      this.#warnOfUnknown("Reason", code);
      return [];
    });
  }

  reference(qualifier: string, value: string): Identifier[] {
    const type =
      ownEntry(this.#own.references, qualifier) ??
      this.#standard.references?.get(qualifier.toUpperCase()) ??
      "other";
    return type === "ignored" ? [] : identifiers(type, value);
  }

  #warnOfUnknown(what: string, code: string): void {
    this.#warn(
      `${what} ${quoted(code)} from ${quoted(this.#sender)} is unknown, ` +
        "unless it is given a meaning in the Inbox, under Codes.",
    );
  }
}

/** The key comes from outside, so "constructor" must not find anything. */
export function ownEntry<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function identifiers(
  type: Identifier["type"],
  ...values: (string | null | undefined)[]
): Identifier[] {
  return values.flatMap((value) => (value ? [{ type, value }] : []));
}
