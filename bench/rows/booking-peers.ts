// The baselines for booking.ts, behind the product's own HTTP server and sign-in. Each makes the
// product's three durable writes and its seven calls to the carrier. None checks a rule, keeps a
// queue or a report, or seals its journal.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { AddressInfo } from "node:net";
import { DBOS } from "@dbos-inc/dbos-sdk";
import { sql } from "kysely";
import { pino } from "pino";
import { openAccess } from "../../src/access/open.ts";
import { exchange } from "../../src/carriers/exchange.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { lookAhead } from "../../src/desk/bookings/ask-carriers.ts";
import { streams } from "../../src/domain/journal.ts";
import type { Routes } from "../../src/http/routes.ts";
import { byId } from "../../src/http/schemas/common.ts";
import { buildServer } from "../../src/http/server.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { readShipmentRecord } from "../../src/store/desk/shipment-records.ts";
import { readStream } from "../../src/store/journal.ts";
import { openStore } from "../../src/store/open.ts";
import { runOnce, runPrepared } from "../../src/store/prepared.ts";
import { range } from "../support/figures.ts";

const [carrierUrl] = process.argv.slice(2);
const settings = readSettings();
const attemptsMax = 10;

const { db } = await openStore(settings);
await sql`
  create table if not exists peer_cases (id text primary key, record jsonb);
  create table if not exists peer_bookings (id text primary key, record jsonb);
  create table if not exists peer_journal (
    position serial primary key, id text, type text, data jsonb
  );
  create index if not exists peer_journal_of_case on peer_journal (id, position);
`.execute(db);

// The product has run first, so one of its bookings supplies records of the right size.
const [sample] = await runOnce<{ id: string }>(db, "select case_id as id from bookings limit 1");
assert(sample);
const paperwork = JSON.stringify(await readShipmentRecord(db, { kind: "case", id: sample.id }));
const history = await readStream<{ booking?: object }>(db, streams.case(sample.id));
const startOf = (type: string) => history.findIndex((entry) => entry.type === type);
const entriesBy = {
  authorized: history.slice(startOf("proposal.approved"), startOf("booking.sending")),
  sending: history.slice(startOf("booking.sending"), startOf("booking.replied")),
  booked: history.slice(startOf("booking.replied")),
};

type Save = (id: string, status: keyof typeof entriesBy) => Promise<unknown>;

const saveBooking = `insert into peer_bookings values ($1, $2::text::jsonb)
  on conflict (id) do update set record = excluded.record`;
const saveWithEntries = `with saved as (${saveBooking})
  insert into peer_journal (id, type, data)
  select $1, type, data from jsonb_to_recordset($3::text::jsonb) as (type text, data jsonb)`;

/** As the product does: reads the case under its lock, and writes the booking with its entries. */
const saveRecords: Save = (id, status) =>
  db.transaction().execute(async (tx) => {
    await runPrepared(tx, "select record from peer_cases where id = $1 for update", id);
    const entries = entriesBy[status];
    const booking = entries.find(({ data }) => data.booking)?.data.booking;
    await runPrepared(tx, saveWithEntries, id, JSON.stringify(booking), JSON.stringify(entries));
  });

const saveStatusOnly: Save = (id, status) =>
  runPrepared(db, saveBooking, id, JSON.stringify({ status }));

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

async function lookUpAndMarkSending(id: string, save: Save): Promise<void> {
  const held = await Promise.all(range(lookAhead.usual).map((next) => lookUp(`${id}-${next}`)));
  assert(!held.some(Boolean));
  await save(id, "sending");
}

async function sendAndRecord(id: string, save: Save, asksFirst = false): Promise<string> {
  const reference = `${id}-0`;
  const held = asksFirst ? await lookUp(reference) : undefined;
  const receipt = held ?? (await callCarrier("POST", reference));
  await save(id, "booked");
  return receipt;
}

async function bySql(id: string): Promise<string> {
  await saveRecords(id, "authorized");
  await lookUpAndMarkSending(id, saveRecords);
  return sendAndRecord(id, saveRecords);
}

const workflows = {
  // A step may run again, so DBOS's manual asks for one that is safe to repeat.
  dbos: { save: saveRecords, asksBeforeRetry: true },
  "dbos-status-only": { save: saveStatusOnly, asksBeforeRetry: true },
  "dbos-blind-retry": { save: saveRecords, asksBeforeRetry: false },
};

async function inThreeSteps(id: string, workflow: keyof typeof workflows): Promise<string> {
  const { save, asksBeforeRetry } = workflows[workflow];
  const retrying = { retriesAllowed: true, maxAttempts: attemptsMax, intervalSeconds: 0.01 };
  const isRetry = () => (DBOS.stepStatus?.currentAttempt ?? 1) > 1;
  await DBOS.runStep(() => save(id, "authorized"), { name: "approve" });
  await DBOS.runStep(() => lookUpAndMarkSending(id, save), { name: "look up" });
  const send = () => sendAndRecord(id, save, asksBeforeRetry && isRetry());
  return DBOS.runStep(send, { name: "send", ...retrying });
}

const byDbos = DBOS.registerWorkflow(inThreeSteps);
DBOS.setConfig({ name: "peer", systemDatabaseUrl: settings.databaseUrl, logLevel: "error" });
await DBOS.launch();

const peerRoutes: Routes = (api) => {
  const config = { permission: "decide" } as const;
  api.post("/paperwork", { config }, async () => {
    const id = randomUUID();
    await runPrepared(db, "insert into peer_cases values ($1, $2::text::jsonb)", id, paperwork);
    return { id };
  });

  const route = (path: string, book: (id: string) => Promise<string>) =>
    api.post(`/${path}/:id`, { config, schema: { params: byId } }, async ({ params }) => ({
      receipt: await book(params.id),
    }));
  route("sql", bySql);
  for (const workflow of Object.keys(workflows) as (keyof typeof workflows)[]) {
    route(workflow, (id) => byDbos(id, workflow));
  }
};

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
