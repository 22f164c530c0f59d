import { once } from "node:events";
import { request } from "node:http";
import { afterAll, describe, expect, test } from "vitest";
import { sha256Hex } from "../../src/domain/canonical.ts";
import { attachmentLimits } from "../../src/domain/decision/attachment.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { asOwner, codesIn, download, textOf } from "../evidence/support.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, readCase } = world;
const readCard = ({ id }) => ok(operator.get(`proposals/${id}`));

describe("a new version of a quote", () => {
  test("supersedes the old one, whose open card says so and cannot be approved", async () => {
    const { caseId, option, card } = await world.cardFor("manual", { provider: "Example Air" });
    const newer = await world.quote(caseId, "manual", { supersedes: option.id, cost: usd(4500) });
    expect(newer).toMatchObject({
      provider: "Example Air",
      quoteId: option.quoteId,
      quoteVersion: 2,
    });

    expect(await readCard(card)).toMatchObject({
      status: "superseded",
      supersededBy: { id: newer.id, cost: usd(4500) },
      allowed: ["deny"],
    });
    expect((await world.decide(card, "approve")).body.code).toBe("quote_superseded");
    const { recommendation, evidence, bookings } = await readCase(caseId);
    expect([recommendation.optionId, bookings]).toEqual([newer.id, []]);
    expect(evidence.at(-1).text).toContain(`It supersedes ${option.id}.`);
  });

  test("stops an approved booking that has not been sent", async () => {
    const carrier = await world.addCarrier();
    const { caseId, option, bookingId } = await world.approved(carrier.name);
    await world.quote(caseId, carrier.name, { supersedes: option.id });
    await world.work();
    expect((await world.readBooking(bookingId)).status).toBe("refused");
    expect(carrier.ledger.bookings).toEqual([]);
  });

  test("is the highest, in whatever order versions are entered", async () => {
    const { caseId, card } = await world.cardFor("manual", { quoteId: "Q-1" });
    const third = await world.quote(caseId, "manual", { quoteId: "Q-1", quoteVersion: 3 });
    const second = await world.quote(caseId, "manual", { quoteId: "Q-1", quoteVersion: 2 });
    expect(second.eligible).toBe(false);
    expect((await readCard(card)).supersededBy.id).toBe(third.id);
  });

  test("must follow the latest version of that very quote", async () => {
    const { caseId } = await world.lateShipment();
    const first = await world.quote(caseId, "manual");
    const enter = (fields) => world.quote(caseId, "manual", { supersedes: first.id, ...fields });

    await expect(enter({ supersedes: "OPT-000-A" })).rejects.toThrow("option_missing");
    await expect(enter({ provider: "Another" })).rejects.toThrow("another_quote");
    await expect(enter({ quoteVersion: 1 })).rejects.toThrow("version_not_higher");
    await enter({});
    await expect(enter({})).rejects.toThrow("quote_superseded");
    expect((await readCase(caseId)).options).toHaveLength(2);
  });
});

test("recent providers are listed newest first, each as it last quoted", async () => {
  const { caseId } = await world.lateShipment();
  await world.quote(caseId, "manual", { provider: "North", mode: "Air" });
  await world.quote(caseId, "manual", { provider: "South", mode: "Rail" });
  const euros = { amount: "900.00", currency: "EUR" };
  await world.quote(caseId, "manual", { provider: "North", mode: "Road", cost: euros });

  expect((await ok(operator.get("providers"))).items.slice(0, 2)).toEqual([
    { name: "North", mode: "Road", currency: "EUR" },
    { name: "South", mode: "Rail", currency: "USD" },
  ]);
});

describe("an attachment", () => {
  const urlOf = (path: string) => `${world.url}/api/v1/cases/${path}`;
  const fetchFile = ({ caseId, id }) =>
    fetch(urlOf(`${caseId}/attachments/${id}`), { headers: operator.headers });

  async function attach({ caseId, option }, fileName: string, content) {
    const body = new FormData();
    body.set("file", new Blob([content], { type: "text/html" }), fileName);
    const url = urlOf(`${caseId}/options/${option.id}/attachments`);
    const response = await fetch(url, { method: "POST", headers: operator.headers, body });
    return { status: response.status, body: await response.json() };
  }

  test("is on the case and the card, and comes back byte for byte as a download", async () => {
    const story = await world.cardFor("manual");
    const bytes = Buffer.concat([Buffer.from("<script>alert(1)</script>"), Buffer.of(0, 255, 13)]);
    const attached = await ok(attach(story, "Angebot für März.PDF", bytes));
    expect(attached).toMatchObject({ fileName: "Angebot für März.PDF", sha256: sha256Hex(bytes) });
    expect(await ok(attach(story, "again.pdf", bytes))).toEqual(attached);

    expect((await readCase(story.caseId)).attachments).toEqual([attached]);
    expect(await readCard(story.card)).toMatchObject({
      status: "ready_for_human_approval",
      attachments: [attached],
    });

    const response = await fetchFile(attached);
    expect(Buffer.from(await response.arrayBuffer())).toEqual(bytes);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="${attached.id}.pdf"`,
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
    });
  });

  test("is named in the packet with its hash, and its name stays text", async () => {
    const story = await world.cardFor("manual");
    const { id, sha256 } = await ok(attach(story, "[pay](x) | now.eml", "Subject: Quote"));
    const files = await download(world, story.caseId);
    expect(codesIn(verifyBundle(files))).toEqual([]);
    expect(textOf(files, "recovery-packet.md")).toContain(
      `| ${id} | ${story.option.id} | \`[pay](x) ¦ now.eml\` | 14 | 2027-01-04 09:00:00 UTC | \`attachments/${sha256}.eml\` |`,
    );
  });

  test("that was altered in the database is not handed out", async () => {
    const attached = await ok(attach(await world.cardFor("manual"), "quote.txt", "USD 4,200"));
    await asOwner(
      world.services.db,
      `update attachments set body = 'USD 2,400' where sha256 = '${attached.sha256}'`,
    );
    expect((await (await fetchFile(attached)).json()).code).toBe("file_not_found");
  });

  test("is refused when empty, of another kind, one too many, or for another case's quote", async () => {
    const [story, other] = [await world.cardFor("manual"), await world.cardFor("manual")];
    const codeOf = async (...args) => (await attach(...args)).body.code;
    expect(await codeOf(story, "quote.pdf", "")).toBe("file_empty");
    expect(await codeOf(story, "quote.pdf.html", "x")).toBe("file_type_not_allowed");
    expect(await codeOf({ ...story, option: other.option }, "quote.pdf", "x")).toBe(
      "option_not_found",
    );
    expect((await readCase(story.caseId)).attachments).toEqual([]);

    for (let page = 0; page < attachmentLimits.perOptionMax; page += 1) {
      await ok(attach(story, "page.png", `page ${page}`));
    }
    expect(await codeOf(story, "page.png", "one more")).toBe("too_many_attachments");
  });

  test("may be as large as the limit, and not a byte more", async () => {
    const story = await world.cardFor("manual");
    const ofSize = (size: number) => attach(story, "scan.pdf", Buffer.alloc(size, "scan"));
    expect((await ofSize(attachmentLimits.bytesMax + 1)).body.code).toBe("file_too_large");
    const attached = await ok(ofSize(attachmentLimits.bytesMax));
    const bytes = Buffer.from(await (await fetchFile(attached)).arrayBuffer());
    expect(sha256Hex(bytes)).toBe(attached.sha256);
  });

  test("that is far too large is refused before it is sent", async () => {
    const { caseId, option } = await world.cardFor("manual");
    const upload = request(urlOf(`${caseId}/options/${option.id}/attachments`), {
      method: "POST",
      headers: {
        ...operator.headers,
        "content-type": "multipart/form-data; boundary=x",
        "content-length": 4 * attachmentLimits.bytesMax,
      },
    });
    upload.flushHeaders();
    const [response] = await once(upload, "response");
    upload.destroy();
    expect(response.statusCode).toBe(413);
  });
});
