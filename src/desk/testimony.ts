import { type Evidence, quoting, stating } from "../domain/case/evidence.ts";
import { type Actor, isPerson } from "../domain/roles.ts";
import { untrusted } from "../domain/text.ts";

/** A fact that this actor entered in coded fields, put into our own words. */
export function enteredBy(actor: Actor, statement: string): Evidence {
  return stating(isPerson(actor) ? "operator" : "carrier_data", actor.name, statement);
}

/** Free text. A signed-in person speaks for the desk; whatever a program relays is untrusted. */
export function saidBy(actor: Actor, text: string | null | undefined): Evidence[] {
  if (!text) return [];
  return [isPerson(actor) ? enteredBy(actor, text) : quoting(actor.name, untrusted(text))];
}
