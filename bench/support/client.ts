import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import type { Send } from "../../test/chaos/paperwork.ts";

/** On node:http, since `fetch` would take a fair share of the cores from what is being measured. */
export function clientOf(url: string, token: string): Send {
  const agent = new Agent({ keepAlive: true });

  return async <Body>(route: string, body?: object) => {
    const [method, path] = route.split(" ");
    const headers = {
      authorization: `Bearer ${token}`,
      ...(body && { "content-type": "application/json" }),
    };
    const outgoing = request(`${url}/api/v1/${path}`, { method, headers, agent });
    const [response] = (await once(outgoing.end(JSON.stringify(body)), "response")) as [
      IncomingMessage,
    ];
    const answer = await json(response);
    if ((response.statusCode ?? 500) < 300) return answer as Body;
    throw new Error(`${route} answered ${response.statusCode}: ${JSON.stringify(answer)}`);
  };
}
