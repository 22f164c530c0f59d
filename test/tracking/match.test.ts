import { expect, test } from "vitest";
import { isSameIdentifier } from "../../src/domain/tracking/identifiers.ts";
import { matcherFor } from "../../src/domain/tracking/match.ts";
import { bound, delivered, on, said } from "./story.ts";

/** "container:ABCU1234567". */
const parsed = (text: string) => ({ type: text.split(":")[0], value: text.split(":")[1] });

test.each([
  ["container:abcu 123456-7", "container:ABCU1234567", true],
  ["container:ABCU123456", "container:ABCU1234567", true],
  ["container:ABCU1234560", "container:ABCU1234567", false],
  ["bill_of_lading:BLUW220011223", "bill_of_lading:220011223", true],
  ["bill_of_lading:BLUW220011223", "bill_of_lading:REDS220011223", false],
  ["carrier_reference:PRO-5512", "tracking_number:PRO5512", true],
  ["booking:BK-77", "shipment:bk-77", true],
  ["shipment:1001", "shipment:1001", true],
  ["purchase_order:1001", "shipment:1001", false],
  ["shipment:S-1-1", "shipment:S-11", false],
])("%s is %s: %s", (a, b, expected) => {
  expect(isSameIdentifier(parsed(a), parsed(b))).toBe(expected);
  expect(isSameIdentifier(parsed(b), parsed(a))).toBe(expected);
});

const shipments = {
  "S-1": ["bill_of_lading:BL-A", "container:BOX-1", "purchase_order:PO-7"],
  "S-2": ["bill_of_lading:BL-A", "container:BOX-2", "purchase_order:PO-7"],
  "S-3": ["booking:BK-C", "container:BOX-2"],
  "S-4": ["tracking_number:TRK-4", "purchase_order:PO-9"],
  "S-5": ["container:BOX-5"],
  "S-6": ["carrier_reference:PRO-6", "purchase_order:PO-6"],
};
const receipt = { bookingReference: "shp_44", trackingNumber: "TRK-LEG" };
const match = matcherFor(
  Object.entries(shipments).map(([reference, identifiers]) => ({
    shipment: bound({ reference, identifiers: identifiers.map(parsed) }),
    bookings:
      reference === "S-4" ? [{ id: "BKG", status: "booked", wireReference: "SCX4", receipt }] : [],
  })),
);

test.each([
  ["shipment:S-1 bill_of_lading:BL-A", "attached S-1"],
  ["bill_of_lading:BL-A", "attached S-1 S-2"],
  ["bill_of_lading:BL-A container:BOX-1", "attached S-1"],
  ["bill_of_lading:BL-A booking:BK-C", "attached S-1 S-2 S-3"],
  ["bill_of_lading:BL-A container:BOX-9", "ambiguous S-1 S-2"],
  ["container:BOX-1", "attached S-1"],
  ["container:BOX-2", "ambiguous S-2 S-3"],
  ["purchase_order:PO-9 container:BOX-1", "ambiguous S-1 S-4"],
  ["container:BOX-1 container:BOX-5 container:BOX-9", "attached S-1 S-5"],
  ["container:BOX-1 container:BOX-5 purchase_order:PO-7", "attached S-1 S-5"],
  ["container:BOX-1 container:BOX-5 bill_of_lading:BL-A", "attached S-1 S-5"],
  ["container:BOX-1 container:BOX-2", "ambiguous S-1 S-2 S-3"],
  ["container:BOX-2 purchase_order:PO-7", "attached S-2"],
  ["container:BOX-1 bill_of_lading:BL-Z", "ambiguous S-1"],
  ["purchase_order:PO-9", "attached S-4"],
  ["purchase_order:PO-9 tracking_number:TRK-5", "ambiguous S-4"],
  ["purchase_order:PO-6 carrier_reference:PRO-7", "ambiguous S-6"],
  ["tracking_number:TRK-LEG", "attached S-4/BKG"],
  ["other:shp_44 shipment:S-4", "attached S-4/BKG"],
  ["container:BOX-9", "unmatched"],
])("an event that names %s is %s", (references, expected) => {
  const { status, targets } = match(said(1, { references: references.split(" ").map(parsed) }));
  const found = targets.map(({ reference, bookingId }) =>
    [reference, bookingId].filter(Boolean).join("/"),
  );
  expect([status, ...found.sort()].join(" ")).toBe(expected);
});

test.each([
  ["purchase_order:PO-1", 5, "ambiguous FIRST NEXT"],
  ["container:BOX-1", 5, "ambiguous FIRST NEXT"],
  ["purchase_order:PO-1", 9, "attached NEXT"],
])("with FIRST delivered on the 5th, a delivery of %s on day %i is %s", (text, day, expected) => {
  const identifiers = [parsed(text)];
  const matchAfterDelivery = matcherFor(
    [
      bound({ reference: "FIRST", identifiers, deliveredAt: on(5, "11:00Z") }),
      bound({ reference: "NEXT", identifiers }),
    ].map((shipment) => ({ shipment, bookings: [] })),
  );
  const event = said(day, { ...delivered, references: identifiers });
  const { status, targets } = matchAfterDelivery(event);
  expect([status, ...targets.map(({ reference }) => reference)].join(" ")).toBe(expected);
});
