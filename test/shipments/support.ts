import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { hourMs } from "../../src/domain/time.ts";
import { ok, openWorld } from "../support/world.ts";

/** A day of January 2027, or of the months after. The desk opens on the 4th. */
export const jan = (day: number) => new Date(Date.UTC(2027, 0, day)).toISOString().slice(0, 10);

export const csv = (...rows: unknown[][]) => rows.map((row) => row.join(",")).join("\n");

/** An X12 315 about one container: an ETA at a port, or with `delivered` its delivery. */
export function containerStatus({ container, at, eta, port = "GBFXT*FELIXSTOWE", delivered }) {
  const compact = (day: string) => day.replaceAll("-", "");
  const body = [
    "ST*315*0001",
    `B4***${delivered ? "D" : "VD"}*${compact(at)}*0600**${container.slice(0, 4)}*${container.slice(4)}`,
    ...(eta ? [`R4*D*UN*${port}`, `DTM*139*${compact(eta)}`] : []),
  ];
  return [
    "ISA*00*          *00*          *ZZ*BLUEWATER      *ZZ*SHIPPER        *270101*0600*U*00401*000000001*0*P*>",
    `GS*QO*BLUEWATER*SHIPPER*${compact(at)}*0600*1*X*004010`,
    ...body,
    `SE*${body.length + 1}*0001`,
    "GE*1*1",
    "IEA*1*000000001",
    "",
  ].join("~\n");
}

/** A desk whose people import files, an hour apart, through the public API. */
export async function openDesk() {
  const world = await openWorld("2027-01-04T00:00:00.000Z");
  const { operator } = world;
  let containers = 1_000_000;

  function upload(route: string, name: string, content: string, fields = {}) {
    const body = new FormData();
    for (const [field, value] of Object.entries(fields)) {
      body.set(field, typeof value === "string" ? value : JSON.stringify(value));
    }
    body.set("file", new Blob([content]), name);
    return ok(operator.post(route, body));
  }

  async function followed(id: string) {
    const report = () => ok(operator.get(`imports/${id}`));
    await expect.poll(async () => (await report()).status, { interval: 10 }).not.toBe("running");
    return report();
  }

  async function importing(name: string, content: string, fields = {}) {
    world.clock.advance(hourMs / 30);
    const report = await followed((await upload("imports", name, content, fields)).id);
    expect([report.status, report.reason, report.rejected]).toEqual(["done", null, []]);
    return report;
  }

  const read = (reference: string) => ok(operator.get(`shipments/${reference}`));

  /** The units at risk on the shipment's case, or null where none needs a decision. */
  async function atRisk(reference: string) {
    const { items } = await ok(operator.get(`cases?shipment=${reference}&status=detected`));
    expect(items.length).toBeLessThan(2);
    return items[0]?.risk.units ?? null;
  }

  /** Approves, orders and confirms so many units by air. */
  async function fly(reference: string, unitsProtected: number, eta: string) {
    const { openCaseId } = await read(reference);
    const option = await world.quote(openCaseId, "manual", { unitsProtected, eta });
    const { booking } = await ok(
      world.decide(await world.propose(openCaseId, option.id), "approve"),
    );
    await ok(operator.post(`bookings/${booking.id}/take`, {}));
    const answer = { answer: "confirmed", bookingReference: `AWB-${booking.id}` };
    await ok(operator.post(`bookings/${booking.id}/answer`, answer));
    return booking.id;
  }

  async function accept(reference: string) {
    const { id, version } = await world.readCase((await read(reference)).openCaseId);
    await ok(operator.post(`cases/${id}/acceptance`, { expectedVersion: version }));
  }

  return {
    ...world,
    ...{ upload, followed, importing, read, atRisk, fly, accept },
    fresh: () => `S-${randomUUID().slice(0, 8).toUpperCase()}`,
    freshContainer: () => `TSTU${++containers}`,
    post: (body) => ok(operator.post("shipments", body)),
    report: (reference: string, news) => ok(operator.post(`shipments/${reference}/reports`, news)),
    correct: (reference: string, body) =>
      operator.post(`shipments/${reference}/corrections`, {
        reason: "The customer rang.",
        ...body,
      }),
    undo: (id: string) => ok(operator.post(`imports/${id}/undo`, { reason: "The wrong file." })),
  };
}
