import type { BookingRequest, CancellationRequest } from "../../domain/booking/connector.ts";
import { decimalAmount } from "../../domain/money.ts";

export function bookingBody({ reference, notAfter, action }: BookingRequest) {
  return {
    reference,
    notAfter,
    shipment: {
      reference: action.shipmentReference,
      origin: action.origin,
      destination: action.destination,
    },
    provider: action.provider,
    mode: action.mode,
    quoteId: action.quoteId,
    quoteVersion: action.quoteVersion,
    eta: action.eta,
    units: action.units,
    cost: { amount: decimalAmount(action.cost), currency: action.cost.currency },
  };
}

export function cancellationBody({ reference, notAfter, bookingReference }: CancellationRequest) {
  return { reference, notAfter, bookingReference };
}
