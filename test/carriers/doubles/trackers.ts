import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A service on a loopback socket. `next` holds what it does in place of its next answers. */
async function serve(handle) {
  const requests = [];
  const next = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(`http://127.0.0.1${incoming.url}`);
    const request = { method, url, headers, body: method === "POST" ? await json(incoming) : null };
    requests.push(request);

    const asUsual = () => handle(request);
    const reply = (next.shift() ?? asUsual)(asUsual);
    if (reply === "drop") return void incoming.socket.destroy();
    response.writeHead(reply.status, reply.headers);
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, next, close: () => once(server.close(), "close") };
}

const pageSize = 2;

/** Terminal49's tracking requests, as its API reference describes them. */
export async function startTerminal49(now: () => string) {
  const apiKey = "made-up-key-0001";
  const state = { mayRead: true };
  const books = [];

  const error = (status, fields = {}) => ({ status, body: { errors: [fields] } });
  const invalid = (field, code, detail) =>
    error(422, { code, detail, source: { pointer: `/data/attributes/${field}` } });

  function add(attributes) {
    const standing = {
      request_type: "bill_of_lading",
      scac: null,
      status: "pending",
      failed_reason: null,
      created_at: now(),
    };
    const added = { type: "tracking_request", attributes: { ...standing, ...attributes } };
    books.unshift({ id: randomUUID(), ...added });
    return books[0];
  }

  function register({ type, attributes }) {
    const { request_type, request_number, scac, auto_detect_vocc_scac } = attributes;
    const types = ["bill_of_lading", "booking_number", "container"];
    if (type !== "tracking_request" || !types.includes(request_type)) return error(400);
    if (!scac && !auto_detect_vocc_scac) return invalid("scac", "blank", "Scac can't be blank");
    if (scac && !scac.endsWith("U")) return invalid("scac", "blank", "Scac is not recognized");
    if (request_number.length < 5) return invalid("request_number", "invalid", "It is too short");
    const isLive = ({ attributes: it }) =>
      it.request_number === request_number &&
      it.request_type === request_type &&
      ["pending", "awaiting_manifest", "created"].includes(it.status);
    if (books.some(isLive)) return invalid("request_number", "duplicate", "It already exists");
    return { status: 201, body: { data: add(attributes) } };
  }

  function list(query: URLSearchParams) {
    const number = query.get("filter[request_number]");
    const all = books.filter(({ attributes }) => attributes.request_number === number);
    const end = Number(query.get("page[number]") ?? 1) * pageSize;
    const links = { next: end < all.length ? "the next page" : null };
    return { status: 200, body: { data: all.slice(end - pageSize, end), links } };
  }

  const server = await serve(({ method, url, headers, body }) => {
    const [, version, resource, id] = url.pathname.split("/");
    if (version !== "v2" || resource !== "tracking_requests") return error(404);
    if (headers.authorization !== `Token ${apiKey}`) return error(401);
    if (method === "POST") return register(body.data);
    if (!state.mayRead) return error(401);
    if (!id) return list(url.searchParams);
    const data = books.find((it) => it.id === id);
    return data ? { status: 200, body: { data } } : error(404);
  });
  const settings = { type: "terminal49", url: `${server.url}/v2`, apiKey };
  return { ...server, settings, state, books, add };
}

/** A carrier's `GET /v2/events` of Track & Trace 2.2, with its events by "filter=number". */
export async function startDcsaEvents(accepts: (authorization?: string) => boolean) {
  const events = new Map<string, object[]>();
  const state = { linkTo: (cursor: string) => cursor, linksLastPage: false };

  const server = await serve(({ url, headers }) => {
    if (url.pathname !== "/tnt/v2/events") return { status: 404, body: {} };
    if (!accepts(headers.authorization)) return { status: 401, body: {} };
    if ((headers["api-version"] ?? "2") !== "2") return { status: 400, body: {} };

    const { cursor, ...filter } = Object.fromEntries(url.searchParams);
    // A cursor is a point in one result, so it holds that result's filter.
    const point = cursor ? atob(cursor) : `0 ${new URLSearchParams(filter)}`;
    const [start, query] = point.split(" ");
    const all = events.get(query) ?? [];
    const end = Number(start) + pageSize;
    const next = end < all.length ? `${end} ${query}` : state.linksLastPage && point;
    const link = next && { "Next-Page": state.linkTo(btoa(next)) };
    const body = all.slice(end - pageSize, end);
    return { status: 200, headers: { "API-Version": "2.2.0", ...link }, body };
  });
  return { ...server, settings: { type: "dcsa", url: `${server.url}/tnt` }, state, events };
}
