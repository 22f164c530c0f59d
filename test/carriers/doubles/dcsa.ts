import { createHmac, randomUUID } from "node:crypto";
import { serveDouble } from "./double.ts";

// A provider of DCSA Booking 2.0. test/samples holds all that it says to the specification.

export const consumerKey = "made-up-consumer-key";
export const notificationSecret = btoa("a made-up secret, for tests only");

export function errorReply({ method, url }, status: number, message = "No.") {
  const body = {
    httpMethod: method,
    requestUri: url.pathname,
    statusCode: status,
    statusCodeText: "Refused",
    errorDateTime: "2027-01-04T09:00:00Z",
    errors: [{ errorCodeText: "refused", errorCodeMessage: message }],
  };
  return { status, body };
}

export function charge(chargeName: string, currencyAmount: number, currencyCode = "USD") {
  const basis = { calculationBasis: "Per booking", unitPrice: currencyAmount, quantity: 1 };
  return { chargeName, currencyAmount, currencyCode, paymentTermCode: "PRE", ...basis };
}

export function signed(body: string, secret = notificationSecret) {
  const hmac = createHmac("sha256", Buffer.from(secret, "base64")).update(body).digest("hex");
  return { "content-type": "application/json", "notification-signature": `sha256=${hmac}` };
}

/** A lightweight notification leaves the booking out, and our reference with it. */
export function notificationOf(booking, { full = true } = {}) {
  const { bookingStatus, bookingCancellationStatus } = booking;
  const { carrierBookingRequestReference, carrierBookingReference, feedbacks, ...rest } = booking;
  const references = { carrierBookingRequestReference, carrierBookingReference };
  return JSON.stringify({
    specversion: "1.0",
    id: randomUUID(),
    source: "urn:loopback-carrier",
    type: "org.dcsa.booking.v2",
    time: "2027-01-04T09:00:00Z",
    datacontenttype: "application/json",
    subscriptionReference: "subscription-1",
    data: {
      bookingStatus,
      bookingCancellationStatus,
      ...references,
      ...(full && { booking: { ...references, ...rest } }),
    },
  });
}

const kindOf = ({ method }) => ({ POST: "book", GET: "lookup", PATCH: "cancel" })[method];

/** `accepts` is its gateway, which judges the Authorization header and answers with no body. */
export async function startDcsaCarrier(accepts = (_authorization?: string) => true) {
  const bookings = [];
  /** What it has taken with a 202, and how it means to decide. */
  const undecided = new Map();
  /** A new request has no status yet, so its first read has no body. */
  const unprocessed = new Set();
  /** The standard lets a request's reference lapse once the booking has one of its own. */
  const habits = { forgetsRequests: false };

  function take(request, treatment) {
    const booking = {
      ...request.body,
      carrierBookingRequestReference: `cbrr/${randomUUID()}`,
      bookingStatus: "RECEIVED",
    };
    bookings.push(booking);
    unprocessed.add(booking);
    undecided.set(booking, () =>
      treatment.outcome === "declined" ? reject(booking) : confirm(booking, treatment),
    );
    const { carrierBookingRequestReference } = booking;
    return { status: 202, body: { carrierBookingRequestReference } };
  }

  function reject(booking) {
    const feedback = { severity: "ERROR", code: "INFORMATIONAL_MESSAGE", message: "No space." };
    Object.assign(booking, { bookingStatus: "REJECTED", feedbacks: [feedback] });
  }

  function confirm(booking, { cost = { amount: "4200" }, ...terms } = {}) {
    const [loading, discharge] = booking.shipmentLocations.map(({ location }) => location);
    const leg = {
      transportPlanStage: "MNC",
      transportPlanStageSequenceNumber: 1,
      loadLocation: loading,
      dischargeLocation: discharge,
      plannedDepartureDate: "2027-01-05",
      plannedArrivalDate: terms.arrival ?? booking.expectedArrivalAtPlaceOfDeliveryEndDate,
    };
    const freight = [charge("Ocean freight", Number(cost.amount) - 200.1), charge("Bunker", 200.1)];
    Object.assign(booking, {
      bookingStatus: "CONFIRMED",
      carrierBookingReference: `CBR${randomUUID().slice(0, 8).toUpperCase()}`,
      confirmedEquipments:
        terms.equipments ??
        booking.requestedEquipments.map(({ ISOEquipmentCode, units }) => ({
          ISOEquipmentCode,
          units,
        })),
      transportPlan: (terms.legs ?? [{}]).map((changes) => ({ ...leg, ...changes })),
      shipmentCutOffTimes: [{ cutOffDateTimeCode: "FCO", cutOffDateTime: "2027-01-04T18:00:00Z" }],
      charges: terms.charges ?? freight,
    });
  }

  function cancel(request, booking, name: string, { outcome = "done" }) {
    const isInForm = request.body?.bookingCancellationStatus === "CANCELLATION_RECEIVED";
    const isConfirmed = ["CONFIRMED", "PENDING_AMENDMENT"].includes(booking.bookingStatus);
    if (!isInForm || !isConfirmed || name !== booking.carrierBookingReference) {
      return errorReply(request, 409);
    }
    const decision =
      outcome === "declined"
        ? { bookingCancellationStatus: "CANCELLATION_DECLINED" }
        : { bookingCancellationStatus: "CANCELLATION_CONFIRMED", bookingStatus: "CANCELLED" };
    booking.bookingCancellationStatus = "CANCELLATION_RECEIVED";
    undecided.set(booking, () => Object.assign(booking, decision));
    return { status: 202, body: "" };
  }

  const server = await serveDouble(kindOf, (request, treatment) => {
    if (!accepts(request.headers.authorization)) return { status: 401, body: "" };
    if (request.headers["consumer-key"] !== consumerKey) return errorReply(request, 401);
    const [, , path, name] = request.url.pathname.slice(1).split("/").map(decodeURIComponent);
    if (path === "bookings" && request.method === "POST") return take(request, treatment);

    const booking = bookings.find((each) =>
      [each.carrierBookingRequestReference, each.carrierBookingReference].includes(name),
    );
    const hasLapsed = habits.forgetsRequests && (booking?.carrierBookingReference ?? name) !== name;
    if (!booking || hasLapsed) return errorReply(request, 404);
    if (request.method === "PATCH") return cancel(request, booking, name, treatment);
    return unprocessed.delete(booking) ? { status: 202, body: "" } : { status: 200, body: booking };
  });

  return {
    ...server,
    settings: {
      url: `${server.url}/dcsa`,
      headers: { "Consumer-Key": consumerKey },
      notificationSecret,
    },
    bookings,
    habits,
    /** Decides all that it has taken, and returns the bookings that changed. */
    decide() {
      const changed = [...undecided.keys()];
      for (const decide of undecided.values()) decide();
      undecided.clear();
      unprocessed.clear();
      return changed;
    },
  };
}
