import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import { anyOf, fold, words } from "./vocabulary.ts";

const bounce = words(String.raw`undeliverable, delivery status notification \(failure\),
  mail delivery (?:failed|failure|subsystem), undelivered mail, returned mail, address not found,
  (?:message|mail|e-mail)[^\n]{0,80} (?:could not|couldn't|wasn't|was not|cannot) (?:be )?delivered,
  delivery has failed to, delivery to the following recipients? failed, user unknown,
  mailer-daemon, recipient address rejected, 55\d[ -]5\.\d\.\d+, unzustellbar,
  no se puede entregar:, (?:nachricht|e-mail)[^\n]{0,80} nicht zugestellt,
  no se (?:pudo|ha podido) entregar (?:el|su|tu) (?:mensaje|correo),
  (?:mensaje|correo) no se (?:pudo|ha podido) entregar`);

const delayed = words("will (?:be retried|retry|keep trying), warning only");

const autoReply =
  words(`out of (?:the )?office(?! hours), auto(?:matic|mated)?[- ]?(?:reply|responder),
  automatische antwort, abwesenheit[a-z]*, respuesta automatica, fuera de (?:la )?oficina`);
const autoReplySubject = new RegExp(`^${autoReply.source}`);

const away = anyOf(
  autoReply,
  words(`on (?:annual |parental |sick )?leave, on (?:vacation|holiday),
    away from (?:the office|my desk), i am (?:currently )?away, limited access to (?:my )?e-?mails?,
    nicht im (?:bue?ro|hause?), aus?ser haus, im urlaub, de vacaciones,
    (?:estare|estoy|me encuentro) ausente`),
);

const generated = words(`automatically generated, auto(?:matic|mated)?[- ]?response,
  automated (?:message|acknowledge?ment), (?:no longer|not) monitored,
  automatisch (?:erstellt|generiert)[a-z]*, mensaje automatico`);

/** An answer is a price or a confirmation. A hint is anything else that a person should see. */
export type Substance = "answer" | "hint" | null;

/**
 * Whether the message is a machine's, and says nothing to the point. A person may mention a holiday
 * under a quote, and a booking system sends real answers.
 */
export function machineKind(mail: ReceivedMail, body: string, substance: Substance) {
  if (mail.bounce) return "bounce";
  const subject = fold(mail.subject.slice(0, 300));
  const text = `${subject}\n${body}`;
  if (bounce.test(text) && !delayed.test(text)) return "bounce";
  // Exchange marks its out-of-office replies as a booking system does, so the subject must tell.
  if (mail.isAutomatic || autoReplySubject.test(subject)) return "automatic";
  if (substance === "answer") return null;
  if (away.test(text) || delayed.test(text)) return "automatic";
  return substance === null && (mail.isGenerated || generated.test(text)) ? "automatic" : null;
}

export const declining = words(`
    (?:unable|not able|not in a position) to (?:quote|offer|help|assist|support|accept|handle|take|cover|provide|confirm|meet|move|carry|accommodate),
    (?:cannot|can not|can't|won't|will not)(?: be able to)? (?:quote|offer|help|assist|support|accept|handle|take|cover|provide|do|make|meet|move|carry|accommodate|honou?r),
    (?:have to|must|will|we|we'll|to) (?:respectfully )?(?:decline|pass)(?! (?:it|this|your) (?:on )?to),
    declined, rejected, no (?:[a-z]+ )?(?:capacity|space|quote|bid|trucks?|availability),
    fully booked, sold out, (?:not|won't)(?: be)? (?:quoting|bidding),
    (?:don't|do not) (?:serve|cover|handle|offer|operate|have (?:any )?(?:space|capacity)),
    no longer available, not (?:one )?for us,
    (?:not|[a-z]+n't) (?:[a-z]+ ){1,3}we can (?:support|offer|cover|handle|do|serve),
    withdraw[a-z]*,
    kein(?:e|en)? (?:[a-z]+ )?(?:angebot|kapazitae?t(?:en)?|platz|laderaum|fahrzeuge?),
    ausgebucht, absagen, ablehnen,
    nicht (?:[a-z]+ )?(?:anbieten|ubernehmen|annehmen|bedienen|durchfuhren|ausfuhren|darstellen),
    mussen [a-z ]{0,30}passen, (?:bedienen|fahren|bieten) wir [a-z ]{0,20}nicht,
    no (?:le |les |lo )?(?:podemos|podremos|puedo|nos es posible|es posible) (?:cotizar|ofrecer|ofertar|atender|aceptar|realizar|asumir|cubrir|ayudar)[a-z]*,
    no (?:tenemos|hay|disponemos de|contamos con) (?:espacio|capacidad|disponibilidad|servicio),
    no (?:manejamos|cubrimos|operamos|trabajamos), declinar, declinamos, rechaza(?:r|mos|d[oa]),
    sin (?:espacio|capacidad)`);
