import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { OrderReading, ReplyContext } from "../../domain/mail/reading.ts";
import type { Figure } from "./figures.ts";
import { declining, machineKind } from "./kinds.ts";
import { priceFrom } from "./price.ts";
import { findingsIn } from "./read-quote.ts";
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
          !/(?:^| )no /.test(part),
      );
    });
}

const refusingToCancel = words(`(?:cannot|can't|too late to|unable to)(?: be)? cancel[a-z]*,
  nicht mehr storn[a-z]*, no (?:podemos|se puede) (?:cancel|anul)[a-z]*`);
const askingToCancel = /^(?:\w+: )*cancel|please cancel/im;

function verdictOf(sentences: Sentence[], body: string, isCancelling: boolean) {
  // "Cancelled" agrees to a cancellation, but turns an order down.
  const saysCancelled = states(cancelled, sentences);
  if (isCancelling && refusingToCancel.test(body)) return "decline";
  if (isCancelling && saysCancelled) return "confirmation";
  const confirms = states(confirming, sentences);
  const declines = saysCancelled || declining.test(body);
  if (confirms === declines) return "other";
  return confirms ? "confirmation" : "decline";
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

/** Reads a reply to an order or a cancellation. One that both confirms and declines is `other`. */
export function readOrderReply(mail: ReceivedMail, context: ReplyContext): OrderReading {
  const blank = { reference: null, cost: null, quoted: [] };
  const findings = findingsIn(mail, context);
  if (!findings) return { kind: machineKind(mail, "", false) ?? "other", ...blank };

  const { message } = findings;
  const sentences = message.sentences.filter(({ isSuspect }) => !isSuspect);
  const isCancelling = [mail.subject, ...context.ourTexts].some((text) =>
    askingToCancel.test(text),
  );
  const verdict = verdictOf(sentences, message.body, isCancelling);
  const kind = machineKind(mail, message.body, verdict === "confirmation") ?? verdict;
  if (kind !== "confirmation" && kind !== "other") return { kind, ...blank };

  // What a cancellation costs is its fee, which an order does not count.
  const figures = findings.figures.map(
    (figure): Figure =>
      isCancelling &&
      /cancel|storn/.test(figure.clause.head + figure.clause.tail) &&
      figure.role === "contingent"
        ? { ...figure, role: "total" }
        : figure,
  );
  const price = priceFrom(figures, message.sentences);
  const cost = price.doubts.length + message.doubts.length === 0 ? price.total : null;
  const reference = referenceIn(sentences, context.ourTexts);
  return {
    kind,
    reference: reference?.value ?? null,
    cost,
    quoted: [
      ...(reference ? [{ field: "reference", text: reference.text }] : []),
      ...price.quoted.filter(({ field }) => cost && field === "cost"),
    ],
  };
}
