import {
  type BookingStatus,
  bookingLifecycle,
  bookingStatuses,
} from "../../domain/booking/lifecycle.ts";
import { type Instant, msBetween, secondMs } from "../../domain/time.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import {
  lastEntryAt,
  unknownCancellations,
  unsealedEntries,
  unsettledBookings,
  waitingMessages,
} from "../../store/health/vitals.ts";
import type { Services } from "../services.ts";
import { readGaps, resumeRefusal } from "../workspace/pause.ts";
import { recordsSetAside } from "./set-aside.ts";

export type Vitals = Awaited<ReturnType<typeof readVitals>>;

const unsettledStatuses: BookingStatus[] = bookingStatuses.filter(
  (status) => !bookingLifecycle[status].settled,
);

/** Reads what is waiting and for how long, for the metrics and `scx doctor`. */
export async function readVitals({ db, clock }: Pick<Services, "db" | "clock">) {
  const { sendingPaused } = await readWorkspace(db);
  const gap = sendingPaused ? resumeRefusal(await readGaps(db)) : null;
  const bookings = await unsettledBookings(db);
  const cancellations = await unknownCancellations(db);
  const unsealed = await unsealedEntries(db);
  const outbox = await waitingMessages(db);
  const lastEntry = await lastEntryAt(db);
  const now = await clock.now(db);

  const aged = ({ count, since }: { count: number; since: Instant | null }) => ({
    count,
    oldestSeconds: since ? Math.max(0, msBetween(since, now) / secondMs) : 0,
  });
  return {
    now,
    lastEntryAt: lastEntry,
    sendingPaused,
    resumeObstacle: gap?.message ?? null,
    unsettledBookings: unsettledStatuses.map((status) => ({
      status,
      ...aged(bookings.find((row) => row.status === status) ?? { count: 0, since: null }),
    })),
    unknownCancellations: aged(cancellations),
    unsealedEntries: aged(unsealed),
    setAside: recordsSetAside(db),
    outbox: outbox.map(({ channel, isFailing, ...rest }) => ({
      channel,
      isFailing,
      ...aged(rest),
    })),
  };
}
