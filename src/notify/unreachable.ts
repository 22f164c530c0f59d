import type { Setback } from "../domain/notify/channel.ts";

const causes: [RegExp, string][] = [
  [/^ECONNREFUSED$/, "The connection was refused."],
  [/^(ENOTFOUND|EAI_AGAIN)$/, "The host name could not be found."],
  [/^(ECONNRESET|EPIPE|ECONNECTION|UND_ERR_SOCKET)$/, "The connection dropped before an answer."],
  [/CERT|SIGNATURE/, "The receiver's certificate is not trusted."],
  [/SSL|TLS/, "No secure connection could be agreed."],
];

/** Goes by an error's code alone, because its message may quote the address. */
export function unreachable(error: unknown, deadline: AbortSignal): Setback {
  if (deadline.aborted) return { error: "No answer came in time." };
  const code = String((error as NodeJS.ErrnoException | undefined)?.code);
  const [, cause] = causes.find(([pattern]) => pattern.test(code)) ?? [];
  return { error: cause ?? "The receiver could not be reached." };
}
