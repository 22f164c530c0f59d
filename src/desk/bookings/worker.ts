import type { Booking } from "../../domain/booking/booking.ts";
import { plusMs, secondMs } from "../../domain/time.ts";
import { leaseDueBookings } from "../../store/desk/bookings.ts";
import type { ApprovalSnapshot, CaseServices, RunBookingStep, Services } from "../services.ts";
import { reviewPassedPromises } from "../shipments/review-promises.ts";
import { advanceBooking } from "./advance.ts";

/** Steps mostly wait for carriers, so many run at once. */
export const stepsAtOnceMax = 64;

interface WorkerOptions {
  /** Takes up to so many due bookings, which other servers then leave alone. */
  lease(count: number): Promise<string[]>;
  takeStep: RunBookingStep;
  onError(error: unknown): void;
}

/** Runs this server's booking steps: one at a time for each booking, and no more than it has room for. */
export class BookingWorker {
  readonly #options: WorkerOptions;
  readonly #running = new Map<string, Promise<Booking | undefined>>();
  readonly #runAgain = new Set<string>();
  #isStopping = false;

  constructor(options: WorkerOptions) {
    this.#options = options;
  }

  /** Starts on what is due, once there is room. The rest is left for other servers. */
  async takeDue(): Promise<void> {
    while (this.#room <= 0) await Promise.race(this.#running.values());
    if (this.#isStopping) return;
    for (const bookingId of await this.#options.lease(this.#room)) void this.#start(bookingId);
  }

  /** Does not wait for the scheduler. With no room it does nothing, and the booking stays due. */
  readonly runNow: RunBookingStep = async (bookingId, approval) =>
    this.#room > 0 ? this.#start(bookingId, approval) : undefined;

  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.all(this.#running.values());
  }

  get isStopping(): boolean {
    return this.#isStopping;
  }

  get #room(): number {
    return stepsAtOnceMax - this.#running.size;
  }

  async #start(bookingId: string, approval?: ApprovalSnapshot): Promise<Booking | undefined> {
    if (this.#isStopping) return undefined;
    if (this.#running.has(bookingId)) {
      // The step that is running may have missed whatever made the booking due again.
      this.#runAgain.add(bookingId);
      return this.#running.get(bookingId);
    }
    const step = this.#options
      .takeStep(bookingId, approval)
      .catch((error) => void this.#options.onError(error))
      .finally(() => {
        this.#running.delete(bookingId);
        if (this.#runAgain.delete(bookingId)) void this.#start(bookingId);
      });
    this.#running.set(bookingId, step);
    return step;
  }
}

/** Long enough to begin a step, which then says itself when the booking is next due. */
const leaseMs = 2 * secondMs;

/** It takes no shipment's lock, so a server that is frozen with one cannot hold it up. */
export async function leaseDue({ db, clock }: Pick<Services, "db" | "clock">, count: number) {
  const now = await clock.now(db);
  return leaseDueBookings(db, { now, until: plusMs(now, leaseMs), count });
}

/** Does all that is due, here and now, for a caller that runs no scheduler. */
export async function workUntilIdle(services: CaseServices): Promise<void> {
  while ((await reviewPassedPromises(services)) > 0);
  for (;;) {
    const [bookingId] = await leaseDue(services, 1);
    if (!bookingId) return;
    await advanceBooking(services, bookingId);
  }
}
