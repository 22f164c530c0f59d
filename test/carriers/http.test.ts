import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { httpConnector } from "../../src/carriers/http/connector.ts";
import { bookAction } from "../../src/domain/decision/book-action.ts";
import { now, on, shipment, situation, usd } from "../domain/story.ts";

const today = situation(shipment({ eta: on(20) }), [{}]);
const action = bookAction(today.options[0], today.connectors[0], today);
const request = { reference: "SCX1", notAfter: now, action };

const cost = { amount: "4200.00", currency: "USD" };
const confirmation = { status: "booked", bookingReference: "R-1", cost };

async function bridge(respond, settings = {}) {
  const seen = [];
  const server = createServer((incoming, response) => {
    seen.push(incoming);
    incoming.resume().on("end", () => respond(response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/bridge/`;
  return { ...httpConnector("tms", { url, ...settings }), seen, server, url };
}

const says =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));

test("it posts under the reference, with headers that are no part of its profile", async () => {
  const headers = { Authorization: "Bearer hush" };
  const { carrier, profile, seen } = await bridge(says(201, confirmation), { headers });
  expect(await carrier.book(request)).toMatchObject({
    kind: "done",
    effect: { bookingReference: "R-1", cost: usd(4200) },
  });
  expect(seen[0].url).toBe("/bridge/bookings");
  expect(seen[0].headers).toMatchObject({
    "idempotency-key": "SCX1",
    authorization: "Bearer hush",
  });
  expect(Number(seen[0].headers["content-length"])).toBeGreaterThan(0);
  expect(JSON.stringify(profile)).not.toContain("hush");
});

test.each([
  ["200 booked", says(200, confirmation), "done"],
  ["booked after a byte-order mark", says(201, `\uFEFF${JSON.stringify(confirmation)}`), "done"],
  ["202 pending", says(202, { status: "pending" }), "acknowledged"],
  ["422 declined", says(422, { status: "declined", reason: "Full\0." }), "declined"],
  ["422 from something else", says(422, { error: "bad" }), "unknown"],
  ["200 declined", says(200, { status: "declined" }), "unknown"],
  ["202 booked", says(202, confirmation), "unknown"],
  ["booked with no reference", says(201, { ...confirmation, bookingReference: "" }), "unknown"],
  ["booked with no price", says(201, { ...confirmation, cost: undefined }), "unknown"],
  ["a redirect", says(307, "", { location: "/bridge/bookings" }), "unknown"],
  ["400", says(400, { status: "declined" }), "unknown"],
  ["429", says(429, ""), "unknown"],
  ["a proxy's 502", says(502, "<html>"), "unknown"],
  ["a reset", (response) => response.socket.resetAndDestroy(), "unknown"],
  ["half a body", (response) => response.write("{", () => response.destroy()), "unknown"],
  ["a body with no end", says(201, { ...confirmation, padding: "x".repeat(2 ** 20) }), "unknown"],
])("%s is read as its own kind, and the request is made once", async (_, respond, kind) => {
  const { carrier, seen } = await bridge(respond);
  expect((await carrier.book(request)).kind).toBe(kind);
  expect(seen).toHaveLength(1);
});

test("the time-out covers a reply that starts and never ends", async () => {
  const { carrier } = await bridge((response) => response.write("{"), { timeoutMs: 1000 });
  expect(await carrier.book(request)).toEqual({ kind: "unknown", cause: "timeout" });
});

test("only a connection that was never made means that nothing was sent", async () => {
  const { carrier, server, seen, url } = await bridge(says(201, confirmation));
  const noHandshake = httpConnector("tms", { url: url.replace("http:", "https:") }).carrier;
  expect(await noHandshake.book(request)).toEqual({ kind: "not_sent" });

  await once(server.close(), "close");
  expect(await carrier.book(request)).toEqual({ kind: "not_sent" });
  expect(seen).toEqual([]);
});

test.each([
  ["404", says(404, { bookings: [] })],
  ["an empty object", says(200, {})],
  ["a status that we do not know", says(200, { bookings: [{ status: "on_hold" }] })],
  ["a booking with no reference", says(200, { bookings: [{ status: "booked", cost }] })],
])("a look-up that gets %s has no answer, which is not an empty one", async (_, respond) => {
  const { carrier } = await bridge(respond);
  expect((await carrier.findBookings("SCX1")).kind).toBe("no_answer");
});
