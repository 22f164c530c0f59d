import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { easyPostConnector } from "../../src/carriers/easypost/connector.ts";
import { parcel } from "../carriers/cargo.ts";
import { startEasyPost } from "../carriers/doubles/easypost.ts";
import { usd } from "../domain/story.ts";
import { fates } from "../support/carrier.ts";

// EasyPost's recorded answers, played to the connector over a loopback socket.

function recorded(name: string) {
  const file = new URL(`../../../shared/samples/easypost-booking/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8"));
}
const created = recorded("01-create-201");
const bought = recorded("02-buy-200");

const double = await startEasyPost(() => "2027-01-05");
afterAll(double.close);
const connector = easyPostConnector("easypost", double.settings);
const { carrier } = connector;

const ask = () => connector.quote({ shipmentReference: "S-1", cargo: parcel });
const purchaseOf = ({ id, selected_rate }) => ({
  action: { handle: id, quoteId: selected_rate?.id },
});

test("the recorded rates have no delivery date, and are test rates", async () => {
  double.next("quote", fates.answered(201, created));
  const { quotes, unreadable } = await ask();
  expect(unreadable).toBe(0);
  expect(quotes.map(({ cost, eta, handle }) => [cost, eta, handle])).toEqual(
    [33.1, 6.9, 5.93].map((dollars) => [usd(dollars), null, created.id]),
  );
  expect(quotes[0].description).toBe(
    "USPS Express, usually 2 days in transit, a test label that moves nothing",
  );
});

test("the recorded purchase charges 6.43 for a rate of 5.93", async () => {
  double.next("book", fates.answered(200, bought));
  expect((await carrier.book(purchaseOf(bought))).effect).toEqual({
    bookingReference: created.id,
    cost: usd(6.43),
    trackingNumber: bought.tracking_code,
    hasLabel: true,
    charges: [
      { name: "Postage", amount: usd(5.93) },
      { name: "Insurance fee", amount: usd(0.5) },
    ],
  });
});

test.each([
  ["03-retrieve-unpurchased-200", []],
  ["04-retrieve-purchased-200", ["booked"]],
  ["05-refund-200", ["cancelled"]],
])("%s, read back, holds %j", async (name, statuses) => {
  double.next("lookup", fates.answered(200, recorded(name)));
  const { records } = await carrier.findBookings("SCX1", purchaseOf(recorded(name)));
  expect(records.map(({ status }) => status)).toEqual(statuses);
});

test("another shipment than the one asked for is no answer", async () => {
  double.next("lookup", fates.answered(200, recorded("03-retrieve-unpurchased-200")));
  expect((await carrier.findBookings("SCX1", purchaseOf(bought))).kind).toBe("no_answer");
});

test("the recorded refund is a cancellation whose money has not come", async () => {
  const refunded = recorded("05-refund-200");
  double.next("cancel", fates.answered(200, refunded));
  expect((await carrier.cancel({ bookingReference: refunded.id })).effect).toEqual({
    status: "pending",
    amount: null,
  });
});

test.each([
  ["07-error-422-field-errors", 422, "shipment cannot be blank."],
  ["08-error-404-string-errors", 404, "No eligible insurance found"],
])("%s is put into words", async (name, status, words) => {
  double.next("quote", fates.answered(status, recorded(name)));
  expect((await ask()).reason.untrusted).toContain(words);
});

/** Each leaf as "path: type". Null has no type to compare. */
function fieldsOf(value, path = ""): string[] {
  if (value === null) return [];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    fieldsOf(inner, Array.isArray(value) ? path : `${path}.${key}`),
  );
}

test("the double has no field that the recordings lack, but for a delivery date", async () => {
  const { quotes } = await ask();
  await carrier.book({ action: quotes[0] });
  await carrier.cancel({ bookingReference: quotes[0].handle });

  const real = fieldsOf([bought, recorded("05-refund-200")]);
  const invented = fieldsOf(double.shipments.at(-1)).filter((field) => !real.includes(field));
  expect(new Set(invented)).toEqual(
    new Set([".rates.delivery_date: string", ".selected_rate.delivery_date: string"]),
  );
});
