import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { OrderReading, ReplyContext } from "../../domain/mail/reading.ts";
import { confirmedArrival } from "./confirmed-arrival.ts";
import { type Figure, isPayable } from "./figures.ts";
import { declining, machineKind } from "./kinds.ts";
import { priceFrom } from "./price.ts";
import { type Findings, findingsIn } from "./read-quote.ts";
import type { Sentence } from "./sentences.ts";
import { codesAfter, single } from "./terms.ts";
import { negation, words } from "./vocabulary.ts";

const confirming = words(`confirmed, (?:we|i|to|hereby) confirm, booked(?<!fully booked),
  accepted, (?:booking|order|cancellation) confirmation, all set, bestae?tig(?:t|en), gebucht,
  eingebucht, angenommen, (?:auftrags|buchungs)bestae?tigung, confirmad[oa], confirmamos,
  confirmo, reservad[oa], aceptad[oa], confirmacion de (?:reserva|pedido)`);
const cancelled = words("cancell?ed, storniert, cancelad[oa], anulad[oa]");
const notYet = words(`will, once, as soon as, if, please, pending, awaiting, waiting, to be, yet,
  shortly, receipt, subject to, vorbehalt[a-z]*, sujet[oa], sobald, werden, wird, bitte, noch,
  eingang, erhalt, en cuanto, cuando, pendiente, por favor, recepcion`);

/** In order: the booking's own number goes before a waybill's. */
const referenceLabels = [
  words(`booking, bkg, confirmation, buchung(?:s-?(?:nummer|nr|referenz))?, auftrags-?(?:nummer|nr),
    reserva, localizador`),
  words(`our (?:ref(?:erence)?|file|job|order), unsere? (?:referenz|ref|zeichen|auftrag), job, file,
    nuestra ref(?:erencia)?, expediente`),
  words("(?<!quote |quotation )ref(?:erence|erenz|erencia)?, under, unter"),
  words("m?awb, air ?waybill, luftfrachtbrief, guia(?: aerea)?"),
  words("hawb, b/l, tracking, sendungs-?(?:nummer|nr)"),
];

/** Whether a clause says so outright, and does not deny it, ask it or put it off. */
function states(pattern: RegExp, sentences: Sentence[]): boolean {
  return sentences
    .filter(({ folded }) => !folded.endsWith("?"))
    .some(({ rest }) => {
      const parts = rest.split(/[,;]| - | and | und | y /);
      if (/^(?:once|if|as soon as|sobald|wenn|en cuanto|cuando|si) /.test(rest)) return false;
      return parts.some(
        (part) =>
          pattern.test(part) &&
          !notYet.test(part) &&
          !negation.test(part) &&
          !/(?:^| )(?:no|never|nie|nunca) /.test(part),
      );
    });
}

const refusingToCancel = words(`(?:cannot|can't|too late to|unable to)(?: be)? cancel[a-z]*,
  nicht mehr storn[a-z]*, no (?:podemos|se puede) (?:cancel|anul)[a-z]*`);
const askingToCancel = /^(?:\w+: )*cancel|please cancel/im;

const theOrder = words(`it, this, that, anything,
  (?:your|the|any|an|such an?) (?:order|booking|cancellation|e-?mail|message)`).source;
const got = "(?:received?|get|got|seen?|find|have)";
const neverCame = words(`
  (?:never|not|[a-z]+n't) ${got} ${theOrder}(?! (?:yet )?(?:confirm|book|in |on |number|ref)),
  (?:never|not|[a-z]+n't) reach(?:ed)? us, (?:it|order) never (?:arrived|came), no (?:record|trace) of,
  no (?:such )?order (?:was |has been )?received, (?:never|nothing|not) received(?=[.,!]|\\n|$),
  (?:auftrag|bestellung|mail)[a-z ]{0,24} (?:nie|nicht) (?:erhalten|bekommen|angekommen|eingegangen),
  keinen? (?:auftrag|bestellung) (?:erhalten|bekommen), nichts (?:erhalten|bekommen|angekommen),
  (?:no|nunca) (?:lo|la) (?:hemos recibido|recibimos), (?:no|nunca) nos (?:ha llegado|llego),
  (?:no|nunca) (?:hemos recibido|recibimos) (?:nada|(?:el|su|ningun) pedido|(?:la|su) orden)`);
const cameThrough = words(`(?:have|got|received|did receive|did get) ${theOrder},
  liegt (?:uns )?vor, (?:lo|la) (?:tenemos|recibimos|hemos recibido)`);
const stillToDo =
  words(`will (?:confirm|book|check|revert), checking, (?:not|to be) (?:yet )?(?:booked|confirmed),
  prufen, melden uns, confirmaremos`);

/** What we last asked of the forwarder, going by our own letters. */
function askedIn(subject: string, ourTexts: string[]) {
  const texts = [subject, ...ourTexts];
  return {
    isCancelling: texts.some((text) => askingToCancel.test(text)),
    isChasing: texts.some((text) => /not a new order/i.test(text)),
  };
}
type Asked = ReturnType<typeof askedIn>;

/** Whether the reply agrees, and whether it refuses. It may do both. */
function stanceOf(sentences: Sentence[], body: string, { isCancelling, isChasing }: Asked) {
  // "Cancelled" agrees to a cancellation, but turns an order down.
  const saysCancelled = states(cancelled, sentences);
  if (isCancelling && refusingToCancel.test(body)) return { confirms: false, declines: true };
  if (isCancelling && saysCancelled) return { confirms: true, declines: false };
  // "We have it" answers a chaser. To an order it is only a receipt.
  const hasIt = isChasing && states(cameThrough, sentences) && !stillToDo.test(body);
  return {
    confirms: hasIt || states(confirming, sentences),
    declines: saysCancelled || declining.test(body) || neverCame.test(body),
  };
}

/** A code that we sent them, such as their quote's number, is not the booking's. */
function referenceIn(sentences: Sentence[], ourTexts: string[]) {
  const byLabel = referenceLabels.map((label) =>
    sentences
      .flatMap((sentence) => codesAfter(label, sentence))
      .filter(({ value }) => !ourTexts.some((text) => text.includes(value))),
  );
  return single(byLabel.find((found) => found.length > 0) ?? []);
}

const changed = words(`changed?, increased?, gone up, go up, higher, geandert, erhoht, hoher,
  cambiado, subido`).source;
const priceChange = words(
  `(?:price|rate|cost|preis|precio|tarifa)s? (?:(?:has|have|is|will|be|hat|sich|wird|ha) ){0,3}${changed}`,
);

/** The one price that the reply states, or whether it names money that is not one price. */
function costIn({ message, figures: found }: Findings, { isCancelling }: Asked) {
  // What a cancellation costs is its fee, which an order does not count.
  const figures = found.map(
    (figure): Figure =>
      isCancelling &&
      /cancel|storn/.test(figure.clause.head + figure.clause.tail) &&
      figure.role === "contingent"
        ? { ...figure, role: "total" }
        : figure,
  );
  const { total, tariff, charges, doubts, quoted } = priceFrom(figures, message.sentences);
  // A fee beside a price may come on top of it, unless both are lines of a bill.
  const isWhole = charges.length === 0 || tariff !== null || charges.some((each) => each.isFreight);
  const cost = isWhole && doubts.length + message.doubts.length === 0 ? total : null;
  const namesMoney = figures.some(
    (figure) =>
      isPayable(figure) &&
      (figure.role !== "unknown" ||
        figure.sentence.tokens.some(({ kind }) => kind === "money" || kind === "percent")),
  );
  return {
    cost,
    isPriceInDoubt: cost === null && (namesMoney || priceChange.test(message.body)),
    quoted: quoted.filter(({ field }) => cost && field === "cost"),
  };
}

/**
 * Reads a reply to an order or a cancellation. One that both confirms and declines is `other`, and
 * so is one that confirms but leaves the arrival open.
 */
export function readOrderReply(mail: ReceivedMail, context: ReplyContext): OrderReading {
  const blank = { reference: null, cost: null, isPriceInDoubt: false, eta: null, quoted: [] };
  const findings = findingsIn(mail, context);
  if (!findings) return { kind: machineKind(mail, "", "hint") ?? "other", ...blank };

  const { message } = findings;
  const sentences = message.sentences.filter(({ isSuspect }) => !isSuspect);
  const asked = askedIn(mail.subject, context.ourTexts);
  const { confirms, declines } = stanceOf(sentences, message.body, asked);
  const { cost, isPriceInDoubt, quoted } = costIn(findings, asked);
  const reference = referenceIn(sentences, context.ourTexts);
  const { arrival, isOpen } = asked.isCancelling
    ? { arrival: null, isOpen: false }
    : confirmedArrival(sentences, findings.dates, context.ourTexts);

  const isOfNote = declines || cost || isPriceInDoubt || arrival || isOpen || message.unread[0];
  const hint = isOfNote ? "hint" : null;
  const byMachine = machineKind(mail, message.body, confirms ? "answer" : hint);
  if (byMachine) return { kind: byMachine, ...blank };
  if (declines && !confirms) return { kind: "decline", ...blank };
  return {
    kind: confirms && !declines && !isOpen ? "confirmation" : "other",
    reference: reference?.value ?? null,
    cost,
    isPriceInDoubt,
    eta: arrival?.time ?? null,
    quoted: [
      ...(reference ? [{ field: "reference", text: reference.text }] : []),
      ...quoted,
      ...(arrival ? [{ field: "eta", text: arrival.quotation }] : []),
    ],
  };
}
