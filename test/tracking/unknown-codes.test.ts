import { afterAll, expect, test } from "vitest";
import { iftsta } from "../support/tracking-messages.ts";
import { ok } from "../support/world.ts";
import { openTrackingWorld } from "./support.ts";

const world = await openTrackingWorld();
afterAll(world.close);

function send(reference, status, { sender = "BLUEWATER", at = "202703020900" } = {}) {
  const message = iftsta([`CNI+1+${reference}`, `STS+1+${status}`, `DTM+334:${at}:203`]);
  return world.send("iftsta", message.replace("BLUEWATER", sender));
}

const listed = async (code) =>
  (await ok(world.operator.get("tracking/codes"))).items.filter((it) => it.code === code);

function explain(code, meaning, { kind = "status", who = world.operator } = {}) {
  return who.post("tracking/codes", { source: "BLUEWATER", format: "iftsta", kind, code, meaning });
}

const kindsOn = async (reference) =>
  (await world.read(reference)).exceptions.map(({ kind }) => kind);
const addShipment = async () => (await world.addShipment()).reference;

test("a meaning holds for one feed's stored and later events, and can be taken back", async () => {
  const [stored, later, theirs] = [await addShipment(), await addShipment(), await addShipment()];
  await send(stored, "Z1");
  await send(stored, "Z1");
  await send(stored, "Z1", { at: "202703030900" });
  await send(theirs, "Z1", { sender: "REDWATER" });
  expect(await listed("Z1")).toMatchObject([
    { source: "BLUEWATER", events: 2, meaning: null },
    { source: "REDWATER", events: 1, meaning: null },
  ]);

  await ok(explain("Z1", "customs_hold"));
  expect(await send(later, "Z1")).toMatchObject({ casesOpened: 1 });
  expect((await world.read(stored)).openCaseId).toEqual(expect.any(String));
  expect([await kindsOn(stored), await kindsOn(theirs)]).toEqual([["customs_hold"], []]);

  await ok(explain("Z1", null));
  expect([await kindsOn(stored), await kindsOn(later)]).toEqual([[], []]);
  expect((await world.tracking(stored)).events).toMatchObject([
    { milestone: "unknown" },
    { milestone: "unknown" },
  ]);
});

test("an event that waits in the inbox has its meaning when its shipment comes", async () => {
  const reference = world.fresh("S");
  await send(reference, "31+Z2");
  await ok(explain("Z2", "damage", { kind: "reason" }));
  await world.addShipment({ reference });
  expect(await kindsOn(reference)).toEqual(["damage"]);
});

test("a code can date the arrival, and a wrong delivery can be undone", async () => {
  const reference = await addShipment();
  await send(reference, "Z3", { at: "202704200900" });
  await ok(explain("Z3", "eta"));
  expect(await world.read(reference)).toMatchObject({
    eta: expect.stringMatching(/^2027-04-20/),
    openCaseId: expect.any(String),
  });

  await send(reference, "Z4");
  await ok(explain("Z4", "delivered"));
  expect((await world.read(reference)).openCaseId).toBeNull();
  await ok(explain("Z4", "routine"));
  expect((await world.read(reference)).openCaseId).toEqual(expect.any(String));
});

test("only an unknown code that has come can be given a meaning", async () => {
  await send(await addShipment(), "20");
  expect([(await explain("20", "routine")).status, await listed("20")]).toEqual([404, []]);
});
