import { manualConnector } from "../../src/carriers/manual/connector.ts";
import type { Desk } from "../../src/desk/desk.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { auditDeparture } from "./audit-orders.ts";
import { FaultyCarrier } from "./carrier.ts";
import type { Chronicle } from "./chronicle.ts";
import { declarations } from "./declarations.ts";
import { faultyConnector } from "./network.ts";
import { notifyOf } from "./notifications.ts";
import { type AnyOrder, ordersIn, type Scene } from "./scene.ts";
import type { Stage } from "./stage.ts";

/** Many times what the longest history needs. Past it, the engine is going round in circles. */
const clockReadingsMax = 5000;

export function setScene(stage: Stage, chronicle: Chronicle, seed: number): Scene {
  const [name, declared] = declarations[seed % declarations.length] ?? ["manual", null];
  const declares = declared ?? manualConnector.profile.declares;
  chronicle.count(`connector: ${name}`);
  chronicle.note("", `Seed ${seed}. Connector: ${name}.`);

  const carrier = new FaultyCarrier(chronicle, declares);
  // `workUntilIdle` takes many steps at once, and the audit must see each attempt leave.
  const beforeEachCall = async () => (chronicle.isCalm ? scene.look() : undefined);
  const connector = declared && faultyConnector({ chronicle, carrier, declares, beforeEachCall });

  let clockReadings = 0;
  const ignore = () => {};
  const desk: Desk = {
    db: stage.db,
    clock: {
      async now() {
        clockReadings += 1;
        if (clockReadings > clockReadingsMax) throw new Error("The engine never comes to rest.");
        return chronicle.timeline.now;
      },
    },
    connectors: connector ? [manualConnector, connector] : [manualConnector],
    // A job is only a wake-up, so here every one is lost, and the tables alone say what is due.
    jobs: { enqueue: async () => {}, wake: ignore, runNow: async () => {} },
    timeZone: "UTC",
    log: { info: ignore, warn: ignore, error: ignore },
  };

  const scene: Scene = {
    ...{ chronicle, desk, carrier, declares, connectorName: connector ? "tms" : "manual" },
    ...{ cast: structuredClone(stage.cast), policy: firstPolicy, isPaused: false },
    ...{ consignments: [], cards: [], approvals: new Map(), rows: [] },
    ...{ misattested: new Set(), ruledOn: new Set() },
    look: () => look(scene),
  };
  if (declares.lookupNeedsHandle) carrier.onChange = (entry) => notifyOf(entry, scene);
  return scene;
}

async function look(scene: Scene): Promise<void> {
  const before = new Map(ordersIn(scene).map((order) => [order.id, order]));
  scene.rows = await scene.desk.db
    .selectFrom("bookings")
    .select(["record", "spend_minor", "due_at"])
    .orderBy("position")
    .execute();

  for (const order of ordersIn(scene)) {
    const was = before.get(order.id);
    if (order.status !== was?.status) noteMove(order, scene.chronicle);
    if (order.dispatch.attempts <= (was?.dispatch.attempts ?? 0)) continue;
    if (order.dispatch.attempts > 1) scene.chronicle.count("request is resent");
    auditDeparture(order, scene);
  }
}

function noteMove(order: AnyOrder, chronicle: Chronicle): void {
  const mismatch = "mismatch" in order ? order.mismatch : null;
  const why = mismatch ?? order.doubt ?? order.refusal?.code;
  chronicle.count(`${order.action.kind === "book" ? "booking" : "cancellation"} ${order.status}`);
  if (mismatch) chronicle.count(`mismatch ${mismatch}`);
  const reference = order.wireReference.slice(0, 9);
  chronicle.note("store", `${order.id} (${reference}) is ${order.status}${why ? `: ${why}` : ""}`);
}
