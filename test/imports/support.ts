import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { openAccess } from "../../src/access/open.ts";
import { createToken } from "../../src/access/tokens.ts";
import { addUser } from "../../src/access/users.ts";
import { ControlledClock } from "../../src/demo/clock.ts";
import { ensurePolicy } from "../../src/desk/workspace/policy.ts";
import { systemActorId } from "../../src/domain/roles.ts";
import { apiRoutes } from "../../src/http/api.ts";
import { buildServer } from "../../src/http/server.ts";
import { caller } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

/** The API on a fresh store and a stopped clock. No worker runs. */
export async function startImportServer({
  now = "2027-07-01T09:00:00.000Z",
  connectors = [],
} = {}) {
  const { db, close } = await openTestStore();
  const clock = new ControlledClock(now);
  const logger = pino({ level: "error" });
  const services = { db, clock, connectors, timeZone: "UTC", log: logger };
  await ensurePolicy(services);
  const access = await openAccess({ db, clock });
  const server = await buildServer({ access, logger, routes: apiRoutes({ access, services }) });
  onTestFinished(() => server.close().finally(close));
  const url = await server.listen({ host: "127.0.0.1", port: 0 });

  const user = await addUser(access, systemActorId, {
    email: "desk@example.com",
    role: "operator",
  });
  const { secret } = await createToken(access, systemActorId, { userId: user.id, name: "Test" });
  const operator = { ...caller(url, { authorization: `Bearer ${secret}` }), user, secret };
  return { url, db, services, server, operator };
}

export function form(content, fields = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    body.set(name, typeof value === "string" ? value : JSON.stringify(value));
  }
  body.set("file", new Blob([content]), "shipments.csv");
  return body;
}

/** Posts a file and follows its import to the end. */
export async function importFile(caller, content, fields?) {
  const started = await caller.post("imports", form(content, fields));
  expect(started.status).toBe(202);
  const report = async () => (await caller.get(`imports/${started.body.id}`)).body;
  await expect.poll(async () => (await report()).status).not.toBe("running");
  return report();
}
