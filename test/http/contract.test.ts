import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { runCli, spawnCli, storeEnvironment } from "../support/cli.ts";
import { caller } from "../support/http.ts";
import { freshStoreSettings } from "../support/store.ts";
import { ok, usd } from "../support/world.ts";

// The product as an outside program meets it: the commands, a settings file and the fewest fields
// that the API takes, against a bridge that shares no code with ours.

const orders = [];
const confirmationOf = ({ shipment, cost }) => ({
  status: "booked",
  bookingReference: `REF-${shipment.reference}`,
  cost,
});
const ordersFor = (reference) => orders.filter(({ shipment }) => shipment.reference === reference);
/** By shipment. The bridge books every order, and these say how it then replies. */
const replies = new Map();
let isListing = true;

const bridge = createServer(async (request, response) => {
  const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
  if (request.method === "GET") {
    const asked = new URL(request.url, "http://bridge").searchParams.get("reference");
    const bookings = orders.filter(({ reference }) => reference === asked).map(confirmationOf);
    return isListing ? answer(200, { bookings }) : answer(503, {});
  }
  const order = { ...(await json(request)), key: request.headers["idempotency-key"] };
  orders.push(order);
  const confirm = () => answer(201, confirmationOf(order));
  const reply = replies.get(order.shipment.reference) ?? confirm;
  reply({ confirm, hangUp: () => request.socket.destroy() });
}).listen(0, "127.0.0.1");
await once(bridge, "listening");

const store = await freshStoreSettings();
const at = (name) => join(store.dataDir, name);
const tms = { type: "http", url: `http://127.0.0.1:${bridge.address().port}`, timeoutMs: 120_000 };
await writeFile(at("scx.json"), JSON.stringify({ connectors: { tms: { ...tms, lookup: true } } }));

const env = { ...storeEnvironment(store), SCX_CONFIG: at("scx.json") };
await runCli(["user", "add", "desk@example.com", "--role", "operator"], env);
const token = (await runCli(["token", "create", "desk@example.com"], env)).stdout.trim();
const server = spawnCli(["serve", "--port", "0"], env);
server.stderr.resume();
const [greeting] = await once(createInterface(server.stdout), "line");
const [url] = /http:\S+/.exec(greeting);
const api = caller(url, { authorization: `Bearer ${token}` });
const scx = (...args) => runCli(args, { SCX_URL: url, SCX_TOKEN: token });

afterAll(async () => {
  server.kill("SIGKILL");
  await once(server, "close");
  bridge.close();
  await store.remove();
});

async function approve(reference, query = "") {
  const lines = [{ units: 240, promisedBy: "2099-01-10" }];
  await ok(api.post("shipments", { reference, eta: "2099-01-20", lines }));
  const [{ id: caseId, version }] = (await ok(api.get(`cases?shipment=${reference}`))).items;

  const terms = { mode: "air", eta: "2099-01-05", unitsProtected: 240, cost: usd(4200) };
  const option = await ok(api.post(`cases/${caseId}/options`, { connector: "tms", ...terms }));
  const proposal = { optionId: option.id, expectedVersion: version };
  const { id, digest } = await ok(api.post(`cases/${caseId}/proposals`, proposal));
  const decision = { decision: "approve", digest };
  return { caseId, ...(await ok(api.post(`proposals/${id}/decision${query}`, decision))) };
}

const read = ({ id }) => ok(api.get(`bookings/${id}`));
const untilStatus = (booking, status) =>
  expect.poll(async () => (await read(booking)).status, { interval: 200 }).toBe(status);

test("an approval that waits is answered with the receipt", async () => {
  const { caseId, booking } = await approve("S-1", "?wait=30");

  expect(booking).toMatchObject({ status: "booked", receipt: { bookingReference: "REF-S-1" } });
  expect((await ok(api.get(`cases/${caseId}`))).status).toBe("resolved");
  const { wireReference } = await read(booking);
  expect(ordersFor("S-1")).toMatchObject([
    {
      key: wireReference,
      reference: wireReference,
      notAfter: expect.any(String),
      quoteId: expect.any(String),
      units: 240,
      cost: usd(4200),
    },
  ]);
});

test("a wait that ends first answers with the booking as it is, and the order goes on", async () => {
  const held = new Promise((resolve) => replies.set("S-2", resolve));
  const { booking } = await approve("S-2", "?wait=0.2");
  expect(["authorized", "sending"]).toContain(booking.status);
  expect(booking.receipt).toBeNull();

  (await held).confirm();
  await untilStatus(booking, "booked");
  expect(ordersFor("S-2")).toHaveLength(1);
});

test("a lost reply is unknown to the waiting caller and on the command line, then adopted", async () => {
  replies.set("S-3", ({ hangUp }) => {
    isListing = false;
    hangUp();
  });
  const { caseId, booking } = await approve("S-3", "?wait=30");
  expect(booking).toMatchObject({ status: "unknown", receipt: null });

  const bundled = await scx("bundle", caseId, "--out", at("case.zip"));
  const verified = await scx("verify", at("case.zip"));
  expect([bundled.code, verified.code]).toEqual([0, 0]);
  expect(verified.stdout).toContain(`${booking.id} was unknown`);
  expect(JSON.stringify([bundled, verified])).not.toMatch(/fail|error|retry|try again/i);

  isListing = true;
  await untilStatus(booking, "booked");
  expect(ordersFor("S-3")).toHaveLength(1);
});
