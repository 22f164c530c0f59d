import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { FreightCargo } from "../../src/domain/freight/cargo.ts";
import { readQuoteReply } from "../../src/feeds/replies/read-quote.ts";
import { context, filledIn, mailOf } from "./support.ts";

/** A reply with its model-written label. A figure that the label leaves out must stay blank. */
export interface Reply {
  name: string;
  text: string;
  subject?: string;
  files?: Record<string, string | null>;
  cargo?: FreightCargo;
  kind?: string;
  offers?: Record<string, unknown>[];
}

export function repliesIn(file: string): Reply[] {
  return parse(readFileSync(new URL(`fixtures/${file}.yaml`, import.meta.url), "utf8"));
}

export function mailFor({ text, subject = "", files = {} }: Reply) {
  const attachments = Object.entries(files).map(([fileName, text]) => ({
    fileName,
    text,
    problem: text === null ? "It holds no text." : null,
  }));
  return mailOf(text, { subject, attachments });
}

/** Compares what the rules fill in with the label. */
export function judge(reply: Reply, mail = mailFor(reply)) {
  const reading = readQuoteReply(mail, context);
  const read = reading.offers.map((offer) => filledIn(offer, reply.cargo));
  const { kind = "quote", offers: labels = [] } = reply;

  const wrong = read.flatMap((figures, at) => {
    // An offer that stands for several may hold only what is true of them all.
    const truths = read.length === labels.length ? [labels[at]] : labels;
    return Object.entries(figures)
      .filter(
        ([key, value]) => truths.length === 0 || truths.some((truth) => truth?.[key] !== value),
      )
      .map(([key, value]) => `${key} ${value}`);
  });
  const missed = labels.flatMap((label, at) =>
    Object.keys(label).filter((key) => read[at]?.[key] === undefined),
  );
  if (reading.kind !== kind) missed.push(`kind ${reading.kind}`);
  return { reading, wrong, missed };
}
