import { expect, test } from "vitest";
import { passagesOf } from "../../web/src/mail/passages.ts";
import { clearOffersOf, newsSince } from "../../web/src/mail/replies.ts";

const requests = ["a", "b"].map((id) => ({ id, forwarder: { id, email: `${id}@example.net` } }));
const offer = { cost: { amount: "1.00", currency: "USD" }, eta: "2027-01-05", warnings: [] };

function quote(offerFields = {}, fields = {}) {
  const drafts = [{ ...offer, ...offerFields }];
  const allowed = ["confirm_draft"];
  return { rfqId: "a", kind: "quote", needsPerson: true, allowed, drafts, ...fields };
}
const message = (kind: string, needsPerson: boolean) =>
  quote({}, { kind, needsPerson, drafts: [] });
const threadOf = (...replies) => ({ forwarders: [], requests, replies });

test.each([
  ["a whole offer", [quote()], 1],
  ["one that another forwarder's follows", [quote(), quote({}, { rfqId: "b" })], 1],
  ["one that an out-of-office follows", [quote(), message("automatic", false)], 1],
  ["one with no price", [quote({ cost: null })], 0],
  ["one with no date", [quote({ eta: null })], 0],
  ["one with a warning", [quote({ warnings: ["The sum differs."] })], 0],
  ["one that stops at the airport", [quote({ leavesOut: "delivery to the door" })], 0],
  ["a stranger's", [quote({}, { isFromStranger: true })], 0],
  ["one that is revised", [quote(), quote()], 0],
  ["one that is taken back", [quote(), message("decline", false)], 0],
  ["one that an unread message follows", [quote(), message("other", true)], 0],
])("confirming all at once: %s", (_name, replies, count) => {
  expect(clearOffersOf(replies[0], threadOf(...replies))).toHaveLength(count);
});

test("a card warns of what came after its quote, from that forwarder alone", () => {
  const [older, source, newer] = [quote(), quote({ optionId: "OPT-1" }), message("other", true)];
  const thread = threadOf(older, source, quote({}, { rfqId: "b" }), newer);
  expect(newsSince("OPT-1", "a@example.net", thread)).toEqual([newer]);
  expect(newsSince("OPT-2", "a@example.net", thread)).toEqual([newer]);
});

test("highlights may overlap or cross a line, and leave the message whole", () => {
  const passages = passagesOf("Hi. $5 (all\nin) today", [
    { figure: "scope", text: "$5 (all in)" },
    { figure: "cost", text: "$5" },
    { figure: "eta", text: "tomorrow" },
  ]);
  expect(passages.map(({ text, figures }) => [text, figures])).toEqual([
    ["Hi. ", []],
    ["$5", ["cost", "scope"]],
    [" (all\nin)", ["scope"]],
    [" today", []],
  ]);
});
