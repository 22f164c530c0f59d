import type { Connector } from "../../domain/booking/connector.ts";
import { isSame } from "../../domain/canonical.ts";
import type { Case } from "../../domain/case/case.ts";
import {
  type Cargo,
  type CargoPart,
  cargoParts,
  measuresOf,
  nameParts,
  narrowTo,
  partsIn,
} from "../../domain/decision/cargo.ts";
import { subjectsOf } from "../../domain/decision/cargo-memory.ts";
import { conflict, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { counted } from "../../domain/text.ts";
import { recallCargo, rememberCargo } from "../../store/carriers/cargo.ts";
import { commit } from "../commit.ts";
import { readShipmentContext, withShipment } from "../context.ts";
import { enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { readCargoOfUnits } from "../shipments/cargo.ts";
import { caseIn, storedCaseIn } from "../situation.ts";
import { allowedAmong } from "../views/allowed.ts";

export const cargoActions = ["save_cargo", "get_quotes"] as const;

export function quotingRefusal(actor: Actor, { status, risk }: Case): Refusal | null {
  const isAtRisk = status !== "closed" && risk.units > 0;
  const nothing = conflict("nothing_at_risk", "No units are at risk, so there is nothing to move.");
  return permissionRefusal(actor, "contribute") ?? (isAtRisk ? null : nothing);
}

/** The case's cargo details, which default to all the units at risk. */
export function cargoOn({ cargo, risk }: Case): Cargo {
  return cargo ?? { units: Math.max(1, risk.units) };
}

export function missingFor(connector: Connector, cargo: Cargo): CargoPart[] {
  return (connector.cargo?.needs(cargo) ?? []).filter((part) => cargo[part] === undefined);
}

/** The cargo as this connector would send it, which is what its quotes are bound to. */
export function cargoFor(connector: Connector, cargo: Cargo): Cargo | undefined {
  const sent = narrowTo(connector.cargo?.sends ?? [], cargo);
  return partsIn(sent).length > 0 ? sent : undefined;
}

/** What is remembered or worked out only fills in the form. No carrier gets it until it is saved. */
export async function viewCargo(services: CaseServices, actor: Actor, caseId: string) {
  const open = await readShipmentContext(services, { kind: "case", id: caseId });
  const current = caseIn(open, caseId);
  const cargo = cargoOn(current);
  const subjects = subjectsOf(open.record.shipment, cargo.units).map(({ subject }) => subject);
  const remembered = current.cargo ? {} : await recallCargo(services.db, subjects);
  const measures = current.cargo
    ? {}
    : measuresOf(await readCargoOfUnits(services.db, open.record.shipment, current.risk.exposures));

  const connectors = services.connectors.filter((each) => each.cargo || each.quote);
  const isAllowed = !quotingRefusal(actor, current);
  return {
    saved: current.cargo ?? null,
    suggested: { ...remembered, ...measures, ...cargo },
    connectors: connectors.map((connector) => ({
      name: connector.profile.name,
      givesQuotes: connector.quote !== undefined,
      sends: connector.cargo?.sends ?? [],
      missing: missingFor(connector, cargo),
    })),
    allowed: allowedAmong<(typeof cargoActions)[number]>({
      save_cargo: isAllowed,
      get_quotes: isAllowed && connectors.some(({ quote }) => quote),
    }),
  };
}

/** Saving keeps the case's version, and makes quotes for other details ineligible. */
export async function saveCargo(
  services: CaseServices,
  actor: Actor,
  caseId: string,
  cargo: Cargo,
) {
  refuseIf(permissionRefusal(actor, "contribute"));
  await withShipment(services, { kind: "case", id: caseId }, async (locked) => {
    refuseIf(quotingRefusal(actor, caseIn(locked, caseId)));
    const stored = storedCaseIn(locked, caseId);
    if (isSame(stored.cargo, cargo)) return;

    const changed = cargoParts.filter((part) => !isSame(stored.cargo?.[part], cargo[part]));
    const what = changed.length > 0 ? nameParts(changed) : "the cargo";
    const account = `${stored.cargo ? "Changed" : "Entered"} ${what}, for ${counted(cargo.units, "unit")}.`;
    await commit(locked, actor.id, [
      { type: "case.noted", case: { ...stored, cargo }, evidence: [enteredBy(actor, account)] },
    ]);

    const memories = subjectsOf(locked.record.shipment, cargo.units)
      .filter(({ part }) => cargo[part] !== undefined)
      .map(({ part, subject }) => ({ subject, parts: { [part]: cargo[part] } }));
    await rememberCargo(locked.db, memories);
  });
}
