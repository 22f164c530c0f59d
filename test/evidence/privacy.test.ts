import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createToken } from "../../src/access/tokens.ts";
import { addUser } from "../../src/access/users.ts";
import { declareGap } from "../../src/desk/evidence/gap.ts";
import { sha256Hex } from "../../src/domain/canonical.ts";
import { attachmentsToEnclose } from "../../src/evidence/bundle/attachments.ts";
import { inclusionPath } from "../../src/evidence/log/proofs.ts";
import { entryHash } from "../../src/evidence/log/tree.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { readStream } from "../../src/store/journal.ts";
import { caller } from "../support/http.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import {
  allTextIn,
  codesIn,
  download,
  findingsIn,
  forged,
  jsonOf,
  textOf,
  withHashesRedone,
  withText,
} from "./support.ts";

const perUnit = (dollars) => ({ basis: "per_unit", amount: usd(dollars) });
const policy = {
  monthlyBudget: usd(12_345.67),
  exchangeRates: { EUR: "1.0837", CHF: "1.14159" },
  latenessCosts: {
    default: perUnit(31.13),
    customers: [
      { customer: "Example Motors", cost: perUnit(50) },
      { customer: "Sample Cycles", cost: perUnit(7771.23) },
      { customer: "Specimen Foods", cost: perUnit(8882.34) },
    ],
  },
};
const quoteFile = Buffer.from("Subject: Our quote");

/** A desk with much to keep to itself, and two cases: one customer has a cost, and one has none. */
async function busyDesk(world) {
  const { operator, manager, services, clock } = world;
  await world.changePolicy(policy);
  const access = { db: services.db, clock };
  const user = await addUser(access, "system", { email: "no.name@example.com", role: "operator" });
  const { secret } = await createToken(access, "system", { userId: user.id, name: "Test" });
  const nameless = caller(world.url, { authorization: `Bearer ${secret}` });

  const [ours, theirs] = [await world.addCarrier(), await world.addCarrier()];
  const booked = await world.approved(theirs.name, { cost: usd(4321.09) });
  await world.work();

  async function caseOf(customer) {
    const lines = [{ units: 240, promisedBy: world.day(10), customer }];
    const { caseId } = await world.lateShipment({ lines });
    const cost = { amount: "1000.00", currency: "EUR" };
    const option = await world.quote(caseId, ours.name, { cost });
    await world.quote(caseId, ours.name, { cost: usd(9000) });
    return { caseId, option, card: await world.propose(caseId, option.id, nameless) };
  }
  const [listed, unlisted] = [await caseOf("EXAMPLE  motors"), await caseOf("Placeholder Toys")];
  await ok(world.decide(listed.card, "approve", nameless));
  await world.work();

  const body = new FormData();
  body.set("file", new Blob([quoteFile]), "for no.name@example.com.eml");
  const url = `${world.url}/api/v1/cases/${unlisted.caseId}/options/${unlisted.option.id}/attachments`;
  await fetch(url, { method: "POST", headers: operator.headers, body });

  const waiting = await world.cardFor("manual", { provider: "Another Forwarder" });
  await declareGap(services, { cause: "restored", checkpoint: null });
  await ok(manager.post("journal/gaps/1/reconciliation", { account: "Rang about the cycles." }));

  const secrets = [
    ...["Sample Cycles", "777123", "7,771.23", "Specimen Foods", "888234", "8,882.34", "1.14159"],
    // The budget, the month's spend at each step, and what each left of it.
    ...["1234567", "12,345.67", "432109", "4,321.09", "540479", "8,024.58", "6,940.88"],
    ...["@example.com", theirs.url, theirs.name, "Another Forwarder", "about the cycles"],
    ...[booked, waiting].flatMap(({ caseId, reference }) => [caseId, reference]),
  ];
  return {
    secrets,
    user,
    caseId: listed.caseId,
    listed: await download(world, listed.caseId),
    unlisted: await download(world, unlisted.caseId),
  };
}

/** Hashes and salts are random hex, in which any short number turns up sooner or later. */
function leakedBy(files, secrets) {
  const text = allTextIn(files).replace(/[0-9a-f]{20,}/gi, "");
  return secrets.filter((secret) => text.includes(secret));
}

describe.each(["in parts", "whole"])("where entries were sealed %s", (how) => {
  const isWhole = how === "whole";
  let [world, story] = [];
  beforeAll(async () => {
    world = await openWorld();
    if (isWhole) await sql`alter table journal alter salt drop default`.execute(world.services.db);
    story = await busyDesk(world);
  });
  afterAll(() => world.close());

  test("a bundle has its own customer's cost, and nothing of anybody else", () => {
    const { listed, unlisted, secrets } = story;
    expect(leakedBy(listed, [...secrets, "3113", "31.13", "Placeholder Toys"])).toEqual([]);
    expect(leakedBy(unlisted, [...secrets, "Example Motors"])).toEqual([]);

    const packet = textOf(listed, "recovery-packet.md");
    expect(packet).toContain("the policy's for Example Motors: USD 50.00 a unit.");
    expect(packet).toContain("This month's budget has only [withheld] left.");
    expect(packet).toContain(`by \`${story.user.id}\` (operator)`);
    expect(textOf(unlisted, "recovery-packet.md")).toContain("default: USD 31.13 a unit.");
  });

  test("it verifies, and says what it takes on the signer's word", async () => {
    for (const files of [story.listed, story.unlisted]) {
      const report = verifyBundle(files);
      expect(findingsIn(report)).toEqual([]);
      for (const said of [report.notes.join(" "), textOf(files, "recovery-packet.md")]) {
        expect(said).toContain("within the budget is taken as recorded");
        expect(/Not proved.*of this case.*the policy.*roles.*gaps/.test(said)).toBe(isWhole);
      }
    }
    expect(findingsIn(await ok(world.admin.post("journal/verification", {})))).toEqual([]);
  });

  test("no hash in it lets a withheld part be guessed", async () => {
    const streams = ["policy", "access", "gaps", `case:${story.caseId}`];
    const entries = await Promise.all(streams.map((each) => readStream(world.services.db, each)));
    const secret = entries.flat().filter((entry) => {
      const text = JSON.stringify(entry);
      return story.secrets.some((each) => text.includes(each));
    });
    expect(secret.length).toBeGreaterThan(5);
    const text = allTextIn(story.listed) + allTextIn(story.unlisted);
    expect(secret.filter((entry) => text.includes(entryHash(entry)))).toEqual([]);
  });

  test("no hash in it covers a few unsalted entries of others, which could be guessed", async () => {
    const { rows } = await sql`
      select index from leaves join journal using (position) where salt is null
    `.execute(world.services.db);
    const unsalted = new Set(rows.map(({ index }) => index));
    const audit = jsonOf(story.listed, "audit.json");
    const proven = [...audit.entries, ...audit.facts, ...audit.context];
    const guessable = proven
      .flatMap(({ index, proof }) => (proof ? inclusionPath(index, audit.checkpoint.size) : []))
      .map(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at))
      .map((covered) => covered.filter((leaf) => !proven.some(({ index }) => index === leaf)))
      .filter((others) => others.length > 0 && others.length < 8)
      .filter((others) => others.every((leaf) => unsalted.has(leaf)));
    expect(guessable).toEqual([]);
    expect(proven.every(({ proof }) => proof)).toBe(!isWhole);
  });

  test("an attachment is enclosed, and one that is swapped is caught", () => {
    const [path] = jsonOf(story.unlisted, "audit.json").attachments;
    expect(path).toMatch(new RegExp(`^attachments/${sha256Hex(quoteFile)}\\.\\w+$`));
    expect(story.unlisted.get(path)).toEqual(quoteFile);
    const swapped = withHashesRedone(withText(story.unlisted, path, "Another quote"));
    expect(codesIn(verifyBundle(swapped))).toEqual(["attachment_differs", "bad_signature"]);
  });

  if (isWhole) return;
  const policyIn = ({ context }) => context.findLast(({ entry }) => entry.data.policy);
  const messagesOn = (files, edit) =>
    findingsIn(verifyBundle(forged(files, edit))).map(({ code, message }) => `${code}: ${message}`);
  const hiding = (isHidden) => (audit) => {
    policyIn(audit).disclosed = policyIn(audit).disclosed.filter(({ value }) => !isHidden(value));
  };

  test("a disclosed cost cannot be changed, or passed off as no cost, even with the key", () => {
    for (const change of [
      (part) => (part.value.costs[0].cost.amount.minor += 1),
      (part) => (part.value = null),
    ]) {
      const edit = (audit) => change(policyIn(audit).disclosed.find(({ value }) => value?.costs));
      expect(messagesOn(story.listed, edit)).toContainEqual(expect.stringMatching(/^part_altered/));
    }
  });

  test.each([
    ["listed", (value) => value?.costs, "whether EXAMPLE motors has a cost"],
    ["listed", (value) => value === "1.0837", "the rate for EUR"],
    ["unlisted", (value) => value === null, "whether Placeholder Toys has a cost"],
    ["unlisted", (value) => value?.basis, "the default cost"],
  ])("a part that the %s case's decision used cannot be withheld", (name, isHidden, what) => {
    expect(messagesOn(story[name], hiding(isHidden))).toContainEqual(
      expect.stringContaining(`the bundle withholds ${what}`),
    );
  });

  test("a proof cannot simply be left out", () => {
    const audit = jsonOf(story.listed, "audit.json");
    policyIn(audit).proof = null;
    const files = withText(story.listed, "audit.json", JSON.stringify(audit));
    expect(codesIn(verifyBundle(files))).toContain("entry_unproved");
  });
});

test("attachments past the limit are left out, and never those of the quote that was ordered", () => {
  const tenOn = (optionId) =>
    Array.from({ length: 10 }, (_, each) => ({
      attachment: {
        id: `${optionId}${each}`,
        optionId,
        fileName: "a.pdf",
        sha256: `${optionId}${each}`,
        sizeBytes: 10 * 2 ** 20,
      },
    }));
  const changes = [...tenOn("A"), ...tenOn("B"), { booking: { action: { optionId: "B" } } }];
  const enclosed = [...attachmentsToEnclose(changes).values()];
  expect(enclosed.map(({ optionId }) => optionId)).toEqual(Array(10).fill("B"));
});
