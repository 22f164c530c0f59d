import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const formDecoded = (text: string) => new URLSearchParams(`value=${text}`).get("value");

/** An OAuth 2 token endpoint for one client, whose secret has characters that need encoding. */
export async function startTokenService() {
  const client = { clientId: "scx:desk", clientSecret: "made up+secret/é%" };
  const state = { readsHeader: true, isDown: false, expiresIn: 3600 as unknown, type: "Bearer" };
  const live = new Set<string>();
  const requests = [];

  function credentialsIn(authorization: string | undefined, form: URLSearchParams) {
    if (!state.readsHeader || !authorization) {
      return [form.get("client_id"), form.get("client_secret")];
    }
    return atob(authorization.replace("Basic ", "")).split(":").map(formDecoded);
  }

  function answer(headers, form: URLSearchParams): [number, object] {
    if (state.isDown) return [503, {}];
    const [id, secret] = credentialsIn(headers.authorization, form);
    if (id !== client.clientId || secret !== client.clientSecret) {
      return [401, { error: "invalid_client", error_description: `Not known: ${secret}` }];
    }
    if (form.get("grant_type") !== "client_credentials") {
      return [400, { error: "unsupported_grant_type" }];
    }
    const token = randomUUID();
    live.add(token);
    return [200, { access_token: token, token_type: state.type, expires_in: state.expiresIn }];
  }

  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    requests.push({ headers: request.headers, form: Object.fromEntries(form) });
    const [status, body] = answer(request.headers, form);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    settings: { tokenUrl: `http://127.0.0.1:${server.address().port}/token`, ...client },
    state,
    requests,
    accepts: (authorization = "") => live.has(authorization.replace("Bearer ", "")),
    revokeAll: () => live.clear(),
    close: () => once(server.close(), "close"),
  };
}
