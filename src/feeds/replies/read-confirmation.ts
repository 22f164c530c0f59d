import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { OrderReading, ReplyContext } from "../../domain/mail/reading.ts";
import { declining, machineKind } from "./kinds.ts";
import { priceFrom } from "./price.ts";
import { findingsIn } from "./read-quote.ts";
import type { Sentence } from "./sentences.ts";
import { codesAfter, single } from "./terms.ts";
import { negation, words } from "./vocabulary.ts";

const confirming = words(`confirmed, (?:we|i|to|hereby) confirm, booked(?<!fully booked), accepted,
  (?:booking|order|cancellation) confirmation, all set, bestae?tig(?:t|en), gebucht, eingebucht,
  angenommen, (?:auftrags|buchungs)bestae?tigung, confirmad[oa], confirmamos, confirmo, reservad[oa],
  aceptad[oa], confirmacion de (?:reserva|pedido)`);
const cancelled = words("cancell?ed, storniert, cancelad[oa], anulad[oa]");
const notYet = words(`will, once, as soon as, if, please, pending, awaiting, waiting, to be, yet,
  shortly, receipt, sobald, werden, wird, bitte, noch, eingang, erhalt, en cuanto, cuando, pendiente,
  por favor, recepcion`);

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

/** Reads a reply to an order or a cancellation. A reply that both confirms and declines is `other`. */
export function readOrderReply(mail: ReceivedMail, context: ReplyContext): OrderReading {
  const blank = { reference: null, cost: null, quoted: [] };
  const findings = findingsIn(mail, context);
  if (!findings) return { kind: machineKind(mail, "", false) ?? "other", ...blank };

  const { message, figures } = findings;
  const sentences = message.sentences.filter(({ isSuspect }) => !isSuspect);
  // "Cancelled" agrees to a cancellation, but turns an order down.
  const weCancelled = [mail.subject, ...context.ourTexts].some((text) =>
    /^(?:\w+: )*cancel|please cancel/im.test(text),
  );
  const saysCancelled = states(cancelled, sentences);
  const confirms = states(confirming, sentences) || (weCancelled && saysCancelled);
  const refusesToCancel =
    /(?:cannot|can't|too late to|unable to)(?: be)? cancel|nicht mehr storn|no (?:podemos|se puede) (?:cancel|anul)/;
  const declines =
    declining.test(message.body) ||
    (weCancelled ? refusesToCancel.test(message.body) : saysCancelled);

  const byMachine = machineKind(mail, message.body, confirms);
  if (byMachine) return { kind: byMachine, ...blank };
  if (declines && !confirms) return { kind: "decline", ...blank };

  const isOurs = (code: string) => context.ourTexts.some((text) => text.includes(code));
  const references = referenceLabels
    .map((label) =>
      sentences.flatMap((each) => codesAfter(label, each)).filter(({ value }) => !isOurs(value)),
    )
    .find((found) => found.length > 0);
  const reference = single(references ?? []);
  const price = priceFrom(figures, message.sentences);
  const cost = price.doubts.length + message.doubts.length === 0 ? price.total : null;
  return {
    kind: confirms && !declines ? "confirmation" : "other",
    reference: reference?.value ?? null,
    cost,
    quoted: [
      ...(reference ? [{ field: "reference", text: reference.text }] : []),
      ...price.quoted.filter(({ field }) => cost && field === "cost"),
    ],
  };
}
