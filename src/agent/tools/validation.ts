import { choiceRefusal } from "../../desk/agent/present.ts";
import { readShipmentContext } from "../../desk/context.ts";
import { actionFor } from "../../desk/decisions/propose.ts";
import type { Services } from "../../desk/services.ts";
import { currentSituation } from "../../desk/situation.ts";
import type { Run } from "../../domain/agent/run.ts";
import { digestOf, idempotencyKeyOf } from "../../domain/decision/action.ts";
import { authorityFor } from "../../domain/decision/policy.ts";
import { totalSpendMinor, validate } from "../../domain/decision/validator.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import type { Report } from "./report.ts";

/** A dry run. No card goes up before `execute_recovery` has passed every check. */
export async function validateProposal(
  services: Services,
  run: Run,
  optionId: string,
): Promise<Report> {
  const open = await readShipmentContext(services, { kind: "case", id: run.caseId });
  const situation = await currentSituation(open, run.caseId);
  const cards = await proposalsOn(services.db, [run.caseId]);
  const { action } = actionFor(optionId, situation);
  refuseIf(validate(action, situation) ?? choiceRefusal(action, situation, cards));

  const { cost, units, quoteExpiresAt, caseVersion, policyVersion } = action;
  return {
    facts: {
      status: "ready_for_human_approval",
      optionId,
      digest: digestOf(action),
      idempotencyKey: idempotencyKeyOf(action),
      cost,
      units,
      quoteExpiresAt,
      caseVersion,
      policyVersion,
      ...authorityFor(totalSpendMinor(action, situation), situation.policy),
    },
  };
}
