import { quoting } from "../../domain/case/evidence.ts";
import { assessOption } from "../../domain/decision/assessment.ts";
import { optionFrom, type Quote } from "../../domain/decision/option.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { formatMoney } from "../../domain/money.ts";
import { conflict, invalid, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { counted, untrusted } from "../../domain/text.ts";
import { commit } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { withFile } from "../open-file.ts";
import { currentSituation } from "../situation.ts";
import { enteredBy } from "../testimony.ts";

/** Every card keeps a copy of the alternatives, so their number is bounded. */
const optionsMax = 200;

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

    const { policy, now, options } = situation;
    const entry = { caseId, position: options.length, policy, now, workspaceZone: desk.timeZone };
    const option = optionFrom(quote, entry);
    const terms = `${counted(option.unitsProtected, "unit")} by ${option.eta?.iso} for ${formatMoney(option.cost)}`;
    const evidence = [
      enteredBy(actor, `${option.id} was quoted: ${terms}.`),
      ...(quote.carrierText ? [quoting(option.provider, untrusted(quote.carrierText))] : []),
    ];

    await commit(locked, actor.id, [{ type: "option.added", option, evidence }]);
    return assessOption(option, { ...situation, options: [...options, option] });
  });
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
