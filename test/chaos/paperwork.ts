import { dayMs } from "../../src/domain/time.ts";

/** Sends a request that must succeed, and returns the body of its answer. */
export type Send = <Body>(route: string, body?: object) => Promise<Body>;

export interface Card {
  id: string;
  digest: string;
  optionId: string;
}

export const terms = { units: 240, cost: { amount: "4200.00", currency: "USD" } };

const day = (days: number) => new Date(Date.now() + days * dayMs).toISOString().slice(0, 10);

/** A shipment promised in ten days and expected in twenty. Returns the id of its case. */
export async function openCase(send: Send, reference: string): Promise<string> {
  const lines = [{ units: terms.units, promisedBy: day(10) }];
  const shipment = { reference, destination: "Rotterdam", eta: day(20), lines };
  return (await send<{ openCaseId: string }>("POST shipments", shipment)).openCaseId;
}

/** A new quote that would recover every unit, ready for approval. */
export async function drawUpCard(send: Send, caseId: string, connector: string): Promise<Card> {
  const { id: optionId } = await send<{ id: string }>(`POST cases/${caseId}/options`, {
    connector,
    mode: "air",
    eta: day(5),
    expiresAt: day(2),
    unitsProtected: terms.units,
    cost: terms.cost,
  });
  const { version } = await send<{ version: number }>(`GET cases/${caseId}`);
  const proposal = { optionId, expectedVersion: version, reason: "The customer asked for it." };
  const { id, digest } = await send<Card>(`POST cases/${caseId}/proposals`, proposal);
  return { id, digest, optionId };
}
