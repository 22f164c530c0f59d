import { cp, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "../../src/domain/lists.ts";
import { hourMs, minuteMs, secondMs } from "../../src/domain/time.ts";
import { scx } from "../support/cli.ts";
import { type Call, startCarrier } from "./carrier.ts";
import { clerkOf } from "./clerk.ts";
import { startFleet } from "./fleet.ts";
import { drawUpCard, openCase, type Send } from "./paperwork.ts";
import { connectors, diceFor, pick, settlesWithinSeconds } from "./plan.ts";

// What kills and freezes cannot do: take records back, and move the clock. The carrier books every
// request that it gets, and lists each as late as it may.

const connector = "look-up";
const shipmentsEach = 8;
const stageShares = { unheard_of: 25, case_open: 25, card_up: 25, approved: 25 };
const waitMsMax = 4 * minuteMs;

interface ShownCase {
  openedAt: string;
  bookings: { status: string }[];
}

export type Drilled = Awaited<ReturnType<typeof playDrills>>;

export async function playDrills(seed: number, folder: string, onProgress: (what: string) => void) {
  const dice = diceFor(seed);
  const line = { isLookUpDown: false, onOrder: (_call: Call): unknown => false };
  const carrier = await startCarrier({ [connector]: connectors[connector] }, (call) => {
    if (call.kind === "look_up")
      return line.isLookUpDown ? call.hangUp() : call.reply(call.handle());
    const response = call.handle({ listAfterMs: settlesWithinSeconds * secondMs });
    return line.onOrder(call) ? call.hangUp() : call.reply(response);
  });

  const dataDir = join(folder, "drills");
  const copy = join(folder, "copy");
  const stepFile = join(folder, "clock-step");
  await mkdir(dataDir);
  await writeFile(stepFile, "0");
  const fleet = await startFleet({
    command: ["--import", "./test/chaos/stepped-clock.js", ...scx],
    store: { dataDir },
    configDir: folder,
    extraEnv: { CLOCK_STEP_FILE: stepFile },
    carrier,
    size: 1,
  });
  const { insist } = clerkOf(fleet);
  const send: Send = async <Body>(route: string, body?: object) => {
    const answer = await insist<Body>(route, body);
    if (answer.status >= 300) throw new Refusal(JSON.stringify(answer.body));
    return answer.body;
  };
  const unchecked: string[] = [];
  const shipments: string[] = [];

  /** Takes a shipment as far as the stage, or as far as the desk allows. */
  async function work(shipment: string, stage: keyof typeof stageShares = "approved") {
    if (stage === "unheard_of") return;
    const caseId = await openCase(send, shipment);
    if (stage === "case_open") return;
    try {
      const { id, digest } = await drawUpCard(send, caseId, connector);
      if (stage === "card_up") return;
      await send(`POST proposals/${id}/decision`, { decision: "approve", digest });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  const caseOf = async (shipment: string) =>
    send<ShownCase>(`GET cases/${await openCase(send, shipment)}`);

  /** Keeps trying to book each, as a desk that sees it unbooked would, until it is shown as held. */
  async function bookUntilShown(names: string[]) {
    const waiting = new Set(names);
    for (const until = Date.now() + waitMsMax; waiting.size > 0; await sleep(250)) {
      if (Date.now() > until) throw new Error(`Never booked: ${[...waiting].join(", ")}.`);
      for (const shipment of waiting) {
        const statuses = (await caseOf(shipment)).bookings.map(({ status }) => status).join();
        if (/\b(booked|mismatch)\b/.test(statuses)) waiting.delete(shipment);
        else if (!/authorized|sending|unknown/.test(statuses)) await work(shipment);
      }
    }
  }

  /** The copy catches each shipment at another stage, and the server dies at one of the orders. */
  async function loseHistory(
    drill: string,
    keep: () => Promise<void>,
    putBack: () => Promise<void>,
  ) {
    const names = Array.from({ length: shipmentsEach }, (_, n) => `${drill}-${n}`);
    shipments.push(...names);
    line.isLookUpDown = true;
    for (const name of names) await work(name, pick(dice("stage", name), stageShares));
    await keep();
    line.isLookUpDown = false;

    let ordersLeft = 1 + Math.floor(((1 + dice("cue", drill)) * shipmentsEach) / 2);
    line.onOrder = () => --ordersLeft <= 0;
    for (const name of names) await work(name);
    for (const until = Date.now() + waitMsMax; ordersLeft > 0; await sleep(10)) {
      if (Date.now() > until) throw new Error(`The orders of the ${drill} never came.`);
    }
    await fleet.kill();
    line.onOrder = () => false;

    await rm(dataDir, { recursive: true });
    await putBack();
    line.isLookUpDown = true;
    await fleet.revive();
    return names;
  }

  async function rollBack() {
    const keep = async () => {
      await fleet.kill();
      await cp(dataDir, copy, { recursive: true });
      await fleet.revive();
    };
    const names = await loseHistory("rollback", keep, () => cp(copy, dataDir, { recursive: true }));
    for (const name of names) await work(name);
    line.isLookUpDown = false;
    await bookUntilShown(names);
  }

  async function restore() {
    const file = join(folder, "backup.gz");
    const keep = async () => {
      const headers = { authorization: `Bearer ${fleet.token}` };
      const url = `${fleet.named("1").url}/api/v1/backups`;
      const response = await fetch(url, { method: "POST", headers });
      await writeFile(file, Buffer.from(await response.arrayBuffer()));
    };
    const names = await loseHistory(
      "restore",
      keep,
      async () => void (await fleet.run("restore", file)),
    );
    const reconcile = () => insist("POST journal/gaps/1/reconciliation", { account: "Compared." });
    for (const name of names) await work(name);
    if ((await reconcile()).status < 300) unchecked.push("gap 1");

    line.isLookUpDown = false;
    const { status, body } = await reconcile();
    if (status >= 300) throw new Error(`The gap stayed open: ${JSON.stringify(body)}`);
    await send("PUT workspace/sending", { paused: false });
    await bookUntilShown(names);
  }

  async function stepClock() {
    const names = Array.from({ length: shipmentsEach }, (_, n) => `clock-${n}`);
    shipments.push(...names);
    let stepMs = 0;
    line.onOrder = ({ shipment }) => {
      // Each reply is lost, and the clock jumps while the carrier does not list the booking yet.
      stepMs +=
        pick(dice("way", shipment ?? ""), { on: 75, back: 25 }) === "on" ? hourMs : -minuteMs;
      void writeFile(stepFile, String(stepMs));
      return true;
    };
    for (const name of names) await work(name);
    await bookUntilShown(names);

    const { openedAt } = await caseOf("clock-witness");
    const isStepped = Math.abs(Date.parse(openedAt) - Date.now() - stepMs) < minuteMs / 2;
    if (!isStepped) throw new Error("The store's clock did not follow the steps.");
  }

  try {
    const drills = { "A restore": restore, "A rollback": rollBack, "Clock steps": stepClock };
    for (const [name, drill] of Object.entries(drills)) {
      onProgress(name);
      await drill();
    }
    const booked = carrier.books().filter(({ status }) => status === "booked");
    const held = groupBy(booked, ({ shipment }) => shipment.reference);
    const holding = (isWrong: (count: number) => boolean) =>
      shipments.filter((name) => isWrong(held.get(name)?.length ?? 0));
    const findings = {
      duplicates: holding((count) => count > 1),
      unbooked: holding((count) => count === 0),
      unchecked,
    };
    return { shipments: shipments.length, findings };
  } finally {
    await fleet.kill();
    await carrier.close();
    await writeFile(join(folder, "server-drills.log"), fleet.named("1").log.join("\n"));
  }
}

class Refusal extends Error {}
