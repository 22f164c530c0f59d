import { createHmac, randomUUID } from "node:crypto";
import { caller } from "../support/http.ts";
import { identifierIn, trackingMessage } from "../support/tracking-messages.ts";
import { ok, openWorld } from "../support/world.ts";

export const secret = "c2hhcmVkIHdpdGggdGhlIHNlbmRlcg==";

const hmac = (key, content) => createHmac("sha256", key).update(content).digest();

/** Written from each sender's own description, and sharing no code with the check. */
export const signers = {
  easypost: (body, key = secret) => ({
    "X-Hmac-Signature": `hmac-sha256-hex=${hmac(key, body).toString("hex")}`,
  }),
  aftership: (body, key = secret) => ({
    "aftership-hmac-sha256": hmac(key, body).toString("base64"),
  }),
  shippo: (body, key = secret) => {
    const signed = Buffer.concat([Buffer.from("1803891600."), Buffer.from(body)]);
    return { "Shippo-Auth-Signature": `t=1803891600,v1=${hmac(key, signed).toString("hex")}` };
  },
  terminal49: (body, key = secret) => ({
    "X-T49-Webhook-Signature": hmac(key, body).toString("hex"),
  }),
  dcsa: (body, key = secret) => ({
    "Notification-Signature": `sha256=${hmac(Buffer.from(key, "base64"), body).toString("hex")}`,
  }),
  hmac: (body, key = secret) => ({
    "X-Signature-256": `sha256=${hmac(key, body).toString("hex")}`,
  }),
};

/** One of each scheme, named after it. */
const webhooks = Object.fromEntries(Object.keys(signers).map((type) => [type, { type, secret }]));

/** DCSA's own callback is answered with no body, and tests read the tally. */
const schemeFor = (format: string) => (format in signers && format !== "dcsa" ? format : "hmac");

export async function postWebhook(url: string, name: string, body, headers = signers[name](body)) {
  const response = await fetch(`${url}/api/v1/webhooks/${name}`, {
    method: "POST",
    headers: {
      "content-type": name === "hmac" ? "application/edi-x12" : "application/json",
      ...headers,
    },
    body,
  });
  return { status: response.status, body: response.status === 204 ? null : await response.json() };
}

/** The messages' stories are set in March 2027. Their on-time ETA is 5 April, their late one the 20th. */
export const promisedBy = "2027-04-15";

export async function openTrackingWorld() {
  const world = await openWorld("2027-03-10T09:00:00.000Z");
  world.services.tracking = { webhooks: { ...webhooks } };
  const { operator } = world;

  const fresh = (prefix: string) => `${prefix}-${randomUUID().slice(0, 8).toUpperCase()}`;

  /** 240 units for Rotterdam, on time by the shipper's own ETA. */
  function addShipment(fields = {}) {
    const lines = [{ units: 240, promisedBy }];
    const body = { reference: fresh("S"), destination: "Rotterdam", eta: "2027-04-05", lines };
    return ok(operator.post("shipments", { ...body, ...fields }));
  }

  const send = (format: string, body) => ok(postWebhook(world.url, schemeFor(format), body));
  const read = (reference: string) => ok(operator.get(`shipments/${reference}`));
  const tracking = (reference: string) => ok(operator.get(`shipments/${reference}/tracking`));

  /** A shipment that this format's messages find, and a way to tell its story. */
  async function tracked(format, fields = {}) {
    const number = fresh("N");
    const { reference } = await addShipment({
      identifiers: [identifierIn(format, number)],
      ...fields,
    });
    return {
      reference,
      number,
      tell: (story, facts = {}) =>
        send(format, trackingMessage(format, story, { reference: number, ...facts })),
      read: () => read(reference),
      lastCase: async () => world.readCase((await read(reference)).caseIds.at(-1)),
    };
  }

  /** The inbox's threads that name this identifier. */
  async function waitingFor(value: string, query = "") {
    const { items } = await ok(operator.get(`tracking/inbox?limit=1000${query}`));
    return items.filter(({ references }) => references.some((it) => it.value === value));
  }

  const anonymous = caller(world.url);
  return { ...world, anonymous, fresh, addShipment, send, read, tracking, tracked, waitingFor };
}
