import { CommandError } from "./errors.ts";
import type { Settings } from "./settings.ts";

/** Paths are under `/api/v1`. The caller states the shape of the answer. */
export interface ApiClient {
  get<Answer>(path: string): Promise<Answer>;
  /** A `FormData` body goes as multipart, and any other as JSON. */
  post<Answer>(path: string, body?: unknown): Promise<Answer>;
}

/** The server's refusal, in its own words. */
export class ApiProblem extends CommandError {
  readonly code: string;
  readonly field: string | undefined;

  constructor({ code, detail, field }: { code: string; detail: string; field?: string }) {
    super(detail);
    this.code = code;
    this.field = field;
  }
}

export function apiClient({ url, token }: Pick<Settings, "url" | "token">): ApiClient {
  if (!token || !/^[\w-]+$/.test(token)) {
    throw new CommandError(
      "Set SCX_TOKEN to an API token. Create one in the console, or with `scx token create EMAIL`.",
    );
  }

  async function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const headers = new Headers({ authorization: `Bearer ${token}` });
    const isJson = body !== undefined && !(body instanceof FormData);
    if (isJson) headers.set("content-type", "application/json");

    const { response, bytes } = await exchange(url, path, {
      method,
      headers,
      body: isJson ? JSON.stringify(body) : body,
      redirect: "manual",
    });
    const type = response.headers.get("content-type") ?? "";
    const json = () => JSON.parse(bytes.toString());
    if (type.startsWith("application/problem+json")) throw new ApiProblem(json());
    if (response.ok && type.startsWith("application/json")) return json();
    if (response.ok && type === "application/zip") return bytes as Answer;
    if (response.status === 204) return undefined as Answer;
    throw new CommandError(
      `${url} answered ${response.status}, but not as Exception Commander does. Check SCX_URL.`,
    );
  }

  return { get: (path) => call("GET", path), post: (path, body) => call("POST", path, body) };
}

async function exchange(url: string, path: string, request: RequestInit) {
  try {
    const response = await fetch(`${url}/api/v1${path}`, request);
    return { response, bytes: Buffer.from(await response.arrayBuffer()) };
  } catch (error) {
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    const reason = cause?.code ?? cause?.message ?? "no reason given";
    throw new CommandError(
      `No answer from ${url} (${reason}). Check that \`scx serve\` is running, and SCX_URL.`,
    );
  }
}
