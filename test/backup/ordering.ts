import { sql } from "kysely";
import { afterAll, beforeEach } from "vitest";
import { replanUnsettled } from "../../src/desk/bookings/replan.ts";
import { Stopwatch } from "../../src/store/clock.ts";
import { ok, openWorld } from "../support/world.ts";

// No carrier here deduplicates unless it says so: each books every request that it gets.
export const askable = {
  lookup: true,
  settlesWithinSeconds: 5,
  timeoutMs: 1000,
  maxClockSkewSeconds: 1,
};
export const settlingSeconds = 8;

export const liveAt = (...carriers) =>
  carriers.flatMap(({ ledger }) => ledger.bookings.filter(({ status }) => status === "booked"));

/** A world for a whole file, in which each test meets a server that has just started. */
export async function shareOrderingWorld() {
  const world = await openWorld();
  afterAll(world.close);
  const { services, clock } = world;

  async function restart() {
    clock.stopwatch = new Stopwatch(() => Date.parse(clock.read()));
    await replanUnsettled(services);
  }

  beforeEach(async () => {
    world.connectors.length = 1;
    await sql`update workspace
      set history_lost_at = null, alive_at = null, down_from = null, down_since = null`.execute(
      services.db,
    );
    await restart();
  });

  const bookingsOn = async ({ caseId }) => (await world.readCase(caseId)).bookings;
  const statusesOn = async (story) => (await bookingsOn(story)).map(({ status }) => status);

  async function approve({ caseId }, connector, terms = {}) {
    const option = await world.quote(caseId, connector.name, terms);
    return (await ok(world.decide(await world.propose(caseId, option.id), "approve"))).booking.id;
  }
  async function book(story, carrier, terms = {}) {
    const id = await approve(story, carrier, terms);
    await world.work();
    return id;
  }

  return { world, restart, bookingsOn, statusesOn, approve, book };
}
