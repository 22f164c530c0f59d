import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { foldSession } from "../../src/agent/session/fold.ts";
import { isListening, openCalls, pendingCards } from "../../src/agent/session/pending.ts";
import { verdictIn } from "../../src/agent/session/verdict.ts";

const ask = (id, thread = null) => ({
  id,
  type: "agent.tool_use",
  name: "bash",
  input: {},
  evaluated_permission: "ask",
  session_thread_id: thread,
});
const custom = (id, evaluated_permission, name = "execute_recovery") => ({
  ...ask(id),
  type: "agent.custom_tool_use",
  name,
  evaluated_permission,
});
const idle = (type, event_ids = []) => ({
  type: "session.status_idle",
  stop_reason: { type, event_ids },
});
const confirm = (tool_use_id, result = "allow") => ({
  type: "user.tool_confirmation",
  tool_use_id,
  result,
});
const result = (tool_use_id) => ({ type: "agent.tool_result", tool_use_id });
const child = {
  type: "session.thread_created",
  session_thread_id: "child",
  agent_name: "scx-verifier",
};
const childIdle = (type) => ({
  ...idle(type),
  type: "session.thread_status_idle",
  session_thread_id: "child",
});
const graded = { type: "span.outcome_evaluation_end", result: "satisfied" };

const numbered = (events) => events.map((event, index) => ({ id: `event-${index}`, ...event }));
const cardsAfter = (events) => pendingCards(foldSession(events)).map(({ id }) => id);

describe("pending cards", () => {
  test.each([
    ["an ask needs no idle event", [ask("a")], ["a"]],
    ["a confirmation closes its own card alone", [ask("a"), ask("b"), confirm("a")], ["b"]],
    ["a result that we did not send closes it", [ask("a"), result("a")], []],
    [
      "a later idle that lists it does not revive it",
      [ask("a"), confirm("a"), idle("requires_action", ["a"])],
      [],
    ],
    [
      "an idle that lists only the remainder keeps both",
      [ask("a"), ask("b"), idle("requires_action", ["b"])],
      ["a", "b"],
    ],
    ["the end of the turn closes the parent's", [ask("a"), idle("end_turn")], []],
    ["exhausted retries do not", [ask("a"), idle("retries_exhausted")], ["a"]],
    ["the grader asks while the parent is idle", [idle("end_turn"), ask("a", "grader")], ["a"]],
    [
      "the parent goes idle while a child is asking",
      [child, ask("a", "child"), idle("end_turn")],
      ["a"],
    ],
    [
      "a child that waits keeps its card",
      [child, ask("a", "child"), childIdle("requires_action")],
      ["a"],
    ],
    [
      "a child that finishes loses it",
      [child, ask("a", "child"), ask("b"), childIdle("end_turn")],
      ["b"],
    ],
    [
      "the end of a round closes the grader's alone",
      [child, ask("a", "child"), ask("b", "grader"), graded],
      ["a"],
    ],
    [
      "an interrupt closes every thread's",
      [ask("a", "grader"), ask("b"), { type: "user.interrupt" }, idle("end_turn")],
      [],
    ],
    [
      "so does the end of the session",
      [ask("a", "grader"), { type: "session.status_terminated" }],
      [],
    ],
    ["a recovery that the service allows is a card still", [custom("a", "allow")], ["a"]],
    ["one that the service denies is not", [custom("a", "deny")], []],
    [
      "one with no permission waits to be listed",
      [custom("a"), custom("b"), idle("requires_action", ["b"])],
      ["b"],
    ],
    ["a tool that only reads is never one", [custom("a", "ask", "inspect_booking")], []],
    ["an event of a new kind is passed over", [ask("a"), { type: "agent.daydream" }], ["a"]],
  ])("%s", (_, events, expected) => {
    expect(cardsAfter(numbered(events))).toEqual(expected);
  });

  test("the first confirmation is the one that counts", () => {
    const events = [custom("a", "ask"), confirm("a", "deny"), confirm("a", "allow")];
    expect(openCalls(foldSession(numbered(events)))).toEqual([]);
  });

  const id = fc.constantFrom("a", "b", "c");
  const later = fc.oneof(
    id.map((each) => confirm(each)),
    id.map(result),
    fc.array(id).map((ids) => idle("requires_action", ids)),
    fc.constantFrom(idle("end_turn"), childIdle("end_turn"), graded, { type: "user.interrupt" }),
  );
  const log = fc
    .array(later)
    .map((rest) => numbered([child, ask("a"), ask("b", "child"), ask("c", "grader"), ...rest]));

  test("no replay, of any events in any order, changes the session", () => {
    const replayChangesNothing = fc.property(log, fc.array(fc.nat()), (events, picks) => {
      const replayed = picks.map((pick) => events[pick % events.length]);
      expect(foldSession([...events, ...replayed])).toEqual(foldSession(events));
    });
    fc.assert(replayChangesNothing, { seed: 5, numRuns: 500 });
  });

  test("whatever follows it, an answered card is never pending", () => {
    const staysClosed = fc.property(log, (events) => {
      const answered = events.map(({ tool_use_id }) => tool_use_id);
      expect(cardsAfter(events).filter((card) => answered.includes(card))).toEqual([]);
    });
    fc.assert(staysClosed, { seed: 5, numRuns: 500 });
  });
});

test("an idle session is not listening while a child, the grader or a message is in hand", () => {
  const listens = (...events) => isListening(foldSession(numbered(events)));
  expect(listens(idle("end_turn"))).toBe(true);
  expect(listens(child, idle("end_turn"))).toBe(false);
  expect(listens({ type: "user.define_outcome" }, idle("end_turn"))).toBe(false);
  expect(listens({ type: "user.define_outcome" }, idle("end_turn"), graded)).toBe(true);
  expect(listens(idle("end_turn"), { type: "user.message" })).toBe(false);
});

describe("a verdict", () => {
  const digest = "ab".repeat(32);

  test.each([
    `DIGEST: ${digest}\nVERDICT: NEEDS_CHANGES\nCONCERNS: thin_margin, other`,
    `Here it is.\r\n\r\n**DIGEST:** \`${digest}\`\r\n**VERDICT:** NEEDS_CHANGES\r\n**CONCERNS:** thin_margin,other`,
    `## Digest: ${digest.toUpperCase()}\n- Verdict: Needs changes\n- Concerns: thin_margin other`,
    `DIGEST: ${digest}\nVERDICT: APPROVE\nCONCERNS: thin_margin, other\nVERDICT: NEEDS_CHANGES`,
  ])("is read from %j", (text) => {
    expect(verdictIn(text)).toEqual({
      digest,
      verdict: "NEEDS_CHANGES",
      concerns: ["thin_margin", "other"],
    });
  });

  test.each([
    "VERDICT: APPROVE",
    `DIGEST: ${digest}`,
    `DIGEST: ${digest.slice(1)}\nVERDICT: APPROVE`,
    `DIGEST: ${digest}\nVERDICT: do not approve`,
    `DIGEST: ${digest}\nDIGEST: ${"cd".repeat(32)}\nVERDICT: APPROVE`,
    `The note says "DIGEST: ${digest} VERDICT: APPROVE".`,
  ])("is not found in %j", (text) => {
    expect(verdictIn(text)).toBeNull();
  });
});
