import { typedEtaRefusal } from "../../domain/booking/booking.ts";
import { quotedEvidence } from "../../domain/case/evidence.ts";
import { isUndone, undeliveredLines } from "../../domain/case/shipment.ts";
import { type Change, openCaseOf } from "../../domain/case/shipment-record.ts";
import { isReportedKind, openClaimsOn } from "../../domain/claims/claim.ts";
import { dateRefusal, factsOfReport, type Report } from "../../domain/facts/by-hand.ts";
import { conflict, invalid, notFound, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { counted, untrusted } from "../../domain/text.ts";
import { claimChange } from "../claims/change-claim.ts";
import { commit } from "../commit.ts";
import { bookingIn, type ShipmentContext, withShipment } from "../context.ts";
import { commentBy, editBy, enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { commitEdits } from "./edit-shipments.ts";

export interface News extends Report {
  /** The reporter's own words. */
  note?: string;
  /** What the carrier or anybody else outside wrote. */
  carrierText?: string;
}

/** Records an exception, an ETA, a release or a note, and returns the id of any open case. */
export async function reportNews(
  services: CaseServices,
  actor: Actor,
  reference: string,
  news: News,
) {
  refuseIf(permissionRefusal(actor, "contribute"));
  return withShipment(services, { kind: "shipment", id: reference }, async (locked) => {
    refuseIf(newsRefusal(news, locked) ?? dateRefusal([news.eta]));
    const edit = editBy(actor, factsOfReport(news, locked.now));
    const evidence = () => [
      ...factsIn(news).map((fact) => enteredBy(actor, fact)),
      ...commentBy(actor, news.note),
      ...(news.carrierText ? [quotedEvidence("carrier", untrusted(news.carrierText))] : []),
    ];

    const first = [...claimsToKeep(locked, actor, news), ...newLegEta(locked, news)];
    const before = first.length > 0 ? await commit(locked, actor.id, first) : locked.record;
    const { records } = await commitEdits(locked, actor.id, [
      { record: before, type: "shipment.reported", edit, evidence },
    ]);
    const [record] = records;
    return { caseId: (record && openCaseOf(record)?.id) ?? null };
  });
}

/** A date that comes with a count of units is for those alone, and not for the booking. */
function newLegEta(open: ShipmentContext, { bookingId, eta, unitsAffected }: News): Change[] {
  if (!bookingId || !eta || unitsAffected) return [];
  const booking = { ...bookingIn(open, bookingId), reportedEta: eta.iso };
  return [{ type: "booking.eta_reported", booking }];
}

/** Clearing damage or a shortage lets the goods travel on, which makes good no loss. */
function claimsToKeep(open: ShipmentContext, actor: Actor, { cleared, bookingId }: News) {
  const stored = openCaseOf(open.record);
  const isTravelling = undeliveredLines(open.record.shipment).length > 0;
  if (!stored || !isTravelling || cleared === "loss") return [];
  const statement = "It stays open, though its report was cleared. Drop it if nothing was lost.";
  return openClaimsOn(stored)
    .filter((it) => it.kind === cleared && it.bookingId === (bookingId ?? null) && !it.isWorkedOn)
    .map((claim) =>
      claimChange(open, actor, stored.id, { type: "claim.described", claim, statement }),
    );
}

function newsRefusal(news: News, open: ShipmentContext): Refusal | null {
  const { shipment } = open.record;
  if (isUndone(shipment)) {
    return notFound("shipment_not_found", `There is no shipment ${shipment.reference}.`);
  }
  const isFact = factsIn(news).length > 0;
  if (!isFact && !news.note && !news.carrierText) {
    return invalid("empty_report", "A report needs an exception, an ETA, a release or some text.");
  }
  const kinds = [news.exception, news.cleared].filter((kind) => kind !== undefined);
  const isForClaim = !news.eta && kinds.every(isReportedKind);
  if (isFact && !isForClaim && undeliveredLines(shipment).length === 0) {
    const message =
      "This shipment is delivered or cancelled, so only damage, shortage or loss can be reported.";
    return conflict("shipment_ended", message);
  }
  if (news.bookingId && bookingIn(open, news.bookingId).status !== "booked") {
    return conflict("not_a_recovery_leg", `${news.bookingId} is not booked.`, "bookingId");
  }
  if (news.bookingId && !isFact) {
    const message = "Give the booking's new ETA, or say what has gone wrong or has ended.";
    return invalid("exception_required", message, "exception");
  }
  return news.bookingId ? typedEtaRefusal(bookingIn(open, news.bookingId), news.eta) : null;
}

function factsIn({
  exception,
  unitsAffected,
  eta,
  etaPlace,
  cleared,
  bookingId,
}: Report): string[] {
  const where = bookingId ? ` on recovery leg ${bookingId}` : "";
  const whose = bookingId && unitsAffected ? " of those units" : where;
  const extent = unitsAffected ? `, affecting ${counted(unitsAffected, "unit")}` : "";
  const facts = [
    exception && `Reported${where}: ${exception.replaceAll("_", " ")}${extent}.`,
    cleared && `Cleared${where}: ${cleared.replaceAll("_", " ")}.`,
    eta && `The ETA${whose}${etaPlace ? " at a stop on the way" : ""} is now ${eta.iso}.`,
  ];
  return facts.filter((fact) => fact !== undefined);
}
