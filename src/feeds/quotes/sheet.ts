import { meaningOf } from "../spreadsheet/headers.ts";
import { identifierFieldNames, identifierFields } from "../spreadsheet/identifiers.ts";
import type { FieldSpec, SheetKind } from "../spreadsheet/kind.ts";

const fields = {
  reference: {
    label: "Shipment or case",
    kind: "identifier",
    headers: `shipment or case, case, shipment, shipment reference, reference, ref, your reference,
      your ref, customer reference, consignment, load, sendung, sendungsnummer, referenz, referencia`,
  },
  ...identifierFields,
  provider: {
    label: "Carrier",
    kind: "text",
    headers: `carrier, forwarder, freight forwarder, airline, haulier, vendor, supplier, quoted by,
      spediteur, transporteur, transportista`,
  },
  mode: {
    label: "Mode",
    kind: "text",
    headers:
      "transport mode, mode of transport, ship mode, shipping method, mot, transport, service",
  },
  eta: {
    label: "ETA",
    kind: "date",
    headers: `new eta, quoted eta, eta, estimated delivery, expected delivery, estimated arrival,
      delivery, delivery by, arrival, arrives, ankunft`,
  },
  unitsProtected: {
    label: "Units",
    kind: "count",
    headers: "units, quantity, qty, pieces, pcs, menge, anzahl, quantite, cantidad",
  },
  cost: {
    label: "Total price",
    isPrice: true,
    kind: "money",
    headers: `total price, total cost, all in, all in price, total, extra cost, quoted price, cost,
      price, amount, preis, prix, precio`,
  },
  currency: {
    label: "Currency",
    kind: "text",
    headers: "currency code, ccy, curr, cur, wahrung, devise, moneda",
  },
  pricePerUnit: {
    label: "Price per unit",
    isPrice: true,
    kind: "money",
    headers: "rate per unit, cost per unit, per unit, unit price, unit rate, price unit, rate unit",
  },
  pricePerKg: {
    label: "Price per kilo",
    isPrice: true,
    kind: "money",
    headers: "rate per kg, cost per kg, price per kilo, rate per kilo, per kg, price kg, rate kg",
  },
  unitWeightKg: {
    label: "Kilos per unit",
    kind: "number",
    headers: "kg per unit, kilos per unit, weight per unit kg, chargeable kg per unit, kg unit",
  },
  minimumCharge: { label: "Minimum charge", kind: "money", headers: "min charge, minimum, min" },
  fees: {
    label: "Fees",
    kind: "money",
    headers: "fee, fixed fees, handling, surcharges, surcharge",
  },
  capacity: { label: "Capacity, in units or kilos", kind: "number", headers: "space" },
  quoteId: {
    label: "Quote number",
    kind: "identifier",
    headers: "quote, quote reference, quotation, offer, angebot, angebotsnummer, devis",
  },
  quoteVersion: { label: "Version", kind: "count", headers: "version, revision, rev" },
  expiresAt: {
    label: "Valid until",
    kind: "date",
    headers:
      "valid until, valid to, valid through, expires, expiry, expiration, validity, gultig bis",
  },
  confidence: { label: "Confidence", kind: "number", headers: "confidence %, reliability" },
  surchargesFinal: {
    label: "Surcharges are final",
    kind: "text",
    headers: "surcharges are final, final surcharges, surcharges fixed, price final",
  },
  capacityConfirmed: {
    label: "Capacity is confirmed",
    kind: "text",
    headers: "capacity is confirmed, space confirmed, space guaranteed",
  },
  connector: { label: "Connector", kind: "text", headers: "book through, booked through" },
  carrierText: {
    label: "Remarks",
    kind: "text",
    headers: "remarks, remark, notes, note, comments, comment, conditions",
  },
} as const satisfies Record<string, FieldSpec>;

export type QuoteField = keyof typeof fields;

export const quoteSheet: SheetKind<QuoteField> = {
  noun: "quote",
  fields,
  required: ["reference", "mode", "eta"],
  mayBeBlank: ["reference"],
  key: { field: "reference", standIns: identifierFieldNames },
  asksAboutAmounts: true,
  findsShipments: true,
  neverTotalled: "eta",
  rowsMax: 1000,
};

/** A status sheet may give an amount or a total too, but no price, cost or rate. */
export function areQuoteHeaders(headers: string[]): boolean {
  const isPrice = (header: string) =>
    /price|cost|all.?in|\brate\b|preis|prix|precio/i.test(header) &&
    quoteSheet.fields[meaningOf(quoteSheet, header)?.field as QuoteField]?.isPrice;
  const names = (field: QuoteField) =>
    headers.some((header) => meaningOf(quoteSheet, header)?.field === field);
  return names("mode") && names("eta") && (names("quoteId") || headers.some(isPrice));
}
