import type {
  BookingRequest,
  CancellationRequest,
  QuoteRequest,
} from "../../domain/booking/connector.ts";
import type { Cargo } from "../../domain/decision/cargo.ts";
import { decimalAmount, type Money } from "../../domain/money.ts";

export function quoteBody(request: QuoteRequest) {
  const { neededBy, cargo } = request;
  return { shipment: shipmentIn(request), units: cargo.units, neededBy, cargo: cargoIn(cargo) };
}

export function bookingBody({ reference, notAfter, action }: BookingRequest) {
  return {
    reference,
    notAfter,
    shipment: shipmentIn(action),
    provider: action.provider,
    mode: action.mode,
    quoteId: action.quoteId,
    quoteVersion: action.quoteVersion,
    eta: action.eta,
    units: action.units,
    cost: moneyIn(action.cost),
    ...(action.cargo && { cargo: cargoIn(action.cargo) }),
  };
}

export function cancellationBody({ reference, notAfter, bookingReference }: CancellationRequest) {
  return { reference, notAfter, bookingReference };
}

function shipmentIn(about: Pick<QuoteRequest, "shipmentReference" | "origin" | "destination">) {
  const { shipmentReference, origin, destination } = about;
  return { reference: shipmentReference, origin, destination };
}

function cargoIn({ customs, ...cargo }: Cargo) {
  return { ...cargo, ...(customs && { customs: { ...customs, value: moneyIn(customs.value) } }) };
}

function moneyIn(money: Money) {
  return { amount: decimalAmount(money), currency: money.currency };
}
