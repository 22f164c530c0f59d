import { CommandError } from "./errors.ts";
import type { Settings } from "./settings.ts";

/** Paths are under `/api/v1`. The caller states the shape of the answer. */
export interface ApiClient {
  get<Answer>(path: string): Promise<Answer>;
  /** A `FormData` body goes as multipart, and any other as JSON. */
  post<Answer>(path: string, body?: unknown): Promise<Answer>;
  /** Posts nothing, and yields the answer's bytes as they come. */
  download(path: string, type: string, signal?: AbortSignal): AsyncIterable<Uint8Array>;
}

/** This error carries the server's refusal, in the server's own words. */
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

  async function send(path: string, request: RequestInit & { headers?: Record<string, string> }) {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/api/v1${path}`, {
      ...request,
      headers,
      redirect: "manual",
    }).catch(noAnswer);
    const type = response.headers.get("content-type") ?? "";
    const bytes = async () => Buffer.from(await response.arrayBuffer().catch(noAnswer));
    const json = async () => JSON.parse((await bytes()).toString());
    if (type.startsWith("application/problem+json")) throw new ApiProblem(await json());
    return { response, type, bytes, json };
  }

  async function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const isJson = body !== undefined && !(body instanceof FormData);
    const { response, type, bytes, json } = await send(path, {
      method,
      headers: isJson ? { "content-type": "application/json" } : {},
      body: isJson ? JSON.stringify(body) : body,
    });
    if (response.ok && type.startsWith("application/json")) return json();
    if (response.ok && type === "application/zip") return bytes() as Promise<Answer>;
    if (response.status === 204) return undefined as Answer;
    throw notOurs(response);
  }

  async function* download(path: string, wanted: string, signal?: AbortSignal) {
    const { response, type } = await send(path, { method: "POST", signal });
    if (!response.ok || type !== wanted || !response.body) throw notOurs(response);
    try {
      yield* response.body;
    } catch {
      signal?.throwIfAborted();
      throw new CommandError(`The answer from ${url} broke off. The server's log may say why.`);
    }
  }

  function noAnswer(error: Error): never {
    if (error instanceof CommandError) throw error;
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    const reason = cause?.code ?? cause?.message ?? "no reason given";
    throw new CommandError(
      `No answer from ${url} (${reason}). Check that \`scx serve\` is running, and SCX_URL.`,
    );
  }

  function notOurs({ status }: Response): CommandError {
    return new CommandError(
      `${url} answered ${status}, but not as Exception Commander does. Check SCX_URL.`,
    );
  }

  return {
    get: (path) => call("GET", path),
    post: (path, body) => call("POST", path, body),
    download,
  };
}
