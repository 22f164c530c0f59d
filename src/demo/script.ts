import { workUntilIdle } from "../desk/bookings/worker.ts";
import { decide } from "../desk/decisions/decide.ts";
import { propose } from "../desk/decisions/propose.ts";
import type { Services } from "../desk/services.ts";
import { viewBooking } from "../desk/views/booking-view.ts";
import { viewCard } from "../desk/views/card-view.ts";
import { viewCase } from "../desk/views/case-view.ts";
import { found, Refused } from "../domain/refusal.ts";
import type { Actor } from "../domain/roles.ts";
import { counted } from "../domain/text.ts";
import { secondMs } from "../domain/time.ts";
import { catalogVersion } from "./catalog.ts";
import type { ControlledClock } from "./clock.ts";
import { bookingLines, cardLines, caseLines, standingLine } from "./narration.ts";
import { listingLagMs } from "./sandbox/carrier.ts";
import type { Ledger } from "./sandbox/ledger.ts";
import type { Cast } from "./seed.ts";

export interface Stage {
  services: Services;
  clock: ControlledClock;
  cast: Cast;
  ledger: Ledger;
  say(...lines: string[]): void;
}

export const referenceCases = ["SCX-2026-071", "SCX-2026-072", "SCX-2026-073"] as const;

/** Plays the reference run. Every figure that it prints is read from the store or the ledger. */
export async function playScript(stage: Stage): Promise<void> {
  const [first, second, third] = referenceCases;
  stage.say(
    `Exception Commander reference run, catalog v${catalogVersion}. All of it is synthetic.`,
  );
  await denyThenApprove(stage, first);
  await loseTheReply(stage, second);
  await introduce(stage, third);
  stage.say(
    "",
    `The carrier's ledger holds ${counted(stage.ledger.bookings.length, "booking")} in all.`,
  );
}

async function denyThenApprove(stage: Stage, caseId: string): Promise<void> {
  const { services, say } = stage;
  const { operator } = stage.cast;
  await introduce(stage, caseId);

  const first = await present(stage, caseId, "The operator proposes it.");
  const reason = "Check the surcharges first.";
  await decide(services, operator, first.id, { decision: "deny", digest: first.digest, reason });
  say("", `The operator denies ${first.id}.`);
  await takeStock(stage, caseId);

  const second = await present(stage, caseId, "The operator asks again.");
  const bookingId = await approve(stage, operator, second);
  await workUntilIdle(services);
  say("", `The operator approves ${second.id}.`, ...(await report(stage, bookingId)));
  await takeStock(stage, caseId);

  const replayed = await approve(stage, operator, second);
  await workUntilIdle(services);
  say("", "The same approval is replayed.", ...(await report(stage, replayed)));
  await takeStock(stage, caseId);
}

async function loseTheReply(stage: Stage, caseId: string): Promise<void> {
  const { services, clock, cast, say } = stage;
  await introduce(stage, caseId);

  const card = await present(stage, caseId, "The operator proposes it.");
  say(
    "",
    "The operator tries to approve it.",
    `  ${await turnedAway(approve(stage, cast.operator, card))}`,
  );

  const bookingId = await approve(stage, cast.manager, card);
  await workUntilIdle(services);
  say(
    "",
    "The manager approves. The carrier's reply is lost.",
    ...(await report(stage, bookingId)),
  );

  clock.advance(secondMs);
  await workUntilIdle(services);
  say("", "The carrier is asked, and lists nothing yet.", ...(await report(stage, bookingId)));

  clock.advance(listingLagMs);
  await workUntilIdle(services);
  say("", "The carrier is asked again.", ...(await report(stage, bookingId)));
  await takeStock(stage, caseId);
}

async function introduce({ services, cast, say }: Stage, caseId: string): Promise<void> {
  say("", ...caseLines(await viewCase(services, cast.operator, caseId)));
}

async function present({ services, cast, say }: Stage, caseId: string, caption: string) {
  const { version, recommendation } = await viewCase(services, cast.operator, caseId);
  const optionId = found(recommendation.optionId, "recommendation", caseId);
  const { id } = await propose(services, cast.operator, caseId, {
    optionId,
    expectedVersion: version,
  });
  const card = await viewCard(services, cast.operator, id);
  say("", caption, ...cardLines(card));
  return card;
}

async function approve({ services }: Stage, actor: Actor, card: { id: string; digest: string }) {
  const booking = await decide(services, actor, card.id, {
    decision: "approve",
    digest: card.digest,
  });
  return found(booking, "booking", card.id).id;
}

async function turnedAway(attempt: Promise<unknown>): Promise<string> {
  try {
    await attempt;
  } catch (error) {
    if (error instanceof Refused) return `Refused (${error.refusal.code}): ${error.message}`;
    throw error;
  }
  throw new Error("The reference run expected a refusal, and there was none.");
}

async function report({ services, cast }: Stage, bookingId: string): Promise<string[]> {
  return bookingLines(await viewBooking(services, cast.operator, bookingId));
}

async function takeStock({ services, cast, ledger, say }: Stage, caseId: string): Promise<void> {
  const current = await viewCase(services, cast.operator, caseId);
  const held = ledger.bookings.filter(
    (each) => each.shipment.reference === current.shipmentReference,
  );
  say(standingLine(current, held.length));
}
