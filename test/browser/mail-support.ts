import type { Page } from "playwright-core";
import { ok } from "../support/world.ts";

export const day = (days: number) =>
  new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export const region = (page: Page, name: string | RegExp) =>
  page.getByRole("region", { name, exact: true });

export const replyFrom = (page: Page, name: string) =>
  page.getByRole("article", { name: `Reply from ${name}` });

/** 240 units that will be ten days late. Returns the id of their case. */
export async function addLateShipment(admin, fields = {}): Promise<string> {
  const lines = [{ units: 240, promisedBy: day(10), item: "Pumps", customer: "Example Foods" }];
  const places = { origin: "Shanghai", destination: "Rotterdam" };
  const body = { reference: "S-1", ...places, eta: day(20), lines, ...fields };
  return (await ok(admin.post("shipments", body))).openCaseId;
}
