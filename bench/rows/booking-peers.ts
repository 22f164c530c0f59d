// The baselines for booking.ts, behind the product's own HTTP server and sign-in. Each makes the
// product's three durable writes and its calls to the carrier, and keeps no journal or case.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { AddressInfo } from "node:net";
import { DBOS } from "@dbos-inc/dbos-sdk";
import pg from "pg";
import { pino } from "pino";
import { openAccess } from "../../src/access/open.ts";
import { exchange } from "../../src/carriers/exchange.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { lookAhead } from "../../src/desk/bookings/ask-carriers.ts";
import type { Routes } from "../../src/http/routes.ts";
import { buildServer } from "../../src/http/server.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { openStore } from "../../src/store/open.ts";
import { range } from "../support/figures.ts";

const [carrierUrl] = process.argv.slice(2);
const settings = readSettings();
const attemptsMax = 10;

const pool = new pg.Pool({ connectionString: settings.databaseUrl });
await pool.query(
  "create table if not exists peer_bookings (id text primary key, status text, receipt text)",
);

async function record(id: string, status: string, receipt?: string): Promise<void> {
  const upsert = `insert into peer_bookings values ($1, $2, $3)
    on conflict (id) do update set status = excluded.status, receipt = excluded.receipt`;
  await pool.query(upsert, [id, status, receipt]);
}

async function callCarrier(method: "GET" | "POST", reference: string): Promise<string> {
  const isPost = method === "POST";
  const reply = await exchange({
    method,
    url: new URL(`${carrierUrl}/bookings${isPost ? "" : `?reference=${reference}`}`),
    headers: { "content-type": "application/json" },
    body: isPost ? JSON.stringify({ reference }) : undefined,
    timeoutMs: 10_000,
  });
  if (reply.kind !== "response") throw new Error("No reply came.");
  return reply.body;
}

async function lookUp(reference: string): Promise<string | undefined> {
  const [held] = JSON.parse(await callCarrier("GET", reference)).bookings;
  return held && JSON.stringify(held);
}

async function lookUpAndMarkSending(id: string): Promise<void> {
  const held = await Promise.all(range(lookAhead.usual).map((next) => lookUp(`${id}-${next}`)));
  assert(!held.some(Boolean));
  await record(id, "sending");
}

/** A step may run again, so the manual asks for one that is safe to repeat. This one asks first. */
async function sendAndRecord(id: string, { asksFirst }: { asksFirst: boolean }): Promise<string> {
  const reference = `${id}-0`;
  const receipt =
    (asksFirst && (await lookUp(reference))) || (await callCarrier("POST", reference));
  await record(id, "booked", receipt);
  return receipt;
}

async function bySql(id: string): Promise<string> {
  await record(id, "authorized");
  await lookUpAndMarkSending(id);
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await sendAndRecord(id, { asksFirst: attempt > 1 });
    } catch (error) {
      if (attempt === attemptsMax) throw error;
    }
  }
}

async function inThreeSteps(id: string, retry: "asking first" | "blind"): Promise<string> {
  const retrying = { retriesAllowed: true, maxAttempts: attemptsMax, intervalSeconds: 0.01 };
  const asksFirst = () => retry === "asking first" && (DBOS.stepStatus?.currentAttempt ?? 1) > 1;
  await DBOS.runStep(() => record(id, "authorized"), { name: "approve" });
  await DBOS.runStep(() => lookUpAndMarkSending(id), { name: "look up" });
  const send = () => sendAndRecord(id, { asksFirst: asksFirst() });
  return DBOS.runStep(send, { name: "send", ...retrying });
}

const byDbos = DBOS.registerWorkflow(inThreeSteps);
DBOS.setConfig({ name: "peer", systemDatabaseUrl: settings.databaseUrl, logLevel: "error" });
await DBOS.launch();

const peerRoutes: Routes = (api) => {
  const route = (path: string, book: (id: string) => Promise<string>) =>
    api.post(path, { config: { permission: "decide" } }, async () => ({
      receipt: await book(randomUUID()),
    }));
  route("/sql", bySql);
  route("/dbos", (id) => byDbos(id, "asking first"));
  route("/dbos-blind", (id) => byDbos(id, "blind"));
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
