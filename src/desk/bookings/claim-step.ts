import type { Booking } from "../../domain/booking/booking.ts";
import type { Carrier } from "../../domain/booking/connector.ts";
import type { Declaration } from "../../domain/booking/declaration.ts";
import {
  markRefused,
  markResending,
  markSending,
  markUnknown,
} from "../../domain/booking/dispatch.ts";
import { withDispatch } from "../../domain/booking/order.ts";
import { nextRecheck, type Step } from "../../domain/booking/schedule.ts";
import { type Evidence, stating } from "../../domain/case/evidence.ts";
import { conflict } from "../../domain/refusal.ts";
import { systemActorId } from "../../domain/roles.ts";
import { type Instant, plusMs, secondMs } from "../../domain/time.ts";
import { leaseIfDue, setDue } from "../../store/desk/bookings.ts";
import { stepFor } from "../commit.ts";
import { connectorFor, type Desk } from "../desk.ts";
import { type LockedFile, withBooking } from "../open-file.ts";
import { lastCheck } from "./last-check.ts";
import { type AnyOrder, recordOrder } from "./record-order.ts";

/** The right to make one call to the carrier, granted by a committed transaction. */
export interface Errand {
  kind: "send" | "look_up";
  bookingId: string;
  order: AnyOrder;
  carrier: Carrier;
  declares: Declaration;
  /** By the database's clock, and so before the call itself. */
  startedAt: Instant;
}

/** Takes the booking's next step, if one is due. What needs the network comes back as an errand. */
export function claimStep(desk: Desk, bookingId: string): Promise<Errand | null> {
  return withBooking(desk, bookingId, async (booking, locked) => {
    const step = stepFor(booking, locked);
    if (step && step.at <= locked.now) return take(step, booking, locked);
    await setDue(locked.db, bookingId, step?.at ?? null);
    return null;
  });
}

async function take({ kind, order }: Step, booking: Booking, locked: LockedFile) {
  const { desk, now } = locked;
  const connector = connectorFor(desk, order);

  async function record(changed: AnyOrder, event: string, evidence?: Evidence[]): Promise<null> {
    await recordOrder(locked, booking, changed, { actorId: systemActorId, event, evidence });
    return null;
  }
  function errand(errandKind: Errand["kind"], current: AnyOrder): Errand | null {
    if (!connector?.carrier) return null;
    const { carrier, profile } = connector;
    const claim = { bookingId: booking.id, order: current, startedAt: now };
    return { kind: errandKind, ...claim, carrier, declares: profile.declares };
  }
  async function refusal() {
    const gone = conflict("connector_missing", "Its connector is no longer configured.");
    return (await lastCheck(order, booking, locked)) ?? (connector ? null : gone);
  }

  switch (kind) {
    case "presume_lost":
      return record(markUnknown(order, "interrupted", now), "presumed_lost");

    case "stop_waiting":
      return record(markUnknown(order, "not_confirmed", now), "not_confirmed");

    case "look_up": {
      // The lease outlasts the call, so another server asks only if this one has died.
      const until = plusMs(now, (connector?.profile.declares.timeoutMs ?? 0) + secondMs);
      const isOurs = await leaseIfDue(locked.db, booking.id, now, until);
      return isOurs ? errand("look_up", order) : null;
    }

    case "recheck": {
      const why = await refusal();
      if (why) return record(markRefused(order, why, now), "refused");
      await setDue(locked.db, booking.id, nextRecheck(now));
      return null;
    }

    case "send": {
      const why = await refusal();
      if (why) return record(markRefused(order, why, now), "refused");
      const sending = markSending(order, now);
      await record(sending, "sending");
      return errand("send", sending);
    }

    case "resend": {
      const why = await refusal();
      if (why) {
        const note = stating("system", order.id, `It will not be sent again. ${why.message}`);
        return record(withDispatch(order, { resendBarred: true }), "resend_barred", [note]);
      }
      const resending = markResending(order, now);
      const attempt = `Attempt ${resending.dispatch.attempts} goes out, under the same reference.`;
      await record(resending, "resending", [stating("system", order.id, attempt)]);
      return errand("send", resending);
    }
  }
}
