import type { Actor } from "./roles.ts";

/** Everybody who could be signed in as this person: they themselves, and who issued their access. */
export function possibleHolders({ id, accessIssuers = [] }: Actor): string[] {
  return [id, ...accessIssuers.map((issuer) => issuer.id)];
}

export interface AccessTie {
  statement: string;
  /** Whether the two still count as two people. */
  countsAsTwo: boolean;
}

/** Says how one person could be behind both accounts, or null if nobody could. */
export function accessTie(proposer: Actor, approver: Actor): AccessTie | null {
  if (proposer.id === approver.id) return null;
  if (possibleHolders(approver).includes(proposer.id)) {
    return { statement: "The proposer issued the approver's access.", countsAsTwo: false };
  }
  if (possibleHolders(proposer).includes(approver.id)) {
    return { statement: "The approver issued the proposer's access.", countsAsTwo: false };
  }

  const ofBoth = [proposer, approver]
    .flatMap(({ accessIssuers = [] }) => accessIssuers)
    .filter(({ id }) => [proposer, approver].every((each) => possibleHolders(each).includes(id)));
  if (ofBoth.length === 0) return null;

  if (ofBoth.some(({ how }) => how === "reset")) {
    return {
      statement: "One admin issued the access of both the proposer and the approver, by a reset.",
      countsAsTwo: false,
    };
  }
  // A new team has nobody yet who could vouch for its people. Later newcomers do need somebody.
  return {
    statement: "One admin invited both the proposer and the approver.",
    countsAsTwo: ofBoth.some(({ how }) => how === "first_team"),
  };
}

/** Says whether an approval by this person would be a second person's. */
export function isSecondPerson(proposer: Actor, approver: Actor): boolean {
  if (proposer.id === approver.id) return false;
  return accessTie(proposer, approver)?.countsAsTwo ?? true;
}
