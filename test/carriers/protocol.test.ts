import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, onTestFinished, test } from "vitest";
import document from "../../docs/connector.openapi.json" with { type: "json" };
import { httpConnector } from "../../src/carriers/http/connector.ts";
import { trialReference } from "../../src/carriers/qualify/run-trial.ts";
import { Ledger } from "../../src/demo/sandbox/ledger.ts";
import { wireReferenceOf } from "../../src/domain/decision/action.ts";
import { bookAction } from "../../src/domain/decision/book-action.ts";
import { cargoParts } from "../../src/domain/decision/cargo.ts";
import { now, on, shipment, situation, usd } from "../domain/story.ts";

const today = situation(shipment({ eta: on(20) }), [{}]);
const action = bookAction(today.options[0], today.connectors[0], today);
const order = (name: string) => ({ reference: wireReferenceOf("here", name), notAfter: now });

const party = {
  ...{ name: "Goods in", company: "Example Cycles", street: "1 Quay Road", unit: "Dock 4" },
  ...{ city: "Rotterdam", region: "ZH", postalCode: "3011", country: "NL" },
  ...{ phone: "+31 10 000 0000", email: "dock@example.com" },
};
const cargo = {
  units: 240,
  from: party,
  to: party,
  weight: { value: 1080.5, unit: "kg" },
  size: { length: 120, width: 80, height: 90, unit: "cm" },
  contents: "Drive units",
  customs: { hsCode: "871499", originCountry: "CN", value: usd(43_200), exportDeclaration: "X1" },
  ocean: {
    ...{ loadingPort: "CNSHA", dischargePort: "NLRTM" },
    ...{ containerType: "22G1", containers: 1, serviceContract: "SC-1" },
  },
};
const question = {
  shipmentReference: "S-1",
  origin: null,
  destination: "Rotterdam",
  neededBy: now,
  cargo,
};

/** The document with every `$ref` replaced by what it names. */
function inlined(node) {
  if (Array.isArray(node)) return node.map(inlined);
  if (typeof node !== "object" || node === null) return node;
  const { $ref, ...rest } = node;
  const steps = $ref?.split("/").slice(1);
  const named = steps && inlined(steps.reduce((parent, step) => parent[step], document));
  const members = Object.entries(rest).map(([name, value]) => [name, inlined(value)]);
  return { ...named, ...Object.fromEntries(members) };
}

const operations = Object.entries(inlined(document.paths)).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
);
const json = (part) => part?.content?.["application/json"];

// A bridge must ignore what it does not know. Here that would hide an undocumented member.
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.properties ? { ...node, additionalProperties: false } : node,
  );
const ajv = addFormats(new Ajv2020({ allowUnionTypes: true }));
function expectToFit(value, schema) {
  ajv.validate(closed(schema), value);
  expect(ajv.errors, JSON.stringify(value)).toBeNull();
}

/** A bridge that keeps each exchange as it crossed the socket. */
async function recorded(respond) {
  const exchanges = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const sent = await text(incoming);
    const url = new URL(incoming.url, "http://127.0.0.1");
    const request = { method, url, headers, body: sent ? JSON.parse(sent) : undefined };
    const answer = respond(request);
    exchanges.push({ request, answer });
    response.writeHead(answer.status).end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { connector: httpConnector("tms", { url, quotes: true }), exchanges };
}

function expectToConform({ request, answer }) {
  const { method, url, headers, body } = request;
  const operation = operations.find(
    (it) => it.path === url.pathname && it.method === method.toLowerCase(),
  );
  const { parameters = [], requestBody, responses } = operation;
  for (const { name, in: place, schema } of parameters) {
    const value = place === "query" ? url.searchParams.get(name) : headers[name.toLowerCase()];
    expectToFit(value, schema);
  }
  expect(parameters.map(({ name }) => name)).toEqual(
    expect.arrayContaining([...url.searchParams.keys()]),
  );
  if (body || requestBody) {
    expect(headers["content-type"]).toBe("application/json");
    expectToFit(body, json(requestBody).schema);
  }
  expectToFit(answer.body, json(responses[answer.status]).schema);
  return `${operation.operationId} ${answer.status}`;
}

test("the connector's requests and the sandbox's answers are the documented ones", async () => {
  const ledger = new Ledger(() => now);
  let treatment = {};
  const { connector, exchanges } = await recorded((request) => ledger.handle(request, treatment));
  const { carrier } = connector;

  for (const outcome of ["done", "pending", "declined"]) {
    treatment = {};
    const standing = await carrier.book({ ...order(`standing ${outcome}`), action });
    const { bookingReference } = standing.effect;

    treatment = { outcome };
    await carrier.book({ ...order(outcome), action });
    await carrier.findBookings(order(outcome).reference);
    await carrier.cancel({ ...order(`cancel ${outcome}`), bookingReference });
    await carrier.findCancellations(order(`cancel ${outcome}`).reference);
    await carrier.findBookings(order(`standing ${outcome}`).reference);
  }
  expect(Object.keys(cargo)).toEqual(["units", ...cargoParts]);
  await connector.quote(question);
  await connector.quote({ ...question, cargo: { units: 1 } });
  await carrier.book({ ...order("with cargo"), action: { ...action, cargo } });
  const placeless = { ...action, origin: null, destination: null, eta: null };
  await carrier.book({ reference: trialReference(), notAfter: now, action: placeless });
  await carrier.findBookings(trialReference());

  expect([...new Set(exchanges.map(expectToConform))].sort()).toEqual([
    "book 201",
    "book 202",
    "book 422",
    "cancel 200",
    "cancel 202",
    "cancel 422",
    "findBookings 200",
    "findCancellations 200",
    "quote 200",
  ]);
});

describe("each documented answer", () => {
  const calls = {
    quote: (connector) => connector.quote(question),
    book: ({ carrier }) => carrier.book({ ...order("a"), action }),
    cancel: ({ carrier }) => carrier.cancel({ ...order("a"), bookingReference: "BK-1" }),
    findBookings: ({ carrier }) => carrier.findBookings(order("a").reference),
    findCancellations: ({ carrier }) => carrier.findCancellations(order("a").reference),
  };
  const orderKinds = { 200: "done", 201: "done", 202: "acknowledged", 422: "declined" };
  const kinds = { book: orderKinds, cancel: orderKinds, quote: { 200: "quoted", 422: "declined" } };
  const answers = operations.flatMap(({ operationId, responses }) =>
    Object.entries(responses)
      .filter(([, response]) => json(response))
      .map(([status, response]) => ({ operationId, status: Number(status), ...json(response) })),
  );

  test.each(answers)("$operationId $status is read as the document says", async (answer) => {
    const { operationId, status, schema, examples } = answer;
    const { connector } = await recorded(() => ({ status, body: examples.typical.value }));
    expectToFit(examples.typical.value, schema);
    const heard = await calls[operationId](connector);
    expect(heard.kind).toBe(kinds[operationId]?.[status] ?? "answered");
    if (heard.kind === "quoted") expect(heard.quotes).toHaveLength(1);
  });
});

test("each example of a request fits its schema", () => {
  const bodies = operations.flatMap(({ requestBody }) => json(requestBody) ?? []);
  expect(bodies).not.toEqual([]);
  for (const { schema, examples } of bodies) expectToFit(examples.typical.value, schema);
});
