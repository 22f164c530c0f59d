import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { openAccess } from "../../src/access/open.ts";
import { createToken } from "../../src/access/tokens.ts";
import { addUser } from "../../src/access/users.ts";
import { type HttpSettings, httpConnector } from "../../src/carriers/http/connector.ts";
import { manualConnector } from "../../src/carriers/manual/connector.ts";
import { openWorkspace } from "../../src/cli/workspace.ts";
import { ControlledClock } from "../../src/demo/clock.ts";
import { workUntilIdle } from "../../src/desk/bookings/worker.ts";
import { type Role, systemActorId } from "../../src/domain/roles.ts";
import { dayMs, plusMs, secondMs } from "../../src/domain/time.ts";
import { apiRoutes } from "../../src/http/api.ts";
import { buildServer } from "../../src/http/server.ts";
import { startTestCarrier } from "./carrier.ts";
import { caller } from "./http.ts";
import { openTestStore } from "./store.ts";

export const usd = (dollars: number) => ({ amount: dollars.toFixed(2), currency: "USD" });

/** The body of an answer that must be a success. */
export async function ok(request) {
  const { status, body } = await request;
  if (status >= 300) throw new Error(`Expected success, got ${status}: ${JSON.stringify(body)}`);
  return body;
}

/**
 * The real API on a real store, with a clock that stands still and no workers: a test says when
 * time passes and when the engine runs. A file shares one world, and each test brings its own
 * shipment and carrier.
 */
export async function openWorld(start = "2027-01-04T09:00:00.000Z") {
  const store = await openTestStore();
  const clock = new ControlledClock(start);
  const logLines: string[] = [];
  const log = pino({ level: "info" }, { write: (line) => logLines.push(line) });
  const connectors = [manualConnector];
  const workspace = await openWorkspace({ store, clock, log, connectors, timeZone: "UTC" });
  const { services } = workspace;

  const access = await openAccess({ db: store.db, clock });
  const server = await buildServer({
    access,
    logger: log,
    routes: apiRoutes({ access, services }),
  });
  const url = await server.listen({ host: "127.0.0.1", port: 0 });
  const closers = [() => server.close()];

  async function person(role: Role) {
    const email = `${role}-${randomUUID()}@example.com`;
    const user = await addUser(access, systemActorId, { email, role, name: `Test ${role}` });
    const { secret } = await createToken(access, systemActorId, { userId: user.id, name: "Test" });
    return { ...caller(url, { authorization: `Bearer ${secret}` }), user, token: secret };
  }
  const operator = await person("operator");
  const manager = await person("manager");
  const admin = await person("admin");

  /** The date so many days from the world's now. */
  const day = (days: number) => plusMs(clock.read(), days * dayMs).slice(0, 10);

  /** A carrier of its own, behind a connector with this declaration. */
  async function addCarrier(declares: Omit<HttpSettings, "url"> = {}) {
    const carrier = await startTestCarrier(clock.read, declares.deduplicatesForSeconds);
    const name = `tms-${connectors.length}-${randomUUID().slice(0, 4)}`;
    connectors.push(httpConnector(name, { url: carrier.url, ...declares }));
    closers.push(carrier.close);
    return { ...carrier, name };
  }

  /** 240 units, promised in ten days and expected in twenty. */
  async function lateShipment(fields = {}) {
    const reference = `S-${randomUUID().slice(0, 8)}`;
    const lines = [{ units: 240, promisedBy: day(10) }];
    const body = { reference, destination: "Rotterdam", eta: day(20), lines, ...fields };
    const { openCaseId } = await ok(operator.post("shipments", body));
    return { reference, caseId: openCaseId, body };
  }

  /** All 240 by air, in time, for USD 4,200. */
  function quote(caseId: string, connector: string, fields = {}) {
    const terms = { mode: "air", eta: day(5), unitsProtected: 240, cost: usd(4200) };
    const body = { connector, ...terms, expiresAt: day(2), ...fields };
    return ok(operator.post(`cases/${caseId}/options`, body));
  }

  const readCase = (caseId: string) => ok(operator.get(`cases/${caseId}`));
  const readBooking = (id: string, who = operator) => ok(who.get(`bookings/${id}`));

  async function tryToPropose(caseId: string, optionId: string, who = operator) {
    const { version } = await readCase(caseId);
    const body = { optionId, expectedVersion: version, reason: "The customer asked for it." };
    return who.post(`cases/${caseId}/proposals`, body);
  }
  const propose = (...args: Parameters<typeof tryToPropose>) => ok(tryToPropose(...args));

  const decide = (card, decision: string, who = operator) =>
    who.post(`proposals/${card.id}/decision`, { decision, digest: card.digest });

  /** A late shipment with one quote on a card. */
  async function cardFor(connector: string, quoteFields = {}) {
    const shipment = await lateShipment();
    const option = await quote(shipment.caseId, connector, quoteFields);
    return { ...shipment, option, card: await propose(shipment.caseId, option.id) };
  }

  /** The same, approved. Nothing is sent until the engine runs. */
  async function approved(connector: string, quoteFields = {}) {
    const story = await cardFor(connector, quoteFields);
    const { booking } = await ok(decide(story.card, "approve"));
    return { ...story, bookingId: booking.id };
  }

  /** Runs the engine now, and again after each of so many seconds. */
  async function work(seconds = 0) {
    await workUntilIdle(services);
    for (let passed = 0; passed < seconds; passed += 1) {
      clock.advance(secondMs);
      await workUntilIdle(services);
    }
  }

  async function changePolicy(changes = {}) {
    const { version, ...terms } = await ok(admin.get("policy"));
    return ok(admin.put("policy", { ...terms, ...changes, expectedVersion: version }));
  }

  async function close() {
    await Promise.all(closers.map((closer) => closer()));
    await store.close();
  }

  return {
    ...{ url, workspace, services, clock, connectors, logLines, operator, manager, admin, person },
    ...{ day, addCarrier, lateShipment, quote, tryToPropose, propose, decide, cardFor, approved },
    ...{ readCase, readBooking, work, changePolicy, close },
  };
}
