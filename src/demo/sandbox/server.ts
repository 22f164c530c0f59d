import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { WireRequest, WireResponse } from "./ledger.ts";

/** "drop" closes the connection with no reply. A body of text or bytes is sent as it is. */
export type Respond = (request: WireRequest) => Outcome | Promise<Outcome>;
type Outcome = WireResponse | "drop";

export interface LoopbackCarrier {
  url: string;
  close(): Promise<void>;
}

/** Puts a carrier on a loopback socket, so that it is reached just as a real one would be. */
export async function serveCarrier(respond: Respond, port = 0): Promise<LoopbackCarrier> {
  const server = createServer(async (request, response) => {
    const { method = "GET" } = request;
    const body = method === "GET" ? null : await json(request).catch(() => null);
    const url = new URL(`http://127.0.0.1${request.url}`);

    const outcome = await respond({ method, url, body, headers: request.headers });
    if (outcome === "drop") return void request.socket.destroy();
    response.writeHead(outcome.status, { "content-type": "application/json" });
    const isRaw = typeof outcome.body === "string" || outcome.body instanceof Uint8Array;
    response.end(isRaw ? outcome.body : JSON.stringify(outcome.body));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
