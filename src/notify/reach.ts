import { once } from "node:events";
import { connect, isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";
import type { DeliveryError } from "../domain/notify/channel.ts";

/** Connects to the address's host, agrees TLS if it is https, and hangs up. It makes no request. */
export async function probeAddress(url: string, timeoutMs: number): Promise<DeliveryError | null> {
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

const causes: [RegExp, string][] = [
  [/^ECONNREFUSED$/, "The connection was refused."],
  [/^(ENOTFOUND|EAI_AGAIN)$/, "The host name could not be found."],
  [/^(ECONNRESET|EPIPE|ECONNECTION|UND_ERR_SOCKET)$/, "The connection dropped before an answer."],
  [/CERT|SIGNATURE/, "The receiver's certificate is not trusted."],
  [/SSL|TLS/, "No secure connection could be agreed."],
];

/** Only the error's code is read, because its message may quote a secret address. */
export function unreachable(error: unknown, deadline: AbortSignal): DeliveryError {
  if (deadline.aborted) return { error: "No answer came in time." };
  const code = String((error as NodeJS.ErrnoException | undefined)?.code);
  const [, cause] = causes.find(([pattern]) => pattern.test(code)) ?? [];
  return { error: cause ?? "The receiver could not be reached." };
}
