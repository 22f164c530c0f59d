import { manualConnector } from "../../src/carriers/manual/connector.ts";
import type { Services } from "../../src/desk/services.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { plusMs } from "../../src/domain/time.ts";
import { type Clock, Stopwatch } from "../../src/store/clock.ts";
import { auditDepartureTime } from "./audit-losses.ts";
import { auditDeparture } from "./audit-orders.ts";
import { FaultyCarrier } from "./carrier.ts";
import type { Chronicle } from "./chronicle.ts";
import { kindOf } from "./declarations.ts";
import { faultyConnector } from "./network.ts";
import { notifyOf } from "./notifications.ts";
import { type AnyOrder, Ended, ordersIn, type Scene } from "./scene.ts";
import type { Stage } from "./stage.ts";

/** Many times what the longest history needs. Past it, the engine is going round in circles. */
const clockReadingsMax = 5000;

export function setScene(stage: Stage, chronicle: Chronicle, seed: number): Scene {
  const [name, declared, losesHistory = false] = kindOf(seed);
  const declares = declared ?? manualConnector.profile.declares;
  chronicle.count(`connector: ${name}`);
  chronicle.note("", `Seed ${seed}. Connector: ${name}.`);

  const carrier = new FaultyCarrier(chronicle, declares);
  // `workUntilIdle` takes many steps at once, and the audit must see each attempt leave.
  const beforeEachCall = async () => (chronicle.isCalm ? scene.look() : undefined);
  const connector = declared && faultyConnector({ chronicle, carrier, declares, beforeEachCall });

  let clockReadings = 0;
  let era = 0;
  function newClock(): Clock {
    const bornIn = era;
    const stopwatch = new Stopwatch(() => chronicle.timeline.nowMs);
    stopwatch.stepMs(chronicle.timeline.now);
    async function now() {
      if (bornIn !== era) throw new Ended();
      clockReadings += 1;
      if (clockReadings > clockReadingsMax) throw new Error("The engine never comes to rest.");
      return plusMs(chronicle.timeline.now, scene.clockStepMs);
    }
    return { now, stopwatch };
  }

  const ignore = () => {};
  const services: Services = {
    db: stage.db,
    clock: newClock(),
    connectors: connector ? [manualConnector, connector] : [manualConnector],
    // A job is only a wake-up, so here every one is lost, and the tables alone say what is due.
    timeZone: "UTC",
    log: { info: ignore, warn: ignore, error: ignore },
  };

  const scene: Scene = {
    ...{ chronicle, services, carrier, declares, connectorName: connector ? "tms" : "manual" },
    ...{ cast: structuredClone(stage.cast), policy: firstPolicy, isPaused: false },
    ...{ consignments: [], cards: [], approvals: new Map(), rows: [] },
    ...{ misattested: new Set(), ruledOn: new Set() },
    ...{ losesHistory, lossesAtMs: [], clockStepMs: 0 },
    look: (options) => look(scene, options?.afterLoss),
    startProcess() {
      // A machine sets its clock as it starts.
      scene.clockStepMs = 0;
      scene.services = { ...services, clock: newClock() };
    },
    endProcesses() {
      era += 1;
    },
  };
  if (declares.lookupNeedsHandle) carrier.onChange = (entry) => notifyOf(entry, scene);
  return scene;
}

async function look(scene: Scene, isAfterLoss = false): Promise<void> {
  const before = new Map(ordersIn(scene).map((order) => [order.id, order]));
  scene.rows = await scene.services.db
    .selectFrom("bookings")
    .select(["record", "spend_minor", "due_at"])
    .orderBy("position")
    .execute();

  for (const order of ordersIn(scene)) {
    const was = before.get(order.id);
    if (order.status !== was?.status) noteMove(order, scene.chronicle);
    if (was) followReference(was, order, scene);
    if (isAfterLoss || order.dispatch.attempts <= (was?.dispatch.attempts ?? 0)) continue;
    if (order.dispatch.attempts > 1) scene.chronicle.count("request is resent");
    if (scene.losesHistory) auditDepartureTime(order, scene);
    else auditDeparture(order, scene);
  }
}

/** A refused booking gives its reference back, for the next one to use. */
function followReference(was: AnyOrder, order: AnyOrder, { approvals }: Scene): void {
  const approval = approvals.get(was.wireReference);
  if (!approval || was.wireReference === order.wireReference) return;
  approvals.delete(was.wireReference);
  approvals.set(order.wireReference, approval);
}

function noteMove(order: AnyOrder, chronicle: Chronicle): void {
  const mismatch = "mismatch" in order ? order.mismatch : null;
  const why = mismatch ?? order.doubt ?? order.refusal?.code;
  chronicle.count(`${order.action.kind === "book" ? "booking" : "cancellation"} ${order.status}`);
  if (mismatch) chronicle.count(`mismatch ${mismatch}`);
  const reference = order.wireReference.slice(0, 9);
  chronicle.note("store", `${order.id} (${reference}) is ${order.status}${why ? `: ${why}` : ""}`);
}
