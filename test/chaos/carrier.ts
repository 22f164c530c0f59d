import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { Ledger, type Treatment, type WireResponse } from "../../src/demo/sandbox/ledger.ts";
import type { ConnectorCapabilities } from "../../src/domain/booking/capabilities.ts";

export type Declarations = Record<string, Partial<ConnectorCapabilities>>;

/** One request, as the carrier sees it. */
export interface Call {
  kind: "order" | "look_up";
  connector: string;
  /** The server that is calling, by the header in its configuration. */
  server: string;
  wireReference: string;
  /** Null in a look-up. */
  shipment: string | null;
  atMs: number;
  /** The caller is still on the line, and has been told nothing. */
  isOpen: boolean;
  /** Gives it to the carrier's books, and returns their reply without sending it. */
  handle(treatment?: Treatment): WireResponse;
  reply(response: WireResponse): void;
  hangUp(): void;
}

export type Carrier = Awaited<ReturnType<typeof startCarrier>>;

/** A ledger for each connector, on one loopback socket. A call gets what `onCall` gives it. */
export async function startCarrier(connectors: Declarations, onCall: (call: Call) => void) {
  const now = () => new Date().toISOString();
  const ledgers = new Map(
    Object.entries(connectors).map(([name, declares]) => [
      name,
      new Ledger(now, declares.deduplicatesForSeconds),
    ]),
  );
  const calls: Call[] = [];

  const server = createServer(async (request, response) => {
    const call = await callFrom(request, response, ledgers).catch(() => null);
    if (!call) return void response.destroy();
    calls.push(call);
    onCall(call);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    calls,
    /** Every entry of every ledger. */
    books: () => [...ledgers.values()].flatMap((ledger) => ledger.bookings),

    /** The `SCX_CONFIG` of one server. */
    configFor(serverName: string) {
      const headers = { "x-server": serverName };
      const entries = Object.entries(connectors).map(([name, declares]) => [
        name,
        { type: "http", url: `${url}/${name}`, headers, ...declares },
      ]);
      return { connectors: Object.fromEntries(entries) };
    },

    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

interface Order {
  reference: string;
  shipment: { reference: string };
}

/** Rejects if the caller died before its request was whole. */
async function callFrom(
  request: IncomingMessage,
  response: ServerResponse,
  ledgers: Map<string, Ledger>,
): Promise<Call> {
  const { method = "GET", socket } = request;
  const [, connector = "", path] = (request.url ?? "").split("/");
  const ledger = ledgers.get(connector);
  if (!ledger) throw new Error(`No connector is called ${connector}.`);
  const url = new URL(`http://127.0.0.1/${path}`);
  const body = method === "POST" ? ((await json(request)) as Order) : null;

  return {
    kind: body ? "order" : "look_up",
    connector,
    server: String(request.headers["x-server"]),
    wireReference: body?.reference ?? url.searchParams.get("reference") ?? "",
    shipment: body?.shipment.reference ?? null,
    atMs: Date.now(),
    get isOpen() {
      return socket.writable && !response.writableEnded;
    },
    handle: (treatment) => ledger.handle({ method, url, body }, treatment),
    reply({ status, body: answer }) {
      response.writeHead(status, { "content-type": "application/json" });
      response.end(JSON.stringify(answer));
    },
    hangUp: () => socket.destroy(),
  };
}
