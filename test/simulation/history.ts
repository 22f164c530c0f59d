import { pendingOrder } from "../../src/desk/bookings/manual.ts";
import { workUntilIdle } from "../../src/desk/bookings/worker.ts";
import { recordShipments } from "../../src/desk/shipments/record-shipments.ts";
import { isUnsettled } from "../../src/domain/booking/booking.ts";
import { dayMs, hourMs, minuteMs, secondMs } from "../../src/domain/time.ts";
import { auditAgreement, auditEnd, auditHolds, auditSettling } from "./audit-closing.ts";
import { auditLosses } from "./audit-losses.ts";
import { auditLedger } from "./audit-orders.ts";
import { auditReports } from "./audit-reports.ts";
import { bookOutside, buy, cancel } from "./buying.ts";
import { takeAndRing } from "./by-hand.ts";
import { enact, shipmentOf } from "./changes.ts";
import { Chronicle } from "./chronicle.ts";
import { calmAfterLosses, stormOfLosses } from "./losing-history.ts";
import { attestTo, enterRefunds, ruleOn } from "./managing.ts";
import { bookingsIn, type Scene } from "./scene.ts";
import { Servers } from "./servers.ts";
import { setScene } from "./set-scene.ts";
import type { Stage } from "./stage.ts";

/** A storm of faults, then a calm in which the engine works alone, then the managers' turn. */
export async function playHistory(stage: Stage, seed: number): Promise<Chronicle> {
  await stage.clear();
  const chronicle = new Chronicle(seed);
  const scene = setScene(stage, chronicle, seed);
  const servers = new Servers(scene);

  const audits = scene.losesHistory ? [auditLosses] : [auditLedger, auditReports, auditHolds];
  const play = (act: (scene: Scene) => Promise<void>) =>
    chronicle.timeline.run(
      () => act(scene),
      () => {
        for (const audit of audits) audit(scene);
        if (!chronicle.isCalm) servers.plan();
      },
    );
  try {
    await play(scene.losesHistory ? () => stormOfLosses(scene, stage) : storm);
    chronicle.isCalm = true;
    chronicle.note("", "Faults stop.");
    for (const act of scene.losesHistory ? [calmAfterLosses] : [calm, cleanUp]) await play(act);
  } catch (error) {
    chronicle.breaks(
      "error",
      error instanceof Error ? (error.stack ?? error.message) : String(error),
    );
  }
  return chronicle;
}

async function storm(scene: Scene): Promise<void> {
  const { services, cast, chronicle } = scene;
  const { dice, timeline } = chronicle;
  const references = dice.chance(0.2) ? ["S-1", "S-2"] : ["S-1"];
  if (references.length > 1) await enact(scene, { monthlyBudgetMinor: 8_000_00 });

  for (const reference of references) {
    const consignment = { reference, destination: "Rotterdam", edition: 0 };
    const [recorded] = await recordShipments(services, cast.admin, [shipmentOf(consignment)]);
    scene.consignments.push({ ...consignment, caseId: recorded?.caseId ?? "" });
  }
  for (const consignment of scene.consignments) timeline.after(0, () => buy(scene, consignment));

  for (let left = dice.between(2, 7); left > 0; left -= 1) {
    await timeline.sleep(dice.duration(secondMs, 2 * minuteMs));
    timeline.after(0, dice.pick(whatPeopleMightDo(scene)));
  }
  await timeline.sleep(dice.duration(secondMs, minuteMs));
}

/** An act is listed more than once to make it likelier. */
function whatPeopleMightDo(scene: Scene): (() => Promise<void>)[] {
  const { dice } = scene.chronicle;
  const consignment = dice.pick(scene.consignments);
  if (dice.chance(0.02)) return [() => bookOutside(scene, consignment)];

  const onBookings = bookingsIn(scene).flatMap((booking) => {
    const attesting = () => attestTo(scene, booking);
    const cancelling = () => cancel(scene, booking);
    const { status } = pendingOrder(booking);
    if (status === "unknown" || status === "acknowledged") return [attesting, attesting];
    if (status === "mismatch") return [cancelling, cancelling, () => ruleOn(scene, booking)];
    return status === "booked" ? [cancelling, cancelling] : [];
  });
  return [() => buy(scene, consignment), ...onBookings];
}

async function work(scene: Scene, afterMs: number): Promise<void> {
  await scene.chronicle.timeline.sleep(afterMs);
  await workUntilIdle(scene.services);
  await scene.look();
}

/** An open order is asked about at least every hour, and a settled one every two days. */
async function calm(scene: Scene): Promise<void> {
  if (bookingsIn(scene).some(isUnsettled)) await work(scene, minuteMs);
  if (bookingsIn(scene).some(isUnsettled)) await work(scene, hourMs);
  auditSettling(scene);
  await work(scene, 2 * dayMs);
  // A server that was restarted has only now seen some orders, and watches them before any proof.
  await work(scene, 10 * minuteMs);
  auditSettling(scene);
  auditAgreement(scene);
}

async function cleanUp(scene: Scene): Promise<void> {
  const inStatus = (...statuses: string[]) =>
    bookingsIn(scene).filter((booking) => statuses.includes(pendingOrder(booking).status));

  for (const { id } of inStatus("authorized")) await takeAndRing(scene, scene.cast.admin, id);
  for (const booking of inStatus("unknown", "acknowledged")) await attestTo(scene, booking);
  for (const booking of inStatus("mismatch")) {
    await enact(scene, { absoluteCapMinor: 100_000_00 });
    await ruleOn(scene, booking);
  }
  for (const booking of bookingsIn(scene)) await enterRefunds(scene, booking);
  auditEnd(scene);
}
