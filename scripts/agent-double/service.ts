import type {
  AgentCreateParams,
  AgentUpdateParams,
} from "@anthropic-ai/sdk/resources/beta/agents/agents";
import type { EnvironmentCreateParams } from "@anthropic-ai/sdk/resources/beta/environments/environments";
import type { EventSendParams } from "@anthropic-ai/sdk/resources/beta/sessions/events";
import type { ResourceAddParams } from "@anthropic-ai/sdk/resources/beta/sessions/resources";
import type { SessionCreateParams } from "@anthropic-ai/sdk/resources/beta/sessions/sessions";
import multipart from "@fastify/multipart";
import fastify, { type FastifyInstance, type FastifyRequest } from "fastify";
import { Files } from "./files.ts";
import { Registry } from "./registry.ts";
import { type AfterEvent, Session } from "./session.ts";
import { perform, type Script } from "./stage.ts";
import { betaHeader, insist, known, newId, pageOf, ServiceError, timestamp } from "./wire.ts";

/** What becomes of a request: it never arrives, its reply never does, or it gets this error. */
export type Fate = "request_lost" | "reply_lost" | ServiceError | undefined;

export interface Double {
  url: string;
  apiKey: string;
  registry: Registry;
  files: Files;
  sessions: Session[];
  /** Each as its method and path. */
  requests: string[];
  /** Every request that broke a rule of the service, and every script that threw. */
  faults: string[];
  /** A session keeps the script that was here when it was created. */
  script: Script;
  afterEvent: AfterEvent;
  fateOf(request: FastifyRequest): Fate;
  close(): Promise<void>;
}

interface Route<Body = unknown> {
  Params: { id: string };
  Querystring: { page?: string; scope_id?: string; agent_id?: string };
  Body: Body;
}

/** A stand-in for Claude Managed Agents on a loopback port. The real SDK talks to it. */
export async function startDouble(script: Script, { stepMs = 0 } = {}): Promise<Double> {
  const server = fastify({ forceCloseConnections: true, bodyLimit: 32 * 1024 * 1024 });
  await server.register(multipart);
  const double: Double = {
    url: "",
    apiKey: newId("made-up-key"),
    registry: new Registry(),
    files: new Files(),
    sessions: [],
    requests: [],
    faults: [],
    script,
    afterEvent: () => {},
    fateOf: () => undefined,
    close: () => server.close(),
  };

  guard(server, double);
  serveRegistry(server, double);
  serveSessions(server, double, stepMs);
  serveFiles(server, double);
  double.url = await server.listen({ host: "127.0.0.1", port: 0 });
  return double;
}

function guard(server: FastifyInstance, double: Double): void {
  const fates = new WeakMap<FastifyRequest, Fate>();

  server.addHook("preHandler", async (request, reply) => {
    const { method, url, headers } = request;
    double.requests.push(`${method} ${url.split("?")[0]}`);
    if (headers.authorization !== `Bearer ${double.apiKey}`) {
      throw new ServiceError(401, `Invalid credentials: ${headers.authorization}`);
    }
    insist(headers["anthropic-version"], "anthropic-version is required.");
    const isFileMethod = url.startsWith("/v1/files") && !url.includes("scope_id=");
    insist(
      isFileMethod || headers["anthropic-beta"]?.includes(betaHeader),
      "The beta header is required.",
    );

    const fate = double.fateOf(request);
    fates.set(request, fate);
    if (fate instanceof ServiceError) throw fate;
    if (fate === "request_lost") reply.hijack().raw.destroy();
  });
  server.addHook("onSend", async (request, reply) => {
    if (fates.get(request) === "reply_lost") reply.raw.destroy();
  });

  server.setNotFoundHandler(() => known(undefined, "route"));
  server.setErrorHandler((thrown, request, reply) => {
    const error = thrown instanceof ServiceError ? thrown : new ServiceError(500, String(thrown));
    const isClientGone = request.raw.socket.destroyed && !(thrown instanceof ServiceError);
    if (error !== fates.get(request) && !isClientGone) {
      double.faults.push(`${request.method} ${request.url}: ${error.message}`);
    }
    return reply.code(error.status).send(error.body);
  });
}

function serveRegistry(server: FastifyInstance, { registry }: Double): void {
  server.get<Route>("/v1/agents", ({ query }) => pageOf(registry.agents, query));
  server.post<Route<AgentCreateParams>>("/v1/agents", ({ body }) => registry.createAgent(body));
  server.post<Route<AgentUpdateParams>>("/v1/agents/:id", ({ params, body }) =>
    registry.updateAgent(params.id, body),
  );

  server.get<Route>("/v1/environments", ({ query }) => pageOf(registry.environments, query));
  server.post<Route<EnvironmentCreateParams>>("/v1/environments", ({ body }) =>
    registry.createEnvironment(body),
  );
  server.post<Route<EnvironmentCreateParams>>("/v1/environments/:id", ({ params, body }) =>
    Object.assign(registry.environment(params.id), body),
  );
}

function serveSessions(server: FastifyInstance, double: Double, stepMs: number): void {
  const { registry, files, sessions } = double;
  const sessionAt = ({ id }: { id: string }) =>
    known(
      sessions.find((each) => each.id === id),
      "session",
    );

  server.post<Route<SessionCreateParams>>("/v1/sessions", ({ body }) => {
    registry.environment(body.environment_id);
    insist(
      /^[1-9]\d*$/.test(body.budget?.max_list_cost.amount ?? "1"),
      "A budget is in whole cents.",
    );
    const wanted =
      typeof body.agent === "string" ? { id: body.agent, version: undefined } : body.agent;
    const agent = registry.agent(wanted.id, wanted.version);

    const session = new Session(body, agent, (...seen) => double.afterEvent(...seen));
    sessions.push(session);
    for (const event of body.initial_events ?? []) session.accept(event);
    perform({ session, registry, files, stepMs }, double.script).catch((error: Error) => {
      double.faults.push(`The script threw: ${error.stack}`);
    });
    return session.resource;
  });

  server.get<Route>("/v1/sessions", ({ query }) => {
    const listed = sessions.filter(({ agent }) => agent.id === (query.agent_id ?? agent.id));
    return { ...pageOf(listed.map(({ resource }) => resource).reverse(), query), prev_page: null };
  });
  server.get<Route>("/v1/sessions/:id", ({ params }) => sessionAt(params).resource);
  server.delete<Route>("/v1/sessions/:id", ({ params }) => {
    const session = sessionAt(params);
    insist(session.status !== "running", "A running session cannot be deleted.");
    sessions.splice(sessions.indexOf(session), 1);
    return { type: "session_deleted", id: session.id };
  });
  server.post<Route>("/v1/sessions/:id/archive", ({ params }) => {
    const session = sessionAt(params);
    insist(session.status !== "running", "A running session cannot be archived.");
    session.archivedAt = timestamp();
    session.status = "terminated";
    return session.resource;
  });

  server.get<Route>("/v1/sessions/:id/events", ({ params, query }) =>
    pageOf(sessionAt(params).events, query),
  );
  server.post<Route<EventSendParams>>("/v1/sessions/:id/events", ({ params, body }) => ({
    data: body.events.map((event) => sessionAt(params).accept(event)),
  }));
  server.get<Route>("/v1/sessions/:id/events/stream", ({ params }, reply) => {
    const { streams } = sessionAt(params);
    const stream = reply.hijack().raw;
    stream.writeHead(200, { "content-type": "text/event-stream" });
    stream.write("event: ping\ndata: {}\n\n");
    streams.add(stream);
    stream.on("close", () => streams.delete(stream));
  });

  server.post<Route<ResourceAddParams>>("/v1/sessions/:id/resources", ({ params, body }) => {
    const session = sessionAt(params);
    const { metadata, content } = files.find(body.file_id);
    const mount_path = `/mnt/session/uploads${body.mount_path ?? `/${body.file_id}`}`;
    insist(!session.disk.has(mount_path), "Something is mounted there already.");
    session.disk.set(mount_path, content);

    const copy = files.add(metadata.filename, content, {
      scope: { type: "session", id: session.id },
      downloadable: false,
    });
    const times = { created_at: timestamp(), updated_at: timestamp() };
    session.resources.push({
      type: "file",
      id: newId("sesrsc"),
      file_id: copy.id,
      mount_path,
      ...times,
    });
    return session.resources.at(-1);
  });
}

function serveFiles(server: FastifyInstance, { files }: Double): void {
  server.post("/v1/files", async (request) => {
    const upload = await request.file();
    insist(upload, "There is no file in the upload.");
    return files.add(upload.filename, await upload.toBuffer(), {
      scope: null,
      downloadable: false,
    });
  });
  server.get<Route>("/v1/files", ({ query }) => pageOf(files.list(query.scope_id), query));
  server.get<Route>("/v1/files/:id/content", ({ params }) => {
    const { metadata, content } = files.find(params.id);
    insist(metadata.downloadable, "That file cannot be downloaded.");
    return content;
  });
}
