import { fold, words } from "./vocabulary.ts";

/** One line of a text, by its place in it. */
export interface Line {
  text: string;
  start: number;
  /** The quoted line that it was typed under. */
  answers?: string;
}

export function linesOf(text: string): Line[] {
  let start = 0;
  return text.split(/(?<=\n|\r(?!\n))/).map((whole) => {
    const line = { text: whole.replace(/\r?\n?$/, ""), start };
    start += whole.length;
    return line;
  });
}

const plain = (text: string) => fold(text).replace(/ +/g, " ").trim();
const isQuoted = (line: Line) => /^\s{0,8}(?:>|&gt;)(?!=? ?\d+ ?kg.{0,12}\d)/i.test(line.text);

const forwardMark = words(`forwarded message, weitergeleitete[nr]? (?:nachricht|e-mail),
  mensaje reenviado`);
const historyMark =
  /^-{2,} ?(?:original (?:message|mail|e-mail)|original-?nachricht|urspr[a-z]+ nachricht|mensaje original|reply above)/;
const earlier = words(`(?:previous|earlier|old|original|last) (?:quote|quotation|offer|message),
  (?:altes|bisheriges) angebot, (?:oferta|cotizacion) anterior`).source;
const earlierOffer = new RegExp(`^(?:our |my |unser |nuestra )?${earlier}[a-z ]{0,20}:$`);
const header =
  /^(?:from|von|de|sent|gesendet|enviado(?: el)?|date|datum|fecha|to|an|para|cc|subject|betreff|asunto|envoye|objet|importance|reply-to) ?:/;
const subjectHeader = /^(?:subject|betreff|asunto|objet) ?:/;

/** "On Monday, … wrote:", which a mail program may wrap onto a second line. */
function attributionLength([first = "", second = ""]: string[]): number {
  const isAttribution = (text: string) =>
    /(?:wrote|writes|escribio|a ecrit) ?:$|(?:^| )schrieb .{0,200}:$|schrieb:$/.test(text) ||
    /^(?:on|el) .{0,200}\d.{0,200}(?:wrote|escribio)$/.test(text) ||
    // In any language, it has a time and an address, and ends in a colon.
    /\d:\d\d.{0,100}@.{0,100}[:：]$/.test(text);
  if (isAttribution(first)) return 1;
  return /^(?:on|am|el) .{0,40}\d{4}/.test(first) && isAttribution(`${first} ${second}`) ? 2 : 0;
}

/** Headers in any language are labelled lines: a sender's address, a time, and a further address. */
function foreignHeadersLength(ahead: string[]): number {
  const end = ahead.findIndex((text) => text && !/^[^\d:：]{1,16}[:：]/.test(text));
  const [sender = "", ...others] = end < 0 ? ahead : ahead.slice(0, end);
  const isOfMail =
    sender.includes("@") &&
    others.some((text) => /20\d\d.*\d:\d\d/.test(text)) &&
    others.some((text) => /@|[:：] ?re[:：]/.test(text));
  return isOfMail ? others.length + 1 : 0;
}

/** A quote's own "From: Shenzhen, To: Chicago" has no subject, sending time or address. */
function headerBlockLength(ahead: string[]): number {
  if (!/^(?:from|von|de) ?:/.test(ahead[0] ?? "")) return foreignHeadersLength(ahead);
  const length = ahead.findLastIndex((text) => header.test(text)) + 1;
  const isOfMail = (text: string) =>
    subjectHeader.test(text) ||
    /^(?:sent|gesendet|enviado(?: el)?) ?:|^(?:from|von|de) ?:.*@/.test(text);
  return ahead.slice(0, length).some(isOfMail) ? length : 0;
}

/** One message of a thread: what stands above the next attribution or block of headers. */
export interface Turn {
  lines: Line[];
  /** The marks and headers above it, folded. */
  heading: string;
  isForwarded: boolean;
}

/** Splits a body into its messages, newest first, and leaves out every line quoted with ">". */
export function turnsOf(body: string): Turn[] {
  const lines = linesOf(body);
  const texts = lines.map((line) => plain(line.text.slice(0, 400)));
  let turn: Turn = { lines: [], heading: "", isForwarded: false };
  const turns = [turn];
  let question: string | undefined;

  for (let at = 0; at < lines.length; at++) {
    const [line, text] = [lines[at], texts[at]];
    if (line === undefined || text === undefined) break;
    if (isQuoted(line)) {
      question = line.text.replace(/^[\s>]+/, "") || question;
      turn.lines.push({ ...line, text: "" });
      continue;
    }

    const ahead = texts.slice(at, at + 7);
    const attribution = attributionLength(ahead);
    const next = lines.slice(at + attribution, at + 6).find(({ text }) => text.trim() !== "");
    if (attribution > 0 && next && isQuoted(next)) {
      at += attribution - 1;
      continue;
    }

    const isForward = forwardMark.test(text) && /^(?:-|begin|anfang|inicio)/.test(text);
    const isMarked = historyMark.test(text) || earlierOffer.test(text);
    const length = attribution || headerBlockLength(ahead) || Number(isMarked);
    if (length === 0 && !isForward) {
      turn.lines.push(question && text ? { ...line, answers: question } : line);
      if (text) question = undefined;
      continue;
    }

    // A mark and the headers under it open one message, not two.
    if (turns.length === 1 || turn.lines.some(({ text }) => text.trim() !== "")) {
      turn = { lines: [], heading: "", isForwarded: false };
      turns.push(turn);
    }
    turn.heading += `${ahead.slice(0, length).join("\n")}\n`;
    turn.isForwarded ||= isForward;
    at += Math.max(length, 1) - 1;
  }
  return turns;
}

/** Blanks the lines that we wrote ourselves, however the reply's mail program wrapped them. */
export function withoutOurs(lines: Line[], ourTexts: string[]): Line[] {
  const ourLines = new Set(ourTexts.flatMap(linesOf).map(({ text }) => plain(text)));
  const ourWords = ourTexts.map(plain);
  const texts = lines.map(({ text }) => plain(text));
  // A short line of ours, such as the price, may be repeated by them. A copy has its neighbours too.
  const isInOurs = (at: number) =>
    ourLines.has(texts[at] ?? "") &&
    [texts[at - 1], texts[at + 1]].some((near) => near && ourLines.has(near));
  return lines.map((line, at) => {
    const text = texts[at] ?? "";
    const isOurs = text.length >= 30 ? ourWords.some((ours) => ours.includes(text)) : isInOurs(at);
    return isOurs ? { ...line, text: "" } : line;
  });
}
