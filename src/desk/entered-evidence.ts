import { type Evidence, quotedEvidence, statedEvidence } from "../domain/case/evidence.ts";
import type { Source } from "../domain/case/shipment.ts";
import type { Edit } from "../domain/facts/revise.ts";
import type { Facts } from "../domain/facts/statement.ts";
import { withoutBlanks } from "../domain/lists.ts";
import { type Actor, isPerson } from "../domain/roles.ts";
import { untrusted } from "../domain/text.ts";

/** Evidence of what an actor entered in a form, in a sentence that the product wrote. */
export function enteredBy(actor: Actor, statement: string): Evidence {
  return statedEvidence(isPerson(actor) ? "operator" : "carrier_data", actor.name, statement);
}

export function sourceOf(actor: Actor): Source {
  return { kind: isPerson(actor) ? "person" : "integration", id: actor.id, name: actor.name };
}

/** The edit by which this actor states these facts. */
export function editBy(actor: Actor, facts: Facts | null, reason?: string): Edit {
  const stated = facts ? [withoutBlanks({ source: sourceOf(actor), reason, ...facts })] : [];
  return { stated, retracted: [] };
}

/** Free text as evidence. It is trusted from a signed-in person, and untrusted from a program. */
export function commentBy(actor: Actor, text: string | null | undefined): Evidence[] {
  if (!text) return [];
  return [isPerson(actor) ? enteredBy(actor, text) : quotedEvidence(actor.name, untrusted(text))];
}
