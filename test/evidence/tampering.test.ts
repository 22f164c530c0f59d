import { pino } from "pino";
import { describe, expect, test } from "vitest";
import { openDemoWorkspace } from "../../src/cli/demo-workspace.ts";
import { playScript, referenceCases } from "../../src/demo/script.ts";
import { caseBundle } from "../../src/desk/evidence/bundle.ts";
import { digestOf, wireReferenceOf } from "../../src/domain/decision/action.ts";
import { unzipBundle } from "../../src/evidence/bundle/zip.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { openTestStore } from "../support/store.ts";
import {
  codesIn,
  findingsIn,
  forged,
  textOf,
  withHashesRedone,
  withJson,
  withText,
} from "./support.ts";

const store = await openTestStore();
const demo = await openDemoWorkspace(store, pino({ level: "silent" }));
await playScript({ ...demo, say() {} });
const bundles = [];
for (const id of referenceCases)
  bundles.push(await unzipBundle(await caseBundle(demo.services, id)));
await Promise.all([demo.closeCarrier(), store.close()]);

const [denied, managed, waiting] = bundles;
const signer = verifyBundle(denied).signer.fingerprint;
const codes = (files, pinned?) => codesIn(verifyBundle(files, pinned));
const messages = (files) => findingsIn(verifyBundle(files)).map(({ message }) => message);

const placeOf = (audit, type) => audit.entries.findIndex(({ entry }) => entry.type === type);
const entryOf = (audit, type) => audit.entries[placeOf(audit, type)].entry;
const dataIn = (audit) => audit.entries.map(({ entry }) => entry.data);
const editAudit = (files, edit) => withHashesRedone(withJson(files, "audit.json", edit));

function approveAs(audit, person) {
  entryOf(audit, "proposal.approved").actorId = person.id;
  entryOf(audit, "proposal.approved").data.proposal.decided.by = person;
  for (const { booking } of dataIn(audit)) if (booking) booking.authorization.approver = person;
}
const proposerIn = (audit) => entryOf(audit, "proposal.presented").data.proposal.proposed.by;

test("the three demo bundles verify, under their signer's key", () => {
  for (const files of bundles) {
    const report = verifyBundle(files, [signer]);
    expect(findingsIn(report)).toEqual([]);
    expect(report).toMatchObject({ verdict: "satisfied", signer: { checked: true } });
  }
  expect(bundles.map((files) => files.has("receipt.json"))).toEqual([true, true, false]);
});

describe("with no key", () => {
  const cheaper = textOf(denied, "audit.json").replaceAll('"minor": 420000', '"minor": 42000');

  test("an edited amount", () => {
    const files = withText(denied, "audit.json", cheaper);
    expect(codes(files)).toEqual(expect.arrayContaining(["file_altered", "entry_altered"]));
    expect(verifyBundle(files).verdict).toBe("not_satisfied");
  });

  test("an edited amount, with the manifest recomputed", () => {
    const files = withHashesRedone(withText(denied, "audit.json", cheaper));
    expect(codes(files)).not.toContain("file_altered");
    expect(codes(files)).toEqual(
      expect.arrayContaining(["bad_signature", "entry_altered", "digest_differs", "score_differs"]),
    );
  });

  test("a swapped approver", () => {
    const files = editAudit(managed, (audit) => approveAs(audit, proposerIn(audit)));
    expect(codes(files)).toEqual(
      expect.arrayContaining(["entry_altered", "approver_not_entitled"]),
    );
  });

  test("a dropped denial", () => {
    let seq = 0;
    const files = editAudit(denied, (audit) => {
      seq = audit.entries.splice(placeOf(audit, "proposal.denied"), 1)[0].entry.seq;
    });
    expect(messages(files)).toContain(`The bundle lacks entry ${seq} of case:SCX-2026-071.`);
  });

  test("a dropped denial, with the rest renumbered", () => {
    const files = editAudit(denied, (audit) => {
      audit.entries.splice(placeOf(audit, "proposal.denied"), 1);
      for (const [place, { entry }] of audit.entries.entries()) entry.seq = place + 1;
    });
    expect(codes(files)).toEqual(expect.arrayContaining(["entry_altered", "bundle_cut_off"]));
  });

  test("reordered entries", () => {
    const files = editAudit(denied, ({ entries }) => entries.splice(2, 2, entries[3], entries[2]));
    expect(codes(files)).toContain("entries_reordered");
    expect(codes(files)).not.toContain("entry_missing");
  });

  test("a bundle cut off before its last entries", () => {
    const files = editAudit(managed, ({ entries }) => entries.splice(-2));
    expect(codes(files)).toContain("bundle_cut_off");
    const recounted = withJson(files, "manifest.json", ({ entries }) => {
      entries.count -= 2;
    });
    expect(codes(recounted)).toEqual(
      expect.arrayContaining(["bad_signature", "last_entry_differs"]),
    );
  });

  test("an edited, missing or invented receipt, and a file slipped in", () => {
    const receipt = textOf(denied, "receipt.json");
    const edited = withText(denied, "receipt.json", receipt.replace("4200.00", "420.00"));
    const missing = new Map([...denied].filter(([name]) => name !== "receipt.json"));
    expect(codes(edited)).toEqual(["file_altered", "receipt_differs"]);
    expect(codes(missing)).toEqual(["file_missing", "receipt_differs"]);
    const invented = withText(waiting, "receipt.json", receipt);
    expect(codes(invented)).toEqual(["file_unlisted", "receipt_differs"]);
    expect(codes(withText(denied, "addendum.md", "Approved twice."))).toEqual(["file_unlisted"]);
  });

  test("an altered checkpoint, or another case's manifest", () => {
    const later = withJson(denied, "audit.json", ({ checkpoint }) => {
      checkpoint.at = "2030-01-01T00:00:00.000Z";
    });
    expect(messages(later)).toContain("The checkpoint has been changed since it was signed.");
    const mixed = withText(denied, "manifest.json", textOf(managed, "manifest.json"));
    expect(codes(mixed)).toContain("manifest_misplaced");
  });
});

describe("signed anew by another key", () => {
  test("a forgery that agrees with itself is caught by the pinned key alone", () => {
    const files = forged(denied, (audit) => {
      entryOf(audit, "proposal.denied").data.evidence = [];
    });
    expect(verifyBundle(files)).toMatchObject({ verdict: "satisfied", signer: { checked: false } });
    expect(codes(files, [signer])).toEqual(["wrong_signer"]);
  });

  const eachCard = (audit, edit) =>
    dataIn(audit).forEach(({ proposal }) => void (proposal && edit(proposal)));
  const policyIn = (audit) => audit.context.find(({ entry }) => entry.data.policy);
  const rolesOf = (audit, role) =>
    audit.context.filter(({ entry }) => entry.data.user?.role === role);

  // Sealed and signed, each of these could only have come from a fault in the product itself.
  const forgeries = {
    score_differs: (audit) =>
      eachCard(audit, ({ grounds }) => {
        grounds.assessment.options[0].score += 1;
      }),
    recommendation_differs: (audit) =>
      eachCard(audit, ({ grounds }) => {
        grounds.assessment.recommendation = { action: "wait", optionId: null, reason: "" };
      }),
    options_differ: (audit) => eachCard(audit, ({ grounds }) => grounds.assessment.options.pop()),
    risk_differs(audit) {
      const [{ lines }] = audit.facts[0].entry.data.facts.stated;
      for (const line of Object.values(lines)) line.units += 1;
    },
    not_valid(audit) {
      entryOf(audit, "proposal.approved").at = "2026-04-01T00:00:00.000Z";
    },
    card_changed(audit) {
      entryOf(audit, "proposal.approved").data.proposal.proposed.reason = "Added later.";
    },
    decided_twice(audit) {
      const denial = structuredClone(audit.entries[placeOf(audit, "proposal.approved")]);
      denial.entry.data.proposal.status = "denied";
      audit.entries.push({ ...denial, index: 10_000 });
    },
    basis_missing(audit) {
      entryOf(audit, "proposal.presented").data.reliedOn = undefined;
    },
    rules_unknown(audit) {
      entryOf(audit, "proposal.presented").data.reliedOn.rules = "scx-rules/999";
    },
    policy_not_in_force(audit) {
      const next = structuredClone(policyIn(audit));
      Object.assign(next.entry, {
        seq: 2,
        data: { policy: { ...next.entry.data.policy, version: 2 } },
      });
      audit.context.push({ ...next, index: next.index + 0.5 });
    },
    approver_not_entitled(audit) {
      rolesOf(audit, "manager")[0].entry.data.user.disabled = true;
    },
    ruling_not_entitled(audit) {
      const last = audit.entries.findLast(({ entry }) => entry.data.booking).entry;
      Object.assign(last, { type: "booking.attested", actorId: proposerIn(audit).id });
    },
    not_approved(audit) {
      audit.entries.push(...audit.entries.splice(placeOf(audit, "proposal.approved"), 1));
    },
    not_as_approved(audit) {
      for (const { booking } of dataIn(audit).filter((data) => data.booking)) {
        booking.action.units += 1;
        booking.digest = digestOf(booking.action);
        booking.wireReference = wireReferenceOf(audit.checkpoint.log, booking.digest);
      }
    },
    key_used_twice(audit) {
      dataIn(audit).findLast((data) => data.booking).booking.id = "BKG-072-2";
    },
    record_unreadable(audit) {
      entryOf(audit, "proposal.presented").data.reliedOn.commitments = null;
    },
  };

  test.each(Object.keys(forgeries))("%s is found with no key pinned", (code) => {
    const found = codes(forged(managed, forgeries[code]));
    expect(found).toContain(code);
    expect(found).not.toContain("entry_altered");
    expect(found).not.toContain("bad_signature");
  });

  test("an operator who approves above the limit is named", () => {
    const files = forged(managed, (audit) => approveAs(audit, proposerIn(audit)));
    expect(messages(files)).toEqual([
      expect.stringMatching(/PRP-072-1: .* a manager must approve/),
    ]);
  });

  test("the advice on a case with no card is recomputed too", () => {
    const files = forged(waiting, ({ outlook }) => {
      Object.assign(outlook.assessment.recommendation, { action: "book", optionId: "OPT-073-A" });
    });
    expect(codes(files)).toEqual(["recommendation_differs"]);
  });
});

test("a finding cannot carry a forger's escape codes to the terminal", () => {
  const [message] = messages(withText(denied, "\u001b[2J\nsatisfied", ""));
  expect(message).toBe("[U+001B][2J satisfied is no part of the signed bundle.");
});

test("a later format is refused, and not misread", () => {
  const files = withJson(denied, "manifest.json", (manifest) => {
    manifest.format = "scx-bundle/3";
  });
  expect(() => verifyBundle(files)).toThrow("format scx-bundle/3. Verify it with a newer release.");
});
