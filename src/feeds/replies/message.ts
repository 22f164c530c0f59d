import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { ReplyContext } from "../../domain/mail/reading.ts";
import { type Instant, statedDay } from "../../domain/time.ts";
import { type Notation, notationOf } from "./amounts.ts";
import { type Calendar, orderShownBy } from "./dates.ts";
import { type Line, linesOf, turnsOf, withoutOurs } from "./fresh-text.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { fold, words } from "./vocabulary.ts";

/** What the sender newly wrote, in the body and its attachments. */
export interface Message {
  sentences: Sentence[];
  /** The folded text of the body's sentences. */
  body: string;
  notation: Notation;
  calendar: Calendar;
  writtenAt: Instant;
  /** Documents that may hold a part of the price, and were not read. */
  unread: string[];
  doubts: string[];
  notes: string[];
}

/** Far more than any quote, and little enough to read at once. */
const limits = {
  bodyCharacters: 500_000,
  bodyLines: 10_000,
  numbers: 1500,
  freshCharacters: 30_000,
  lineCharacters: 4000,
  attachments: 20,
};

const termsFile = words("terms, conditions, t&cs?, agb, adsp, condiciones, brochure");
const hasMoney = (sentence: Sentence) => sentence.tokens.some(({ kind }) => kind === "money");

function fits(lines: Line[], room: number): boolean {
  const length = lines.reduce((sum, { text }) => sum + text.length + 1, 0);
  return length <= room && lines.every(({ text }) => text.length <= limits.lineCharacters);
}

/** Null for a body that is too long to read. */
function bodyOf(mail: ReceivedMail, ourTexts: string[]) {
  const lines = mail.text.split(/\r\n?|\n/, limits.bodyLines);
  if (mail.text.length > limits.bodyCharacters || lines.length === limits.bodyLines) return null;
  const [first, second] = turnsOf(mail.text);
  const read = (turn: typeof first) =>
    turn && fits(turn.lines, limits.freshCharacters)
      ? sentencesOf(mail.text, withoutOurs(turn.lines, ourTexts), 0)
      : null;

  const cover = read(first);
  if (!cover || !second || cover.some(hasMoney)) return cover && { sentences: cover };

  // A pasted message may begin with its own headers.
  const isPasted = mail.from === null && !second.isForwarded && cover.length === 0;
  const isForwarded = second.isForwarded || /^\s*(?:fwd?|wg|rv):/i.test(mail.subject);
  const inner = isPasted || isForwarded ? read(second) : null;
  if (!inner) return { sentences: cover };
  return { sentences: inner, forwardedUnder: isForwarded ? second.heading : undefined };
}

export function messageOf(mail: ReceivedMail, context: ReplyContext): Message | null {
  const body = bodyOf(mail, context.ourTexts);
  if (!body) return null;

  const sentences = [...body.sentences];
  const unread: string[] = [];
  let room = limits.freshCharacters;
  for (const [at, { fileName, text }] of mail.attachments.entries()) {
    if (termsFile.test(fold(fileName)) && !/quot|offer|angebot|cotiz/i.test(fileName)) continue;
    if (
      text !== null &&
      text.length <= room &&
      fits(linesOf(text), room) &&
      at < limits.attachments
    ) {
      room -= text.length;
      sentences.push(...sentencesOf(text, withoutOurs(linesOf(text), context.ourTexts), at + 1));
    } else if (!/\.(?:png|jpe?g|gif|vcf|ics|p7s)$/i.test(fileName)) unread.push(fileName);
  }

  const tokens = sentences.flatMap((sentence) => sentence.tokens);
  if (tokens.length > limits.numbers) return null;
  const notation = notationOf(
    [...sentences.map(({ folded }) => folded), mail.from ?? ""].join("\n"),
    tokens.flatMap(({ parts }) => parts.number ?? []),
  );
  const orders = new Set(tokens.flatMap(({ parts }) => orderShownBy(parts) ?? []));
  if (notation.language !== "en") orders.add("day_first");

  const writtenAt = mail.sentAt ?? context.receivedAt;
  const { forwardedUnder } = body;
  const isOurThread = forwardedUnder === undefined || /rfq-|: (?:re|aw):/.test(forwardedUnder);
  return {
    sentences,
    body: body.sentences.map(({ folded }) => folded).join("\n"),
    notation,
    calendar: {
      today: statedDay(writtenAt, context.timeZone).iso,
      isTodaySure: forwardedUnder === undefined,
      order: orders.size === 1 ? ([...orders][0] ?? null) : null,
    },
    writtenAt,
    unread,
    doubts: isOurThread
      ? []
      : ["The price is in a forwarded message that may not be meant for us."],
    notes: forwardedUnder === undefined ? [] : ["This was read from a forwarded message."],
  };
}
