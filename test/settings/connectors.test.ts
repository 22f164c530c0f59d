import { expect, test } from "vitest";
import { advanceBooking } from "../../src/desk/bookings/advance.ts";
import { decide } from "../../src/desk/decisions/decide.ts";
import { fates } from "../support/carrier.ts";
import { ok } from "../support/world.ts";
import { carrier, patiently, shareDesk } from "./shared-desk.ts";

const { desk, another, statusOf, refusalOf, connect, whileSendingIsPaused } = await shareDesk();
const { admin, user, change, entry } = desk;

test("a connector promises nothing unless told to, takes an order at once, and shows how that went", async () => {
  const tms = await connect("Our TMS");
  const { connectors } = await ok(admin.get("workspace"));
  expect(connectors.at(-1).declares).toMatchObject({
    lookup: false,
    deduplicatesForSeconds: 0,
    settlesWithinSeconds: null,
    timeoutMs: 10_000,
  });
  expect(await desk.test("connectors", "Our TMS")).toMatchObject([{ status: "ok" }]);
  expect(tms.requests).toEqual([]);

  const card = await desk.cardFor("Our TMS");
  expect((await desk.approve(card)).status).toBe("booked");
  tms.nextOrders(fates.answered(503, {}));
  expect((await desk.approve(await desk.cardFor("Our TMS"))).status).toBe("unknown");
  expect(await entry("connectors", "Our TMS")).toMatchObject({
    standing: "failing",
    outcomes: [
      {
        part: "Orders",
        succeededAt: expect.any(String),
        failure: "The reply was neither a yes nor a no.",
      },
      { part: "Test", isFailing: false },
    ],
  });
});

test("a connector at a new address needs its secret again, and voids its own cards after saying so", async () => {
  const { given, ...tms } = await connect("moving", { lookup: true, settlesWithinSeconds: 600 });
  await connect("staying");
  const [moved, untouched] = [await desk.cardFor("moving"), await desk.cardFor("staying")];
  const lost = await desk.cardFor("moving");
  tms.nextOrders(fates.requestLost());
  expect((await desk.approve(lost)).status).toBe("unknown");

  const hastier = await change("connectors", "moving", "http", {
    ...given,
    token: "",
    settlesWithinSeconds: 1,
  });
  expect((await ok(desk.preview(hastier))).consequences[1]).toMatchObject({
    statement: expect.stringContaining("not booked sooner"),
    items: [{ caseId: lost.caseId }],
  });

  const next = await carrier();
  expect(
    await refusalOf("connectors", "moving", "http", { ...given, url: next.url, token: "" }),
  ).toMatchObject({
    field: "token",
    detail: expect.stringContaining("the address has changed"),
  });

  const body = {
    ...(await change("connectors", "moving", "http", { ...given, url: next.url })),
    isSameAccount: true,
  };
  const { consequences, confirmation } = await ok(desk.preview(body));
  expect(consequences).toMatchObject([
    { statement: expect.stringContaining("voided"), items: [{ caseId: moved.caseId }] },
    {
      statement: expect.stringContaining("no longer be asked"),
      items: [{ caseId: lost.caseId }],
    },
  ]);
  const late = await desk.cardFor("moving");
  expect((await desk.trySaving({ ...body, confirmed: confirmation })).body.code).toBe(
    "consequences_unconfirmed",
  );

  await desk.confirm(body);
  const statuses = [moved, late, untouched].map(({ id }) => statusOf(`proposals/${id}`));
  expect(await Promise.all(statuses)).toEqual([
    "superseded",
    "superseded",
    "ready_for_human_approval",
  ]);
  const awaiting = async () =>
    (await ok(admin.get("cases?stage=awaiting_approval"))).items.map(({ id }) => id);
  await expect.poll(awaiting, patiently).toEqual([untouched.caseId]);
  expect(next.requests).toEqual([]);
  expect((await desk.trySaving(body)).body.code).toBe("settings_changed");
});

test("a connector keeps its cards for a new key to the same account, and not for another account", async () => {
  const { given } = await connect("rekeyed");
  const card = await desk.cardFor("rekeyed");
  const rekey = (token) => change("connectors", "rekeyed", "http", { ...given, token });

  expect((await desk.trySaving(await rekey("hush-token-2"))).body.code).toBe("account_unclear");
  await ok(desk.trySaving({ ...(await rekey("hush-token-2")), isSameAccount: true }));
  expect(await statusOf(`proposals/${card.id}`)).toBe("ready_for_human_approval");
  await desk.confirm({ ...(await rekey("hush-token-3")), isSameAccount: false });
  expect(await statusOf(`proposals/${card.id}`)).toBe("superseded");
});

test("a connector cannot be changed while an order is on the wire", async () => {
  const tms = await connect("busy");
  const [card, removal] = [await desk.cardFor("busy"), await change("connectors", "busy")];
  const refusals = [];
  tms.nextOrders(async (handle) => {
    refusals.push((await desk.trySaving(removal)).body.code);
    return handle();
  });
  expect((await desk.approve(card)).status).toBe("booked");
  expect(refusals).toEqual(["order_being_sent"]);
});

test("a connector gets no order at its old address from a server that has not heard of the change", async () => {
  const { given, ...old } = await connect("stale");
  const [first, second] = [await another(), await another()];
  const [approved, waiting] = [await desk.cardFor("stale"), await desk.cardFor("stale")];
  const next = await carrier();

  await whileSendingIsPaused(async () => {
    const booking = await decide(first.services, user, approved.id, {
      decision: "approve",
      digest: approved.digest,
    });
    await desk.confirm({
      ...(await change("connectors", "stale", "http", { ...given, url: next.url })),
      isSameAccount: true,
    });
    await advanceBooking(first.services, booking.id);
    expect(
      first.services.connectors.find(({ profile }) => profile.name === "stale").profile.endpoint,
    ).toBe(next.url);
    await expect.poll(() => statusOf(`bookings/${booking.id}`), patiently).toBe("refused");
  });
  await expect(
    decide(second.services, user, waiting.id, { decision: "approve", digest: waiting.digest }),
  ).rejects.toThrow("The connector has changed");
  expect([...old.requests, ...next.requests]).toEqual([]);
});
