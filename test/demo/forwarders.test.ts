import { expect, test } from "vitest";
import { answerTo, simulatedForwarders } from "../../src/demo/mail/forwarders.ts";
import { readOrderReply } from "../../src/feeds/replies/read-confirmation.ts";
import { readQuoteReply } from "../../src/feeds/replies/read-quote.ts";
import { context, mailOf } from "../replies/support.ts";

const [allIn, perKg, airportOnly] = simulatedForwarders;

function readAnswer(read, forwarder, subject: string, text: string) {
  const answer = answerTo({ subject, text }, forwarder, context.receivedAt);
  return read(mailOf(answer.text), { ...context, ourTexts: [text] });
}

test.each([
  [allIn, "Mode: road\nGross weight: 100 kg", "quote"],
  [allIn, "Mode: air\nGross weight: to be advised", "other"],
  [perKg, "Mode: sea\nGross weight: 100 kg", "decline"],
  [airportOnly, "Mode: road\nGross weight: 100 kg", "decline"],
])("$name, asked about %j, is read as %s", (forwarder, request, kind) => {
  expect(readAnswer(readQuoteReply, forwarder, "Request for quote", request).kind).toBe(kind);
});

test.each([allIn, perKg])("$name confirms an order and its chaser under one reference", (them) => {
  const ours = `SCX${"0".repeat(32)}`;
  const answers = [`Order ${ours}`, `Not a new order: did you receive ${ours}?`].map((subject) =>
    readAnswer(readOrderReply, them, subject, "Please confirm."),
  );
  expect(answers[0]).toMatchObject({ kind: "confirmation", reference: expect.any(String) });
  expect(answers[1]).toEqual(answers[0]);

  const cancellation = [`Cancellation of order ${ours}`, "Please cancel this order."];
  expect(readAnswer(readOrderReply, them, ...cancellation).kind).toBe("confirmation");
});
