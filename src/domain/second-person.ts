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

/** How one person could be behind both accounts. Null if nobody could. */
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

  // Every new team starts with one admin who invites the rest. A reset takes over a known name.
  if (ofBoth.every(({ how }) => how === "invitation")) {
    return {
      statement: "One admin invited both the proposer and the approver.",
      countsAsTwo: true,
    };
  }
  return {
    statement: "One admin issued the access of both the proposer and the approver, by a reset.",
    countsAsTwo: false,
  };
}
