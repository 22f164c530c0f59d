import { randomBytes } from "node:crypto";

export const betaHeader = "managed-agents-2026-04-01";

const errorTypes: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

export class ServiceError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  get body() {
    const type = errorTypes[this.status] ?? "invalid_request_error";
    return { type: "error", error: { type, message: this.message }, request_id: newId("req") };
  }
}

/** Answers 400 unless it holds. */
export function insist(holds: unknown, message: string): asserts holds {
  if (!holds) throw new ServiceError(400, message);
}

export function known<Item>(item: Item | undefined, what: string): Item {
  if (item === undefined) throw new ServiceError(404, `No such ${what}.`);
  return item;
}

export const newId = (prefix: string) => `${prefix}_${randomBytes(12).toString("hex")}`;
export const timestamp = () => new Date().toISOString();

/** Short, so that a client which reads only the first page is found out. */
const pageSize = 25;

export function pageOf<Item>(items: Item[], { page = "0" }: { page?: string }) {
  const end = Number(page) + pageSize;
  return { data: items.slice(Number(page), end), next_page: end < items.length ? `${end}` : null };
}
