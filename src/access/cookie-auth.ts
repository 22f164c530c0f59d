import { betterAuth } from "better-auth";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { z } from "zod";
import { found } from "../domain/refusal.ts";
import { dayMs, secondMs } from "../domain/time.ts";
import type { Database } from "../store/database.ts";
import { passwordLengthMax } from "./rules.ts";
import { hashOf } from "./secrets.ts";

const sessionLifeMs = 7 * dayMs;

const startSession = createAuthEndpoint.serverOnly(
  { method: "POST", body: z.object({ userId: z.string() }) },
  async (call) => {
    const { userId } = call.body;
    const { internalAdapter } = call.context;
    const user = found(await internalAdapter.findUserById(userId), "person", userId);
    await setSessionCookie(call, { user, session: await internalAdapter.createSession(userId) });
  },
);

/** better-auth checks passwords and signs cookies. None of its own routes is ever served. */
export function cookieAuth(db: Database, secret: string, publicUrl: string | undefined) {
  return betterAuth({
    secret,
    baseURL: publicUrl ?? "http://127.0.0.1",
    database: { db, type: "postgres" },
    telemetry: { enabled: false },
    logger: { disabled: true },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: passwordLengthMax },
    user: { modelName: "auth_users" },
    account: { modelName: "auth_accounts" },
    session: {
      modelName: "auth_sessions",
      expiresIn: sessionLifeMs / secondMs,
      disableSessionRefresh: true,
    },
    advanced: {
      // Cookies ignore ports: under one name, a demo would sign its visitor out of a workspace.
      cookiePrefix: `scx-${hashOf(secret).slice(0, 8)}`,
      // Our migration leaves out what only OAuth and e-mail verification use.
      database: { validateSchema: false },
    },
    plugins: [{ id: "start-session", endpoints: { startSession } }],
  });
}

export type CookieAuth = ReturnType<typeof cookieAuth>;
