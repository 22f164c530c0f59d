import {
  type CarrierResponse,
  callCarrier,
  recordResponse,
} from "../../src/desk/bookings/advance.ts";
import { type CarrierCall, claimStep } from "../../src/desk/bookings/claim-step.ts";
import { replanUnsettled } from "../../src/desk/bookings/replan.ts";
import { isUnsettled } from "../../src/domain/booking/booking.ts";
import { Refused } from "../../src/domain/refusal.ts";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import type { Fault } from "./faults.ts";
import { dieBeforeCommit, Ended, ordersIn, type Row, type Scene } from "./scene.ts";

/** Any number of servers on one store. Each takes one due step, and may die or freeze in it. */
export class Servers {
  readonly #scene: Scene;
  /** By booking, the due time for which a server is on its way. */
  readonly #expected = new Map<string, number>();
  #started = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Does the scheduler's work: sends a server to each booking that the store says will be due. */
  plan(): void {
    const { timeline } = this.#scene.chronicle;
    for (const row of this.#scene.rows) {
      const { id } = row.record;
      if (!row.due_at) continue;
      const dueMs = row.due_at.getTime() - this.#scene.clockStepMs;
      if (this.#expected.get(id) === dueMs) continue;

      this.#expected.set(id, dueMs);
      const delayMs = Math.max(dueMs - timeline.nowMs, 0) + this.#latenessMs(row);
      timeline.after(delayMs, () => this.#wake(id, dueMs), { isAwaited: false });
    }
  }

  /** A busy server comes late. The longer nothing has moved the later, which keeps histories short. */
  #latenessMs({ record }: Row): number {
    const { timeline, dice } = this.#scene.chronicle;
    const moves = [record, ...record.cancellations].map(({ statusSince }) =>
      Date.parse(statusSince),
    );
    const quietMs = this.#scene.losesHistory ? 0 : timeline.nowMs - Math.max(...moves);
    if (!isUnsettled(record)) return dice.between(0, 10 * (quietMs + 2 * secondMs));
    const slack = quietMs > 30 * secondMs ? 4 : 1;
    return dice.between(0, 500 + slack * quietMs);
  }

  async #wake(id: string, dueMs: number): Promise<void> {
    if (this.#expected.get(id) !== dueMs) return;
    this.#expected.delete(id);
    const { chronicle, rows } = this.#scene;
    if (!rows.some(({ record }) => record.id === id)) return;
    if (chronicle.strikes("two servers take one job", id)) {
      chronicle.timeline.after(chronicle.dice.duration(1, 3 * secondMs), () => this.#run(id));
    }
    await this.#run(id);
  }

  /** A loss of history ends every server, and may take the booking with it. */
  async #run(id: string): Promise<void> {
    await this.#step(id).catch((error) => {
      const isGone = this.#scene.losesHistory && error instanceof Refused;
      if (!(error instanceof Ended) && !isGone) throw error;
    });
  }

  /** `advance`, taken apart so that something can go wrong at each of its joints. */
  async #step(id: string): Promise<void> {
    const scene = this.#scene;
    const { services, chronicle } = scene;
    const { timeline, dice } = chronicle;
    this.#started += 1;
    const server = `server ${this.#started}`;
    const strikes = (fault: Fault) => chronicle.strikes(fault, server);
    const freeze = () => timeline.sleep(dice.duration(2 * secondMs, 5 * minuteMs));

    if (strikes("crash inside the claim")) {
      await dieBeforeCommit(services, (dying) => claimStep(dying, id));
      return this.#restart();
    }
    const call = await claimStep(services, id);
    if (call) chronicle.note(server, `claims ${call.kind} for ${call.order.id}`);
    await scene.look();
    if (!call) return;

    if (strikes("crash before the call")) return this.#restart();
    if (strikes("freeze before the call")) await freeze();
    const heard = await callCarrier(services, call);
    if (strikes("crash after the call")) return this.#restart();
    if (strikes("freeze after the call")) await freeze();
    if (strikes("crash inside the recording")) {
      await dieBeforeCommit(services, (dying) => recordResponse(dying, call, heard));
      return this.#restart();
    }

    const record = async () => {
      await recordResponse(services, call, heard);
      chronicle.note(server, `records, for ${call.order.id}: ${gistOf(heard)}`);
      await scene.look();
    };
    if (this.#wasTakenOver(call)) chronicle.happens("late reply after a takeover", server);
    await record();
    // The commit went through and its confirmation did not, so `advance` tries again.
    if (call.kind === "send" && strikes("reply recorded twice")) {
      await timeline.sleep(dice.duration(secondMs, 4 * secondMs));
      await record();
    }
  }

  #wasTakenOver({ kind, order }: CarrierCall): boolean {
    const current = ordersIn(this.#scene).find(({ id }) => id === order.id);
    return kind === "send" && current?.status !== order.status;
  }

  async #restart(): Promise<void> {
    const { chronicle } = this.#scene;
    this.plan();
    await chronicle.timeline.sleep(chronicle.dice.duration(secondMs, 30 * secondMs));
    this.#scene.startProcess();
    await replanUnsettled(this.#scene.services);
    await this.#scene.look();
  }
}

function gistOf({ evidence: [first] }: CarrierResponse): string {
  return first && "statement" in first ? first.statement : "";
}
