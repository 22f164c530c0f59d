// The baselines for booking.ts, behind the product's own HTTP server and sign-in. Each records an
// intent, calls the carrier, retrying as such code usually does, and records the receipt.
import { randomUUID } from "node:crypto";
import type { AddressInfo } from "node:net";
import { DBOS } from "@dbos-inc/dbos-sdk";
import pg from "pg";
import { pino } from "pino";
import { openAccess } from "../../src/access/open.ts";
import { exchange } from "../../src/carriers/exchange.ts";
import { readSettings } from "../../src/cli/settings.ts";
import type { Routes } from "../../src/http/routes.ts";
import { buildServer } from "../../src/http/server.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { openStore } from "../../src/store/open.ts";

const [carrierUrl] = process.argv.slice(2);
const settings = readSettings();
const attemptsMax = 10;

const pool = new pg.Pool({ connectionString: settings.databaseUrl });
await pool.query("create table if not exists peer_bookings (id text primary key, receipt text)");

async function recordIntent(id: string): Promise<void> {
  await pool.query("insert into peer_bookings values ($1) on conflict do nothing", [id]);
}

async function callCarrier(reference: string): Promise<string> {
  const reply = await exchange({
    method: "POST",
    url: new URL(`${carrierUrl}/bookings`),
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ reference }),
    timeoutMs: 10_000,
  });
  if (reply.kind !== "response") throw new Error("No reply came.");
  return reply.body;
}

async function recordReceipt(id: string, receipt: string): Promise<void> {
  await pool.query("update peer_bookings set receipt = $2 where id = $1", [id, receipt]);
}

async function callUntilAnswered(id: string, attempt = 1): Promise<string> {
  return callCarrier(id).catch((error) => {
    if (attempt === attemptsMax) throw error;
    return callUntilAnswered(id, attempt + 1);
  });
}

async function bySql(id: string): Promise<string> {
  await recordIntent(id);
  const receipt = await callUntilAnswered(id);
  await recordReceipt(id, receipt);
  return receipt;
}

async function inThreeSteps(id: string): Promise<string> {
  const retrying = { retriesAllowed: true, maxAttempts: attemptsMax, intervalSeconds: 0.01 };
  await DBOS.runStep(() => recordIntent(id), { name: "intent" });
  const receipt = await DBOS.runStep(() => callCarrier(id), { name: "call", ...retrying });
  await DBOS.runStep(() => recordReceipt(id, receipt), { name: "receipt" });
  return receipt;
}

const byDbos = DBOS.registerWorkflow(inThreeSteps);
DBOS.setConfig({ name: "peer", systemDatabaseUrl: settings.databaseUrl, logLevel: "error" });
await DBOS.launch();

const peerRoutes: Routes = (api) => {
  const options = { config: { permission: "decide" } } as const;
  api.post("/sql", options, async () => ({ receipt: await bySql(randomUUID()) }));
  api.post("/dbos", options, async () => ({ receipt: await byDbos(randomUUID()) }));
};

const { db } = await openStore(settings);
const access = await openAccess({ db, clock: databaseClock });
const server = await buildServer({
  access,
  logger: pino({ level: "error" }),
  routes: [peerRoutes],
});
await server.listen({ host: "127.0.0.1", port: 0 });
console.log(
  `The peers are running at http://127.0.0.1:${(server.server.address() as AddressInfo).port}`,
);
