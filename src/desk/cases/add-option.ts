import type { Connector } from "../../domain/booking/connector.ts";
import { quoting } from "../../domain/case/evidence.ts";
import { assessOption } from "../../domain/decision/assessment.ts";
import { nameParts } from "../../domain/decision/cargo.ts";
import { optionFrom, optionsMax, type Quote, termsOf } from "../../domain/decision/option.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { conflict, invalid, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { counted, untrusted } from "../../domain/text.ts";
import { commit } from "../commit.ts";
import { connectorNamed, type Desk } from "../desk.ts";
import { withFile } from "../open-file.ts";
import { cargoFor, cargoOn, missingFor } from "../quotes/cargo.ts";
import { currentSituation } from "../situation.ts";
import { enteredBy } from "../testimony.ts";

export async function addOption(
  desk: Desk,
  actor: Actor,
  caseId: string,
  quote: Quote & { carrierText?: string },
) {
  refuseIf(permissionRefusal(actor, "contribute"));
  return withFile(desk, { kind: "case", id: caseId }, async (locked) => {
    const situation = await currentSituation(locked, caseId);
    refuseIf(quoteRefusal(quote, situation));
    const connector = connectorNamed(desk, quote.connector);
    const bound = connector ? boundFor(connector, quote, situation) : quote;

    const { policy, now, options } = situation;
    const entry = { caseId, position: options.length, policy, now, workspaceZone: desk.timeZone };
    const option = optionFrom(bound, entry);
    const evidence = [
      enteredBy(actor, `${option.id} was quoted: ${termsOf(option)}.`),
      ...(quote.carrierText ? [quoting(option.provider, untrusted(quote.carrierText))] : []),
    ];

    await commit(locked, actor.id, [{ type: "option.added", option, evidence }]);
    return assessOption(option, { ...situation, options: [...options, option] });
  });
}

/** The quote with the cargo that this connector cannot book without. */
function boundFor(connector: Connector, quote: Quote, situation: Situation): Quote {
  const cargo = cargoOn(situation.case);
  const isNeeded = connector.cargo !== undefined && connector.cargo.needs(cargo).length > 0;
  const bound = isNeeded ? { ...quote, cargo: cargoFor(connector, cargo) } : quote;
  refuseIf(connector.objectionTo?.(bound) ?? null);

  const missing = missingFor(connector, cargo);
  if (missing.length > 0) {
    const message = `${quote.connector} needs ${nameParts(missing)}. Enter the cargo details first.`;
    refuseIf(conflict("cargo_required", message));
  }
  if (isNeeded && cargo.units !== quote.unitsProtected) {
    const message = `The cargo details are for ${counted(cargo.units, "unit")}. Change them, or quote for that many.`;
    refuseIf(invalid("units_differ_from_cargo", message, "unitsProtected"));
  }
  return bound;
}

function quoteRefusal(quote: Quote, situation: Situation): Refusal | null {
  if (situation.case.status === "closed") return conflict("case_closed", "The case is closed.");
  if (situation.options.length >= optionsMax) {
    return conflict("too_many_options", `A case holds ${optionsMax} options at most.`);
  }
  const names = situation.connectors.map(({ name }) => name);
  if (names.includes(quote.connector)) return null;
  const message = `There is no connector named "${quote.connector}". Use one of: ${names.join(", ")}.`;
  return invalid("unknown_connector", message, "connector");
}
