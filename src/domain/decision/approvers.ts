import { type Actor, may } from "../roles.ts";
import { isSecondPerson } from "../second-person.ts";
import type { Proposal } from "./proposal.ts";

export interface Approvers {
  needsManager: boolean;
  /** The proposer as the card has them, where a second person is needed. */
  proposer: Actor | null;
}

type Card = Pick<Proposal, "grounds" | "proposed">;

export function approversOf({ grounds, proposed }: Card) {
  return {
    needsManager: grounds?.needsManager ?? true,
    proposer: grounds?.needsSecondPerson ? proposed.by : null,
  } satisfies Approvers;
}

export function mayApprove(person: Actor, { needsManager, proposer }: Approvers): boolean {
  if (!may(person.role, needsManager ? "manage" : "decide")) return false;
  return proposer === null || isSecondPerson(proposer, person);
}

/** Those of these people who may approve all of these cards. */
export function approversAmong<Person extends Actor>(people: Person[], cards: Card[]): Person[] {
  return people.filter((person) => cards.every((card) => mayApprove(person, approversOf(card))));
}

/** Whether cards that nobody may approve would find an approver, were they this person's. */
export function mayTakeOver(person: Actor, cards: Card[], people: Actor[]): boolean {
  if (!may(person.role, "decide") || approversAmong(people, cards).length > 0) return false;
  const asTheirs = cards.map((card) => ({ ...card, proposed: { ...card.proposed, by: person } }));
  return approversAmong(people, asTheirs).length > 0;
}
