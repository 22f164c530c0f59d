import { createHmac, generateKeyPairSync } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkSavedEntries } from "../../src/settings/try-out.ts";
import { startTokenService } from "../carriers/doubles/token-service.ts";
import { startMailServer, startReceiver } from "../notify/receivers.ts";
import { ok } from "../support/world.ts";
import { patiently, shareDesk } from "./shared-desk.ts";
import { serveDesk } from "./support.ts";

const { desk, store, dataDir, another, refusalOf } = await shareDesk();
const { admin, user, save, change, entry } = desk;

describe("mail", () => {
  const takesAnyPassword = {
    allowInsecureAuth: true,
    authMethods: ["PLAIN", "XOAUTH2"],
    onAuth: (auth, _session, done) => done(null, { user: auth.username }),
  };

  async function setUpMail(kind: string, answers) {
    const smtp = await startMailServer(takesAnyPassword);
    await save("mail", undefined, kind, {
      from: "desk@example.com",
      host: "127.0.0.1",
      fetchesReplies: false,
      ...answers(smtp),
    });
    onTestFinished(() => save("mail"));
    return smtp;
  }

  test("carries notices at once, and a link that it sends counts as seen by whoever set it up", async () => {
    const smtp = await setUpMail("password", ({ port }) => ({
      port,
      tls: "none",
      password: "hush pass ",
    }));
    await save("channels", "Night shift", "email", { to: "night@example.com" });
    onTestFinished(() => save("channels", "Night shift"));
    await desk.cardFor("manual");
    await expect
      .poll(() => smtp.recipientsOf("Approval needed"), patiently)
      .toContain("night@example.com");

    const invited = await ok(
      admin.post("invitations", { email: "new@example.com", role: "manager" }),
    );
    expect(invited.isMailed).toBe(true);
    const { rows } = await sql`select seen_by from invitations where id = ${invited.id}`.execute(
      store.db,
    );
    expect(rows).toEqual([{ seen_by: [user.id] }]);
  });

  test("keeps Microsoft's renewed refresh token for the next server, until one is typed again", async () => {
    const microsoft = await startReceiver();
    microsoft.answerWith((response) =>
      response.end(
        JSON.stringify({
          access_token: "hush-access",
          refresh_token: `hush-renewed-${microsoft.requests.length}`,
        }),
      ),
    );
    const answers = {
      ...{
        from: "desk@example.com",
        host: "127.0.0.1",
        fetchesReplies: false,
        signIn: "person_alone",
      },
      ...{
        "oauth.tenantId": "t",
        "oauth.clientId": "c",
        "oauth.tokenUrl": microsoft.url,
        "oauth.refreshToken": "hush-first",
      },
    };
    // The token is asked for first, and this guard then keeps the probe off port 587.
    await save("mail", undefined, "microsoft", { ...answers, host: "localhost" });
    onTestFinished(() => save("mail"));
    async function signInAfresh() {
      const { settings } = await another();
      settings.guard.lookup = (_host, _options, done) => done(new Error("Not this time."));
      await checkSavedEntries(settings);
      return new URLSearchParams(microsoft.requests.at(-1).body).get("refresh_token");
    }
    expect([await signInAfresh(), await signInAfresh()]).toEqual(["hush-first", "hush-renewed-1"]);
    await save("mail", undefined, "microsoft", { ...answers, host: "localhost" });
    expect(await signInAfresh()).toBe("hush-first");
  });

  test("takes Google's key file as it is pasted", async () => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
    const file = {
      type: "service_account",
      client_email: "scx@example.com",
      private_key: privateKey.export({ type: "pkcs8", format: "pem" }),
    };
    const keyFile = `\uFEFF${JSON.stringify(file, null, 2).replaceAll("\n", "\r\n")}\r\n`;
    const body = await change("mail", undefined, "google", { from: "desk@example.com", keyFile });
    expect((await desk.preview(body)).status).toBe(200);
  });
});

describe("tracking", () => {
  const tracker = {
    object: "Tracker",
    tracking_code: "EZ1000000001",
    status: "in_transit",
    tracking_details: [{ status: "in_transit", datetime: "2027-01-05T09:00:00Z" }],
  };
  const message = JSON.stringify({
    object: "Event",
    description: "tracker.updated",
    result: tracker,
  });

  test("a webhook takes messages from the moment that it is saved until it is removed", async () => {
    const post = async (secret) => {
      const signature = `sha256=${createHmac("sha256", secret).update(message).digest("hex")}`;
      return (await admin.post("webhooks/parcels", message, { "x-signature-256": signature }))
        .status;
    };
    const other = await serveDesk(await another());
    onTestFinished(other.stop);
    await save("webhooks", "parcels", "webhook", { type: "hmac", secret: "hush-hook" });
    const isKnownToOther = async () => (await other.admin.send("HEAD", "webhooks/parcels")).status;
    await expect.poll(isKnownToOther, patiently).toBe(204);
    expect(await post("another")).toBe(401);
    expect(await entry("webhooks", "parcels")).toMatchObject({
      standing: "failing",
      facts: [{}, { value: `${desk.url}/api/v1/webhooks/parcels` }],
    });
    expect(await post("hush-hook")).toBe(200);
    expect((await entry("webhooks", "parcels")).standing).toBe("working");
    expect((await refusalOf("folders", "Parcels", "folder")).detail).toContain(
      "webhook of this name",
    );
    await save("webhooks", "parcels");
    expect(await post("hush-hook")).toBe(404);
  });

  test("a folder is watched with no restart, and a link in its place is left alone", async () => {
    const [inbound, elsewhere] = [join(dataDir, "inbound"), join(dataDir, "elsewhere")];
    await Promise.all([mkdir(join(inbound, "edi"), { recursive: true }), mkdir(elsewhere)]);
    await symlink(elsewhere, join(inbound, "linked"));
    for (const name of ["edi", "linked"]) {
      await writeFile(join(inbound, name, "news.json"), message);
      await save("folders", name, "folder", { quietSeconds: 0 });
      onTestFinished(() => save("folders", name));
    }
    const standings = async () => [
      (await entry("folders", "edi")).standing,
      (await entry("folders", "linked")).standing,
    ];
    await expect.poll(standings, patiently).toEqual(["working", "failing"]);
    expect(existsSync(join(inbound, "edi", "news.json"))).toBe(false);
    expect(await readdir(elsewhere)).toEqual(["news.json"]);
  });

  test("a tracker's test tries its sign-in", async () => {
    const [tokens, events] = [await startTokenService(), await startReceiver()];
    onTestFinished(tokens.close);
    events.answerWith((response) => response.end("[]"));
    const { tokenUrl, clientId, clientSecret } = tokens.settings;
    const answers = {
      url: events.url,
      carriers: "Bluewater, BLUW",
      "oauth.tokenUrl": tokenUrl,
      "oauth.clientId": clientId,
    };
    await save("trackers", "Bluewater", "dcsa", { ...answers, "oauth.clientSecret": "hush-wrong" });
    onTestFinished(() => save("trackers", "Bluewater"));
    expect((await desk.test("trackers", "Bluewater"))[0].message).toContain(
      "did not accept our credentials",
    );
    await save("trackers", "Bluewater", "dcsa", { ...answers, "oauth.clientSecret": clientSecret });
    expect(await desk.test("trackers", "Bluewater")).toMatchObject([{ status: "ok" }]);
  });
});
