import { readFile } from "node:fs/promises";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { dcsaConnector } from "../../src/carriers/dcsa/connector.ts";
import { bookingReply, bookingsAnswer } from "../../src/carriers/dcsa/replies.ts";
import { bookAction } from "../../src/domain/decision/book-action.ts";
import { cargo as cargoSchema } from "../../src/http/schemas/cargo.ts";
import { container } from "../carriers/cargo.ts";
import { errorReply, notificationOf, signed, startDcsaCarrier } from "../carriers/doubles/dcsa.ts";
import { now, on, shipment, situation, usd } from "../domain/story.ts";
import { fates } from "../support/carrier.ts";

const file = new URL("../../../shared/samples/specs/dcsa-booking-2.0.5.yaml", import.meta.url);
const spec = parse(await readFile(file, "utf8"));

// OpenAPI 3.0 marks a minimum as exclusive with a flag, where JSON Schema has a keyword.
const components = JSON.parse(JSON.stringify(spec.components), (_, value) => {
  if (value?.exclusiveMinimum !== true) return value;
  const { minimum, ...rest } = value;
  return { ...rest, exclusiveMinimum: minimum };
});
// Stricter than the standard, which would let a misspelt field pass as an extension.
for (const schema of Object.values(components.schemas)) {
  if (schema.properties) schema.unevaluatedProperties = false;
}
const ajv = addFormats(new Ajv2020({ strict: false, allErrors: true }));
ajv.addSchema({ components }, "dcsa");

function faultsIn(body: unknown, schemaName: string) {
  const validate = ajv.getSchema(`dcsa#/components/schemas/${schemaName}`);
  return validate(body) ? [] : validate.errors;
}

const double = await startDcsaCarrier();
afterAll(double.close);
const { carrier, profile, readNotification } = dcsaConnector("ocean", double.settings);

function requestFor(cargo, quoteId = "QT-2027-0042") {
  const quote = { cargo: cargoSchema.parse(cargo), quoteId, eta: on("2027-01-10T18:00:00+01:00") };
  const today = situation(shipment({ eta: on(20) }), [quote]);
  const action = bookAction(today.options[0], profile, today);
  return { reference: `SCX${"A".repeat(32)}`, notAfter: now, action };
}

/** The longest text that our own API takes for each field. */
function longest(given, value) {
  const schema = given.$ref ? described.$defs[given.$ref.split("/").at(-1)] : given;
  if (typeof value === "object") {
    const fields = Object.entries(schema.properties).map(([key, field]) => [
      key,
      longest(field, value[key]),
    ]);
    return Object.fromEntries(fields);
  }
  const isFree = schema.maxLength !== undefined && schema.format !== "email";
  return isFree ? "é".repeat(schema.maxLength) : value;
}
const described = cargoSchema.toJSONSchema({ io: "input" });
const fullest = longest(described, {
  ...container,
  customs: { ...container.customs, hsCode: "1".repeat(12) },
});

const bare = { name: "Desk", street: "1 Dock Road", city: "Newark", country: "US" };
const { units, contents, ocean } = container;
const barest = { units, from: bare, to: bare, weight: { value: 0.5, unit: "lb" }, contents, ocean };

test.each([
  ["an ordinary container", container, "QT-2027-0042"],
  ["the least that we take", barest, "Q"],
  ["the most that we take", fullest, "Q"],
  ["the longest quotation reference", container, "Q".repeat(70)],
])("the request for %s is valid", async (_, cargo, quoteId) => {
  expect((await carrier.book(requestFor(cargo, quoteId))).kind).toBe("acknowledged");
  const { url, headers, body } = double.requests.at(-1);
  expect(faultsIn(body, "CreateBooking")).toEqual([]);
  expect([url.pathname, headers["api-version"]]).toEqual(["/dcsa/v2/bookings", "2"]);

  // The standard states this condition in prose alone.
  expect("serviceContractReference" in body).not.toBe("extendedContractQuotationReference" in body);
});

test("the check can fail", async () => {
  await carrier.book(requestFor(fullest));
  const { body } = double.requests.at(-1);
  expect(body.documentParties.shipper.partyName).toHaveLength(70);
  expect(
    faultsIn({ ...body, references: [{ type: "CR", value: "x".repeat(36) }] }, "CreateBooking"),
  ).toHaveLength(1);
  expect(faultsIn({ ...body, incoterms: "FOB" }, "CreateBooking")).toHaveLength(1);
});

test.each(["done", "declined"])(
  "a cancellation, and all that the double says when it is %s, are valid",
  async (outcome) => {
    const reply = await carrier.book(requestFor(container));
    const booking = double.bookings.at(-1);
    const expectValid = () => {
      expect(faultsIn(JSON.parse(JSON.stringify(booking)), "Booking")).toEqual([]);
      for (const full of [true, false]) {
        expect(
          faultsIn(JSON.parse(notificationOf(booking, { full })), "BookingNotification"),
        ).toEqual([]);
      }
    };
    expect(
      faultsIn({ carrierBookingRequestReference: reply.handle }, "CreateBookingResponse"),
    ).toEqual([]);
    expectValid();
    double.decide();
    expectValid();

    double.next("cancel", fates.treated({ outcome }));
    await carrier.cancel({
      reference: "SCX2",
      notAfter: now,
      bookingReference: booking.carrierBookingReference,
    });
    const request = double.requests.at(-1);
    expect([request.method, faultsIn(request.body, "CancelBookingRequest")]).toEqual(["PATCH", []]);
    expect(faultsIn(errorReply(request, 409).body, "ErrorResponse")).toEqual([]);
    double.decide();
    expectValid();
  },
);

function examplesIn(message) {
  const examples = Object.values(message.content["application/json"].examples);
  expect(examples.length).toBeGreaterThan(0);
  return examples.map(({ value }) => JSON.stringify(value));
}
const response = (status: number, body: string) => ({ kind: "response", status, body });

test("the specification's own examples are all understood", () => {
  const { responses } = spec.paths["/v2/bookings"].post;
  const kindsOf = (status: number) =>
    new Set(examplesIn(responses[status]).map((body) => bookingReply(response(status, body)).kind));
  expect([202, 400, 500].map(kindsOf)).toEqual([
    new Set(["acknowledged"]),
    new Set(["declined"]),
    new Set(["unknown"]),
  ]);

  for (const body of examplesIn(spec.paths["/v2/bookings/{bookingReference}"].get.responses[200])) {
    expect(bookingsAnswer([response(200, body)], { cost: usd(1) }).records).toHaveLength(1);
  }
  for (const body of examplesIn(spec.paths["/v2/booking-notifications"].post.requestBody)) {
    expect(readNotification(Buffer.from(body), signed(body)).kind).toBe("read");
  }
});
