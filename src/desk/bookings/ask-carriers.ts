import { setTimeout as sleep } from "node:timers/promises";
import type { Booking } from "../../domain/booking/booking.ts";
import type { BookingLookupHints, Connector } from "../../domain/booking/connector.ts";
import {
  type CarrierListing,
  handleReferenceOf,
  nextOrdinal,
  presumedElsewhere,
} from "../../domain/booking/purchase.ts";
import { openCaseOf } from "../../domain/case/shipment-record.ts";
import { purchaseReferenceOf, wireReferenceOf } from "../../domain/decision/action.ts";
import { bookAction } from "../../domain/decision/book-action.ts";
import { digestsOnceSentBy } from "../../store/evidence/in-doubt.ts";
import type { ShipmentContext } from "../context.ts";
import { connectorNamed } from "../services.ts";
import { situationOf } from "../situation.ts";

/** An attempt that never arrived, or that went by phone, uses a number and leaves no trace. */
export const lookAhead = { usual: 6, afterLoss: 16 };
/** A carrier that lists something under every reference must not be asked for ever. */
const roundsMax = 20;
/** Other carriers get only this long, so that their outage holds up no order. */
const otherCarrierWaitMs = 600;

interface Question extends Omit<CarrierListing, "connector" | "records"> {
  lookupHints?: BookingLookupHints;
}

/** What to ask one connector about one shipment. */
export interface CarrierLookupPlan {
  connector: Connector;
  questions: Question[];
  /** Where it can be asked by our reference: the numbers to ask for as well. */
  ordinals?: { from: number; count: number; referenceOf(ordinal: number): string };
  /** This is the booking's own connector, so its answer is required. */
  isRequired: boolean;
}

export interface CarrierLookupResults {
  listings: CarrierListing[];
  unanswered: CarrierLookupPlan[];
}

/** Every way in which a carrier could show a purchase for this shipment that we have lost. */
export async function inquiriesAbout(context: ShipmentContext, ahead: number, order?: Booking) {
  const { services, record, installationId } = context;
  const shipment = record.shipment.reference;
  const askable = services.connectors.filter(({ findsByReference }) => findsByReference);
  const mayHaveDigests = askable.length > 0 && context.hasCardsSentByDigest;
  const digests = mayHaveDigests ? await digestsOnceSentBy(context.db, shipment) : [];

  const byDigest = digests.map((digest) => wireReferenceOf(installationId, digest));
  const ordinals = {
    from: nextOrdinal(record.bookings.filter(({ status }) => status !== "authorized")),
    count: ahead,
    referenceOf: (ordinal: number) => purchaseReferenceOf(installationId, shipment, ordinal),
  };
  const byReference = askable.map((connector): CarrierLookupPlan => {
    const { name } = connector.profile;
    const references = [...byDigest, ...presumedElsewhere(record.bookings, name)];
    const questions = references.map((reference) => ({ reference }));
    return { connector, questions, ordinals, isRequired: name === order?.action.connector.name };
  });
  // Two connectors may reach one carrier, and then the order's own should speak for it.
  const inquiries = [...byReference, ...inquiriesByHandle(context, order)];
  return inquiries.sort((a, b) => Number(b.isRequired) - Number(a.isRequired));
}

/** A carrier that sells by a quote's handle is asked about each handle that we believe unbought. */
function inquiriesByHandle(context: ShipmentContext, order?: Booking): CarrierLookupPlan[] {
  const { services, record, installationId } = context;
  const bought = record.bookings.filter(
    ({ dispatch, foundAt }) => dispatch.attempts > 0 || foundAt,
  );
  const isInHand = ({ id }: { id: string }) => id === order?.action.optionId;
  const current = record.options.filter(({ caseId }) => caseId === openCaseOf(record)?.id);
  // One question a handle. The last option with it is the one that is asked by.
  const options = [...current, ...current.filter(isInHand)];

  return [...new Map(options.map((option) => [option.handle, option])).values()].flatMap(
    (option) => {
      const { handle } = option;
      const connector = connectorNamed(services, option.connector);
      if (!handle || !connector?.profile.declares.lookup) return [];
      if (bought.some(({ action }) => action.handle === handle)) return [];

      const action = bookAction(option, connector.profile, situationOf(context, option.caseId, 0));
      const question: Question = {
        reference: handleReferenceOf(installationId, handle),
        quote: { ...option, handle },
        lookupHints: { action, handles: [handle] },
      };
      return [{ connector, questions: [question], isRequired: isInHand(option) }];
    },
  );
}

/** Asks every carrier at once. With `inHaste`, only the order's own carrier is waited for long. */
export async function askCarriers(
  inquiries: CarrierLookupPlan[],
  { inHaste }: { inHaste: boolean },
) {
  const results = await Promise.all(
    inquiries.map(async (inquiry) => {
      const listings: CarrierListing[] = [];
      const isOptional = inHaste && !inquiry.isRequired;
      const isAnswered = await Promise.race([
        askUntilUnused(inquiry, listings),
        ...(isOptional ? [sleep(otherCarrierWaitMs, false)] : []),
      ]);
      return { inquiry, isAnswered, listings };
    }),
  );
  return {
    listings: results.flatMap(({ listings }) => listings),
    unanswered: results.filter(({ isAnswered }) => !isAnswered).map(({ inquiry }) => inquiry),
  } satisfies CarrierLookupResults;
}

/** Asks on until enough numbers in a row are unused. False if any question got no answer. */
async function askUntilUnused(
  { connector, questions, ordinals }: CarrierLookupPlan,
  listings: CarrierListing[],
) {
  let askedUpTo = (ordinals?.from ?? 1) - 1;
  let lastUsed = askedUpTo;

  for (let round = 0; round < roundsMax; round += 1) {
    const asking = round === 0 ? [...questions] : [];
    while (ordinals && askedUpTo < lastUsed + ordinals.count) {
      askedUpTo += 1;
      asking.push({ reference: ordinals.referenceOf(askedUpTo), ordinal: askedUpTo });
    }
    if (asking.length === 0) return true;

    const answers = await Promise.all(
      asking.map(async (question) => {
        // With several questions to a booking, one lost answer should not cost it a whole try.
        const listing = (await ask(connector, question)) ?? (await ask(connector, question));
        if (listing) listings.push(listing);
        return listing;
      }),
    );
    if (answers.includes(null)) return false;
    const used = answers.map((listing) => (listing?.records.length && listing.ordinal) || 0);
    lastUsed = Math.max(lastUsed, ...used);
  }
  return false;
}

async function ask({ carrier, profile }: Connector, { lookupHints, ...question }: Question) {
  const answer = await carrier?.findBookings(question.reference, lookupHints);
  if (answer?.kind !== "answered") return null;
  return { ...question, connector: profile, records: answer.records } satisfies CarrierListing;
}
