import { once } from "node:events";
import { connect, isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";
import type { Setback } from "../domain/notify/channel.ts";
import { unreachable } from "./unreachable.ts";

/** Connects to the address's host, agrees TLS if it is https, and hangs up. It makes no request. */
export async function reach(url: string, timeoutMs: number): Promise<Setback | null> {
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, "");
  const isTls = protocol === "https:";
  const socket = isTls
    ? connectSecurely({ host, port: Number(port || 443), servername: isIP(host) ? "" : host })
    : connect({ host, port: Number(port || 80) });

  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    await once(socket, isTls ? "secureConnect" : "connect", { signal: deadline });
    return null;
  } catch (error) {
    return unreachable(error, deadline);
  } finally {
    socket.destroy();
  }
}
