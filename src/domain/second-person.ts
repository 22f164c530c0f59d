import type { AccessIssuer, Actor } from "./roles.ts";

type Account = Pick<Actor, "id" | "accessIssuers">;

/** Everybody who could be signed in as this person: they themselves, and who issued their access. */
export function possibleHolders({ id, accessIssuers = [] }: Account): string[] {
  return [id, ...accessIssuers.map((issuer) => issuer.id)];
}

/** Lists who else could be behind a user's account, given when and how it was opened. */
export type Issuers = (userId: string, how: AccessIssuer["how"]) => AccessIssuer[];

export function linkIssuers(seenBy: string[]): Issuers {
  return (userId, how) => seenBy.filter((id) => id !== userId).map((id) => ({ id, how }));
}

/** An admin can choose a provider that vouches for anybody, so that is like seeing every link. */
export function providerIssuers(setUpBy: string[]): Issuers {
  return (userId, how) =>
    linkIssuers(setUpBy)(userId, how === "first_team" ? "first_sign_in" : how);
}

/**
 * Choosing the provider of a first team does not count here. That day an admin can already invite
 * two who count as two, so it would stop nobody, and leave a team of two unable to approve.
 */
function hasIssued(issuer: Account, { accessIssuers = [] }: Account): boolean {
  return accessIssuers.some(({ id, how }) => id === issuer.id && how !== "first_sign_in");
}

export interface AccessTie {
  /** The packet prints this too, so rewording it after a release makes a new bundle format. */
  statement: string;
  /** Whether the two still count as two people. */
  countsAsTwo: boolean;
}

/** Says how one person could be behind both accounts, or null if nobody could. */
export function accessTie(proposer: Account, approver: Account): AccessTie | null {
  if (proposer.id === approver.id) return null;
  if (hasIssued(proposer, approver)) {
    const statement = "The proposer set up the approver's sign-in, and so could sign in as them.";
    return { statement, countsAsTwo: false };
  }
  if (hasIssued(approver, proposer)) {
    const statement = "The approver set up the proposer's sign-in, and so could sign in as them.";
    return { statement, countsAsTwo: false };
  }

  const ofBoth = [proposer, approver]
    .flatMap(({ accessIssuers = [] }) => accessIssuers)
    .filter(({ id }) => [proposer, approver].every((each) => possibleHolders(each).includes(id)));
  if (ofBoth.length === 0) return null;

  if (ofBoth.some(({ how }) => how === "reset")) {
    return {
      statement: "One admin reset a password, and could sign in as both proposer and approver.",
      countsAsTwo: false,
    };
  }
  if (ofBoth.every(({ how }) => how === "first_sign_in")) {
    const isOneOfThem = ofBoth.some(({ id }) => id === proposer.id || id === approver.id);
    const statement = isOneOfThem
      ? "One of the two set up the company sign-in that the other joined through."
      : "One admin set up the company sign-in that both joined through.";
    return { statement, countsAsTwo: true };
  }
  // A new team has nobody yet who could vouch for its people. Later newcomers do need somebody.
  return {
    statement: "One admin invited both the proposer and the approver.",
    countsAsTwo: ofBoth.some(({ how }) => how === "first_team" || how === "first_sign_in"),
  };
}

/** Says whether an approval by this person would be a second person's. */
export function isSecondPerson(proposer: Account, approver: Account): boolean {
  if (proposer.id === approver.id) return false;
  return accessTie(proposer, approver)?.countsAsTwo ?? true;
}
