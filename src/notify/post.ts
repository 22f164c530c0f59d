import type { DeliveryError } from "../domain/notify/channel.ts";
import { secondMs } from "../domain/time.ts";
import { unreachable } from "./reach.ts";

interface Posting {
  url: string;
  headers?: Record<string, string>;
  body: string;
  timeoutMs: number;
}

/** Posts JSON once. `judge` says what an answer means, and may read it within the time-out. */
export async function post(
  { url, headers, body, timeoutMs }: Posting,
  judge: (response: Response) => Promise<DeliveryError | null> | DeliveryError | null,
): Promise<DeliveryError | null> {
  const deadline = AbortSignal.timeout(timeoutMs);
  const finished = new AbortController();
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body,
      redirect: "manual",
      signal: AbortSignal.any([deadline, finished.signal]),
    });
    return await judge(response);
  } catch (error) {
    return unreachable((error as Error).cause, deadline);
  } finally {
    finished.abort();
  }
}

export function refusedWith({ status, headers }: Response, meaning?: string): DeliveryError {
  const isRedirect = status >= 300 && status < 400;
  const explanation = isRedirect ? "Redirects are not followed: give the final address." : meaning;
  const seconds = Number(headers.get("retry-after"));
  return {
    error: [`The receiver answered ${status}.`, explanation].filter(Boolean).join(" "),
    ...(seconds > 0 && { waitMs: seconds * secondMs }),
  };
}
