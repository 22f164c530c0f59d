import type { ConnectorProfile } from "../booking/capabilities.ts";
import { splitUnits } from "../case/risk.ts";
import { orderMessage } from "../mail/wording.ts";
import type { BookAction } from "./action.ts";
import type { Option } from "./option.ts";
import type { Situation } from "./situation.ts";

/** The action that buying this option would be, as things stand. */
export function bookAction(
  option: Option,
  connector: ConnectorProfile,
  situation: Situation,
): BookAction {
  const { shipment, policy } = situation;
  const protects = splitUnits(situation.case.risk.exposures, option.unitsProtected).first;
  const action: BookAction = {
    kind: "book",
    caseId: option.caseId,
    optionId: option.id,
    provider: option.provider,
    connector,
    shipmentReference: shipment.reference,
    origin: shipment.origin ?? null,
    destination: shipment.destination ?? null,
    mode: option.mode,
    units: option.unitsProtected,
    protects: protects.map(({ promisedBy, units }) => ({ promisedBy: promisedBy.iso, units })),
    eta: option.eta?.iso ?? null,
    cost: option.cost,
    quoteId: option.quoteId,
    quoteVersion: option.quoteVersion,
    quoteExpiresAt: option.expiresAt,
    ...(option.cargo && { cargo: option.cargo }),
    ...(option.handle && { handle: option.handle }),
    policyVersion: policy.version,
    caseVersion: situation.case.version,
  };
  const { nextReference } = situation.commitments;
  const message = nextReference && orderMessage(action, option, nextReference);
  return message ? { ...action, message } : action;
}
