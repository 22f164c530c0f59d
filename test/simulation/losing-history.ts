import { attest } from "../../src/desk/bookings/attest.ts";
import { clearToSend } from "../../src/desk/bookings/clear-to-send.ts";
import { recordOutside } from "../../src/desk/bookings/record-outside.ts";
import { replanIfClockWentBack, replanUnsettled } from "../../src/desk/bookings/replan.ts";
import { workUntilIdle } from "../../src/desk/bookings/worker.ts";
import { addOption } from "../../src/desk/cases/add-option.ts";
import { decide } from "../../src/desk/decisions/decide.ts";
import { propose } from "../../src/desk/decisions/propose.ts";
import { declareGap, reconcileGap } from "../../src/desk/evidence/gap.ts";
import { recordHistoryLoss } from "../../src/desk/evidence/lost-history.ts";
import { recordShipments } from "../../src/desk/shipments/record-shipments.ts";
import { pauseSending, readGaps } from "../../src/desk/workspace/pause.ts";
import { dayMs, hourMs, minuteMs, plusMs, secondMs } from "../../src/domain/time.ts";
import { auditNothingForgotten, unrecordedIn } from "./audit-losses.ts";
import { shipmentOf } from "./changes.ts";
import { isLive } from "./ledger.ts";
import { attempt, bookingsIn, type Scene, shipmentUnits, stated, usd } from "./scene.ts";
import type { Stage } from "./stage.ts";

// People keep trying to book one shipment, while its records are put back, the look-up goes down
// and the clock is stepped. They know only what the desk shows them.

const consignment = { reference: "S-1", destination: "Rotterdam", edition: 0 };

export async function stormOfLosses(scene: Scene, stage: Stage): Promise<void> {
  const { dice, timeline } = scene.chronicle;
  await replanUnsettled(scene.services);
  if (dice.chance(0.5))
    await recordShipments(scene.services, scene.cast.admin, [shipmentOf(consignment)]);
  await stage.keepCopy();
  const acts = [
    ...Array(5).fill(() => tryToBook(scene)),
    ...Array(2).fill(() => stepClock(scene)),
    () => keepCopy(scene, stage),
    () => loseHistory(scene, stage, "restore"),
    () => loseHistory(scene, stage, "rollback"),
    () => takeLookUpDown(scene),
    () => attestAbsence(scene),
    () => refuseSeveral(scene),
  ];
  await tryToBook(scene);
  for (let left = dice.between(6, 14); left > 0; left -= 1) {
    await timeline.sleep(dice.duration(50, minuteMs));
    await dice.pick(acts)();
    await scene.look();
    await reconcileAndResume(scene);
  }
  await timeline.sleep(dice.duration(secondMs, minuteMs));
}

/** The clock is put right and the carrier answers. Somebody tries once more, so nothing stays hidden. */
export async function calmAfterLosses(scene: Scene): Promise<void> {
  scene.clockStepMs = 0;
  scene.carrier.lookUpDownUntilMs = 0;
  await reconcileAndResume(scene);
  for (const isLast of [false, true]) {
    for (let round = 0; round < 3; round += 1) {
      await replanUnsettled(scene.services);
      await workUntilIdle(scene.services);
      await scene.look();
      await answerQuestions(scene);
      await scene.chronicle.timeline.sleep(10 * minuteMs);
    }
    if (!isLast) await tryToBook(scene, dayMs);
  }
  auditNothingForgotten(scene);
}

/** The shipment comes in again with each try, as it would with the next import. */
async function tryToBook(scene: Scene, validForMs?: number): Promise<void> {
  const { services, cast, chronicle, connectorName } = scene;
  const { dice, timeline } = chronicle;
  const shipments = [shipmentOf(consignment)];
  const [recorded] = await recordShipments(services, cast.admin, shipments);
  const caseId = recorded?.caseId ?? "";
  const validMs = validForMs ?? dice.pick([hourMs, hourMs, dice.duration(20, minuteMs)]);

  await attempt(scene, cast.manager, "quotes, proposes and approves", async (actor) => {
    const option = await addOption(services, actor, caseId, {
      connector: connectorName,
      mode: "air",
      eta: stated("2027-02-05"),
      expiresAt: stated(plusMs(timeline.now, validMs)),
      unitsProtected: shipmentUnits,
      cost: usd(dice.pick([1800, 2600])),
    });
    const cases = services.db.selectFrom("cases").select("record").where("id", "=", caseId);
    const { record } = await cases.executeTakeFirstOrThrow();
    const request = { optionId: option.id, expectedVersion: record.version, reason: "Urgent." };
    const { id, digest } = await propose(services, actor, caseId, request);
    return decide(services, actor, id, { decision: "approve", digest });
  });
  await scene.look();
}

/** More approvals lapse unsent than the carrier is ever asked ahead for. */
async function refuseSeveral(scene: Scene): Promise<void> {
  const { services, cast, chronicle } = scene;
  if (scene.isPaused || scene.clockStepMs !== 0 || bookingsIn(scene).some(isStanding)) return;
  await pauseSending(services, cast.admin, { paused: true });
  for (let left = 7; left > 0; left -= 1) {
    await tryToBook(scene, 10);
    await chronicle.timeline.sleep(20);
    await workUntilIdle(scene.services);
  }
  await pauseSending(scene.services, cast.admin, { paused: false });
  await tryToBook(scene, hourMs);
}

function isStanding({ status }: { status: string }): boolean {
  return !["refused", "declined", "not_booked"].includes(status);
}

async function keepCopy(scene: Scene, stage: Stage): Promise<void> {
  await stage.keepCopy();
  scene.chronicle.note("machine", "A copy of everything is kept.");
}

async function loseHistory(scene: Scene, stage: Stage, how: "restore" | "rollback") {
  const { chronicle, declares } = scene;
  scene.endProcesses();
  scene.startProcess();
  await stage.putCopyBack();
  scene.rows = [];
  scene.lossesAtMs.push(chronicle.timeline.nowMs);
  chronicle.happens(how === "restore" ? "backup is restored" : "all is rolled back", "machine");

  if (how === "restore") await declareGap(scene.services, { cause: "restored", checkpoint: null });
  // With no carrier to ask, only a rollback that the start can tell from its files is survived.
  else if (!declares.lookup) await recordHistoryLoss(scene.services, scene.services.db);
  await replanUnsettled(scene.services);
  await scene.look({ afterLoss: true });
}

async function reconcileAndResume(scene: Scene): Promise<void> {
  const { cast, chronicle } = scene;
  const open = (await readGaps(scene.services.db)).filter(({ reconciled }) => !reconciled);
  scene.isPaused = open.length > 0;

  for (const { id } of open) {
    const reconcile = () =>
      attempt(scene, cast.manager, "reconciles the gap", (actor) =>
        reconcileGap(scene.services, actor, id, "Compared."),
      );
    const { lookUpDownUntilMs } = scene.carrier;
    const startedMs = chronicle.timeline.nowMs;
    const hasCases =
      (await scene.services.db.selectFrom("cases").select("id").execute()).length > 0;
    const isReconciled = (await reconcile()) !== undefined;
    if (isReconciled && hasCases && startedMs + minuteMs < lookUpDownUntilMs) {
      chronicle.breaks("contradiction", "A gap was reconciled on a look-up that did not answer.");
    }
    await scene.look();
    if (!isReconciled && chronicle.isCalm) await recordWhatIsMissing(scene).then(reconcile);
  }
  const resumed = await pauseSending(scene.services, cast.admin, { paused: false }).then(
    () => true,
    () => false,
  );
  scene.isPaused = !resumed;
  await scene.look();
}

async function recordWhatIsMissing(scene: Scene): Promise<void> {
  const { services, cast } = scene;
  const [recorded] = await recordShipments(services, cast.admin, [shipmentOf(consignment)]);
  const caseId = recorded?.caseId ?? "";
  for (const { id, dollars } of unrecordedIn(scene)) {
    await attempt(scene, cast.manager, `records ${id} as made outside`, async (actor) => {
      const terms = { mode: "air", eta: stated("2027-02-05"), unitsProtected: shipmentUnits };
      const quote = { ...terms, connector: scene.connectorName, cost: usd(dollars) };
      const { id: optionId } = await addOption(services, actor, caseId, quote);
      return recordOutside(services, actor, caseId, { optionId, bookingReference: id });
    });
  }
  await scene.look();
}

/** Whoever is asked to check rings the carrier, and repeats what its books say. */
async function answerQuestions(scene: Scene): Promise<void> {
  const asked = bookingsIn(scene).find(
    ({ status, dispatch }) => status === "authorized" && dispatch.hold?.cause === "cannot_ask",
  );
  if (!asked) return;
  scene.chronicle.happens("person is asked after a loss", scene.cast.operator.name);
  if (unrecordedIn(scene).length > 0) return recordWhatIsMissing(scene);
  await clearToSend(scene.services, scene.cast.operator, asked.id, {
    evidence: "Rang the carrier.",
  });
}

/** A manager says "not booked" as soon as the desk lets them, if the carrier has nothing yet. */
async function attestAbsence(scene: Scene): Promise<void> {
  const unknown = bookingsIn(scene).find(({ status }) => status === "unknown");
  const entries = scene.carrier.ledger.under(unknown?.wireReference ?? "");
  if (!unknown || entries.some(isLive)) return;
  await attempt(scene, scene.cast.deputy, `attests ${unknown.id} not_booked`, (actor) =>
    attest(scene.services, actor, unknown.id, { outcome: "not_booked", evidence: "Rang them." }),
  );
}

function takeLookUpDown({ carrier, chronicle, declares }: Scene): void {
  if (!declares.lookup) return;
  const forMs = chronicle.dice.duration(10 * secondMs, 10 * minuteMs);
  carrier.lookUpDownUntilMs = chronicle.timeline.nowMs + forMs;
  chronicle.happens("look-up is down", "carrier", `for ${forMs} ms`);
}

async function stepClock(scene: Scene): Promise<void> {
  const { dice } = scene.chronicle;
  const sizeMs = dice.duration(10 * secondMs, dayMs);
  const stepMs = scene.clockStepMs === 0 ? dice.pick([sizeMs, sizeMs, -sizeMs]) : 0;
  const happening = stepMs > scene.clockStepMs ? "clock steps forward" : "clock steps back";
  scene.clockStepMs = stepMs;
  scene.chronicle.happens(happening, "machine", `it is now off by ${stepMs} ms`);
  await replanIfClockWentBack(scene.services, await scene.services.clock.now(scene.services.db));
  // This quote lapses between its approval and its sending, though not by the wall clock.
  if (stepMs < 0) await tryToBook(scene, 20);
}
