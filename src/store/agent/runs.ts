import { sql } from "kysely";
import type { Run } from "../../domain/agent/run.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";

/** A run, and how far it has got. */
export interface StoredRun {
  run: Run;
  sessionId: string | null;
  sessionAskedAt: Date | null;
  isAwake: boolean;
  trouble: string | null;
  endedBecause: string | null;
}

function storedRuns(db: Database) {
  return db
    .selectFrom("agent_runs")
    .select([
      "record as run",
      "session_id as sessionId",
      "session_asked_at as sessionAskedAt",
      "is_awake as isAwake",
      "trouble",
      "ended_because as endedBecause",
    ]);
}

export function findRun(db: Database, id: string): Promise<StoredRun | undefined> {
  return storedRuns(db).where("id", "=", id).executeTakeFirst();
}

/** Returns the case's runs, newest first. */
export function runsOn(db: Database, caseId: string): Promise<StoredRun[]> {
  return storedRuns(db).where("case_id", "=", caseId).orderBy("position", "desc").execute();
}

export async function insertRun(tx: Transaction, run: Run): Promise<void> {
  await tx
    .insertInto("agent_runs")
    .values({ record: jsonb(run) })
    .execute();
}

/** Ends the case's run if it is at rest, and returns false if it is still working. */
export async function retireRunOn(tx: Transaction, caseId: string, because: string) {
  const live = await storedRuns(tx)
    .where("case_id", "=", caseId)
    .where("ended_because", "is", null)
    .forUpdate()
    .executeTakeFirst();
  if (live?.isAwake) return false;
  if (live) await endRun(tx, live.run.id, because);
  return true;
}

const updateRun = (db: Database, id: string) => db.updateTable("agent_runs").where("id", "=", id);

export async function endRun(db: Database, id: string, because: string): Promise<void> {
  await updateRun(db, id).set({ ended_because: because, is_awake: false, trouble: null }).execute();
}

/** Returns false if the run has ended. */
export async function wakeRun(tx: Transaction, id: string): Promise<boolean> {
  const woken = updateRun(tx, id).set({ is_awake: true }).where("ended_because", "is", null);
  return (await woken.returning("id").execute()).length > 0;
}

/** Returns false if a request is waiting. Adding one locks this row, so none is missed. */
export function restRun(db: Database, id: string): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    await storedRuns(tx).where("id", "=", id).forUpdate().execute();
    const waiting = await tx
      .selectFrom("agent_requests")
      .select("id")
      .where("run_id", "=", id)
      .where("status", "in", ["queued", "sending"])
      .executeTakeFirst();
    if (!waiting) await updateRun(tx, id).set({ is_awake: false }).execute();
    return !waiting;
  });
}

export async function noteSessionAsked(db: Database, id: string): Promise<void> {
  const firstAsked = sql<Date>`coalesce(session_asked_at, clock_timestamp())`;
  await updateRun(db, id).set({ session_asked_at: firstAsked }).execute();
}

export async function setSession(db: Database, id: string, sessionId: string): Promise<void> {
  await updateRun(db, id).set({ session_id: sessionId }).where("session_id", "is", null).execute();
}

/** Ends the runs at rest whose sessions are this old, and returns every such session. */
export async function endRunsOlderThan(db: Database, days: number, because: string) {
  return db
    .updateTable("agent_runs")
    .set({ ended_because: sql`coalesce(ended_because, ${because})`, trouble: null })
    .where("is_awake", "=", false)
    .where("session_id", "is not", null)
    .where("session_asked_at", "<", sql<Date>`now() - make_interval(days => ${days})`)
    .returning(["id", "session_id as sessionId"])
    .$narrowType<{ sessionId: string }>()
    .execute();
}

export async function forgetSession(db: Database, id: string): Promise<void> {
  await updateRun(db, id).set({ session_id: null }).execute();
}

export async function setTrouble(db: Database, id: string, trouble: string | null): Promise<void> {
  await updateRun(db, id).set({ trouble }).where("ended_because", "is", null).execute();
}

// Leases go by the database's own clock, which every server shares and no demo moves.

export interface Lease {
  driver: string;
  leaseMs: number;
}

const leaseEnd = (leaseMs: number) => sql<Date>`clock_timestamp() + ${leaseMs} * interval '1 ms'`;

/** Takes every run that needs a driver and has none. */
export async function claimRuns(db: Database, { driver, leaseMs }: Lease): Promise<string[]> {
  const claimed = await db
    .updateTable("agent_runs")
    .set({ driver, lease_until: leaseEnd(leaseMs) })
    .where("is_awake", "=", true)
    .where(sql<boolean>`(lease_until is null or lease_until < clock_timestamp())`)
    .returning("id")
    .execute();
  return claimed.map(({ id }) => id);
}

/** Returns false if another server has taken the run over. */
export async function renewLease(db: Database, id: string, { driver, leaseMs }: Lease) {
  const held = updateRun(db, id).where("driver", "=", driver);
  const renewed = await held
    .set({ lease_until: leaseEnd(leaseMs) })
    .returning("id")
    .execute();
  return renewed.length > 0;
}

export async function releaseLease(db: Database, id: string, { driver }: Lease): Promise<void> {
  const held = updateRun(db, id).where("driver", "=", driver);
  await held.set({ driver: null, lease_until: null }).execute();
}
