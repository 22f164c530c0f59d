import type { Booking } from "../../domain/booking/booking.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import { streams } from "../../domain/journal.ts";
import { invalid, refuseIf } from "../../domain/refusal.ts";
import { dayMs, endOf, monthOf, plusMs, type StatedTime, startOf } from "../../domain/time.ts";
import { readStream } from "../../store/journal.ts";
import type { TransactionContext } from "../context.ts";

/** The booking in the month, and at the exchange rates, of the day on which it was really made. */
export async function backdated(
  booking: Booking,
  bookedOn: StatedTime | undefined,
  { db, now, services: { timeZone } }: TransactionContext,
): Promise<Booking> {
  if (!bookedOn) return booking;
  const [from, until] = [startOf(bookedOn, timeZone), endOf(bookedOn, timeZone)];
  if (from > plusMs(now, dayMs) || until < plusMs(now, -366 * dayMs)) {
    const message = `${bookedOn.iso} is not within the last year. Check the day.`;
    refuseIf(invalid("day_out_of_range", message, "bookedOn"));
  }

  const enacted = await readStream<{ policy: Policy }>(db, streams.policy);
  const policy = enacted.findLast(({ at }) => at <= until)?.data.policy;
  const { pricing } = booking;
  const ratesThen = policy?.currency === pricing.currency ? policy.exchangeRates : {};
  const exchangeRates = { ...pricing.exchangeRates, ...ratesThen };
  const month = monthOf(from < now ? from : now, timeZone);
  return { ...booking, pricing: { ...pricing, exchangeRates, month } };
}
