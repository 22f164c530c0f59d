import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Offer } from "../../src/domain/freight/offer.ts";
import { readQuoteReply } from "../../src/feeds/replies/read-quote.ts";
import { judge, mailFor, repliesIn } from "./corpus.ts";
import { context, filledIn, mailOf } from "./support.ts";

/** The fields that an offer must have the words for. */
function fieldsOf({ total, tariff, charges, statedWeightKg, scope, ...offer }: Offer): string[] {
  const filled = {
    cost: total,
    rate: tariff,
    minimum: tariff?.minimum,
    charge: charges[0],
    chargeableWeightKg: statedWeightKg,
    eta: offer.eta,
    expiresAt: offer.expiresAt,
    scope: Object.keys(scope)[0],
    quoteNumber: offer.quoteNumber,
  };
  return Object.entries(filled).flatMap(([field, value]) => (value ? field : []));
}

describe.each([
  { file: "ordinary-1", count: 74, complete: 71 },
  { file: "ordinary-2", count: 36, complete: 32 },
  { file: "ordinary-3", count: 32, complete: 32 },
  { file: "misleading-1", count: 85, complete: 64 },
  { file: "ordinary-4", count: 70, complete: 60 },
  { file: "misleading-2", count: 50, complete: 31 },
  { file: "misleading-3", count: 40, complete: 34 },
  { file: "ordinary-5", count: 30, complete: 30 },
  { file: "ordinary-6", count: 20, complete: 20 },
  { file: "mixed-1", count: 80, complete: 77 },
  { file: "mixed-2", count: 40, complete: 37 },
])("the $count replies of $file", ({ file, count, complete }) => {
  const judged = repliesIn(file).map((reply) => ({ reply, ...judge(reply) }));
  const wrongIn = (results: { reply: { name: string }; wrong: string[] }[]) =>
    results.flatMap(({ reply, wrong }) => wrong.map((figure) => `${reply.name}: ${figure}`));

  test("have no wrong figure", () => {
    expect(judged).toHaveLength(count);
    expect(wrongIn(judged)).toEqual([]);
  });

  test(`are filled completely in ${complete} cases`, () => {
    expect(judged.filter(({ missed }) => missed.length === 0)).toHaveLength(complete);
  });

  test("have the message's own words for every figure", () => {
    for (const { reply, reading } of judged) {
      const texts = [reply.text, ...Object.values(reply.files ?? {})];
      for (const offer of reading.offers) {
        const verbatim = offer.quoted.filter(
          ({ text }) => text && texts.some((whole) => whole?.includes(text)),
        );
        expect(verbatim, reply.name).toEqual(offer.quoted);
        expect(
          verbatim.map(({ field }) => field),
          reply.name,
        ).toEqual(expect.arrayContaining(fieldsOf(offer)));
      }
    }
  });

  test.each<[string, (text: string) => string]>([
    ["Windows line ends", (text) => text.replaceAll("\n", "\r\n")],
    ["no-break spaces", (text) => text.replace(/(?<=USD|EUR) | (?=€|EUR|kg)/g, "\u00a0")],
    ["a byte order mark", (text) => `\ufeff${text}`],
    ["an old offer quoted below", (text) => `${text}\n\n> All-in USD 77.00, ETA 20 Jan`],
  ])("read the same with %s", (_, change) => {
    for (const { reply, wrong, missed } of judged) {
      const changed = judge(reply, { ...mailFor(reply), text: change(reply.text) });
      expect(changed, reply.name).toMatchObject({ wrong, missed });
    }
  });

  test.each<[string, (text: string) => string]>([
    ["capitals", (text) => text.toUpperCase()],
    ["a blank line after each", (text) => text.replaceAll("\n", "\n\n")],
    ["lines wrapped at 64 columns", (text) => text.replace(/^(?!>)(.{40,64}) (?=.{12})/gm, "$1\n")],
  ])("have no wrong figure in %s", (_, change) => {
    const changed = judged.map(({ reply }) => ({
      reply,
      ...judge(reply, { ...mailFor(reply), text: change(reply.text) }),
    }));
    expect(wrongIn(changed)).toEqual([]);
  });
});

test("the headers' word for a machine's message goes before any price in it", () => {
  const text = "All-in USD 1,950.";
  const bounce = { messageId: null, recipient: null, isStandard: true };
  expect(readQuoteReply(mailOf(text, { isAutomatic: true }), context)).toEqual({
    kind: "automatic",
    offers: [],
  });
  expect(readQuoteReply(mailOf(text, { bounce }), context)).toEqual({ kind: "bounce", offers: [] });
});

test.each([
  ["Re: Request", "This is an automated message. All-in USD 1,950.", "quote"],
  ["Re: Request", "This is an automated message. We are unable to quote.", "decline"],
  ["Re: Request", "Your request has been logged as ticket 4471.", "automatic"],
  ["Re: Request", "I am out of the office and cannot help.", "automatic"],
  ["Automatic reply: Request", "Our standard price is USD 1,950 all in.", "automatic"],
])("a program's message “%s”, “%s” is %s", (subject, text, kind) => {
  expect(readQuoteReply(mailOf(text, { subject, isGenerated: true }), context).kind).toBe(kind);
});

test.each([
  ["Excluding duties and taxes.", {}],
  ["Customs duties and taxes are not included.", {}],
  ["Excl. customs taxes.", {}],
  ["Zzgl. Zölle und Steuern.", {}],
  ["Derechos de aduana e impuestos no incluidos.", {}],
  ["Incl. customs clearance, excl. duties and taxes.", { includesCustoms: true }],
  ["With customs clearance, duties and taxes not included.", { includesCustoms: true }],
  ["Duties and taxes excluded, with customs clearance.", { includesCustoms: true }],
  ["Includes customs clearance but duties are excluded.", { includesCustoms: true }],
  ["Customs clearance, duties and taxes are not included.", { includesCustoms: false }],
  ["Door to door, PVG-FRA. ETA FRA 8 Jan.", { from: "door", to: "door" }],
  ["Door to door. It flies from PVG airport to FRA airport.", { from: "door", to: "door" }],
  ["Door to door is not possible. Only to FRA airport.", { to: "port" }],
])("the scope of “%s”", (words, scope) => {
  const { offers } = readQuoteReply(mailOf(`USD 1,950 all in. ${words}`), context);
  expect(offers[0]?.scope).toEqual(scope);
  expect(offers[0]?.doubts).toEqual([]);
});

test("tomorrow is counted from when the reply was sent, in the workspace's zone", () => {
  const mail = mailOf("USD 900 all in, delivered tomorrow.", {
    sentAt: "2027-01-04T03:00:00.000Z",
  });
  const { offers } = readQuoteReply(mail, { ...context, timeZone: "America/Chicago" });
  expect(offers.map((offer) => filledIn(offer))).toEqual([
    { cost: "USD 900.00", eta: "2027-01-04" },
  ]);
});

test("a reading of the dollar sign is said aloud", () => {
  const { offers } = readQuoteReply(mailOf("$900 all in"), context);
  expect(offers[0]?.notes).toEqual(["“$” was read as USD."]);
});

test.each([
  "All-in USD 1,950. ".repeat(2000),
  "USD 10, ".repeat(300),
  `All-in USD 1,950 ${"and so on ".repeat(500)}`,
])("a message past the limits is left blank, case %#", (text) => {
  expect(readQuoteReply(mailOf(text), context)).toEqual({ kind: "other", offers: [] });
});

test("any jumble of a quote's words is read without an error, and quoted word for word", () => {
  const pieces = repliesIn("ordinary-1").flatMap(({ text }) => text.split(/(?<=\s)/));
  const jumble = fc.array(
    fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 2 })),
    { maxLength: 40, size: "max" },
  );
  const isVerbatim = (parts: string[]) => {
    const text = parts.join("");
    const { offers } = readQuoteReply(mailOf(text), context);
    return offers.every(
      (offer) => filledIn(offer) && offer.quoted.every((each) => text.includes(each.text)),
    );
  };
  fc.assert(fc.property(jumble, isVerbatim), { seed: 1, numRuns: 300 });
});

test.each([
  "We offer door to door including pickup and customs:",
  "Wir bieten an, Haus-Haus inklusive Verzollung:",
])("the charges under %j are not what it includes", (opening) => {
  const text = `${opening}\nAir freight: USD 4.00/kg\nFuel: USD 0.50/kg\nHandling: USD 60.00`;
  const [offer] = readQuoteReply(mailOf(text), context).offers;
  expect(filledIn(offer)).toMatchObject({ cost: "USD 600.00", customs: true });
});
