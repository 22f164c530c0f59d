import { hourMs, plusDays, plusMs, type StatedTime, statedTime } from "../../domain/time.ts";
import { dayOf, timeOn } from "./dates.ts";
import type { Message } from "./message.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import type { Token } from "./tokens.ts";
import { allIn, anyOf, everyMatch, freight, leg, negation, price, words } from "./vocabulary.ts";

export const events = {
  expiry: words(`valid(?:ity)?, expir(?:es|y|ation|ing), good (?:until|till|through|thru|for),
    holds?, stands, open (?:until|for acceptance), firm until, gue?ltig(?:keit)?, gilt, gelten,
    halten wir uns, bindefrist, valid[oa]s?, validez, vigen(?:cia|tes?), vence, caduca`),
  delivery: words(`deliver(?:y|ed|ing|s)?, (?:at|to) (?:your|the|consignee's) door, with you,
    zustell[a-z]*, zugestellt, (?:an|aus)?liefer(?:ung|termin|n), geliefert, bei ihnen,
    unload(?:ing)?, entlad[a-z]+, descarga, entreg[a-z]+`),
  arrival:
    words(`eta, arr, arriv(?:al|es?|ing), land(?:s|ing), (?:be|it|gets?) there, there(?= by| on),
      ankunft[a-z]*, ankommen, reach(?:es|ing)?, trifft, eintreff[a-z]+, lleg[a-z]+, arribo`),
  departure: words(`etd, dep, depart(?:s|ure|ing)?, flight, fl(?:y|ies|ying), leav(?:es?|ing),
    sail(?:s|ing), uplift, pick(?:ed|ing)?[- ]?up, collect(?:ion|ed)?, load(?:ing)?, abflug, flug,
    abfahrt, abhol[a-z]+, salida, sale, vuelo, recog[a-z]+, recoleccion`),
  other:
    words(`cut-?off, closing, ready, dated?, issued, datum, fecha, book(?:ed|ing)?, confirm[a-z]*,
    reply, payment, vom`),
};
type Event = keyof typeof events;

/** A date that we asked for, or that is past or ruled out, is not theirs to keep. */
const notOffered =
  words(`must, please, muss, bitte, debe, need(?:ed)?, request(?:ed)?, required, deadline, asked,
    ahead of, in time for, best case, at best, hopefully, ideally, bestenfalls, hoffentlich,
    con suerte, was, instead of, previous(?:ly)?, original(?:ly)?,
    our (?:warehouse|depot|terminal), gewunscht[a-z]*, (?:an)?statt, solicitad[oa],
    en (?:lugar|vez) de, antes`);
const openEnded = new RegExp(
  `${
    words(`next, following, after, from, as of, earliest, between, week of, nae?chste[nr]?, ab,
      nach, fruhestens, zwischen, proximo, desde, a partir del?, entre(?: el)?, despues del?`)
      .source
  }[ :]{0,3}$|\\d\\.? ?(?:-|/|or|to|and|oder|bis|und|o|y|al) ?(?:el )?$`,
);
const anotherDay =
  /^ ?(?:-|\/|or|oder|o) ?\d|^,? (?:next week|nachste|de la (?:proxima|semana)|que viene|at the earliest|or later)/;

/** A day that a message names, and what happens on it. */
export interface Dated {
  event: Event | null;
  /** Null where the words can mean more than one time. */
  time: StatedTime | null;
  quotation: string;
  sentence: Sentence;
}

function eventsIn(text: string): { event: Event; index: number }[] {
  const found = (Object.keys(events) as Event[]).flatMap((event) =>
    everyMatch(events[event], text).map(({ index }) => ({ event, index })),
  );
  // "Date" in "delivery date" only says that a date follows.
  const named = found.filter(({ index }) => !/^(?:date|datum|fecha)/.test(text.slice(index)));
  return (named.length > 0 ? named : found).sort((a, b) => a.index - b.index);
}

function clockBeside(day: Token, { tokens, rest }: Sentence): Token | null | "unclear" {
  const joins =
    /^[ ,(]*(?:at|by|before|around|on|um|bis|gegen|am|ca\.|a las?|antes de las|hasta las|del?|@|-)?[ ,]*$/;
  const clocks = tokens.filter(({ kind }) => kind === "clock");
  const clock =
    clocks.find(({ start }) => start >= day.end && joins.test(rest.slice(day.end, start))) ??
    clocks.find(
      ({ end }) => end <= day.start && /^ ?(?:on|am|del?)? ?$/.test(rest.slice(end, day.start)),
    );
  if (!clock) return null;
  const isSpan = clocks.some(
    ({ start }) => start >= clock.end && /^ ?(?:-|to|bis|a) ?$/.test(rest.slice(clock.end, start)),
  );
  return isSpan ? "unclear" : clock;
}

function timeOf(day: Token, sentence: Sentence, event: Event | null, message: Message) {
  const date = dayOf(day.parts, message.calendar);
  const clock = clockBeside(day, sentence);
  const span = clock && clock !== "unclear" ? [day, clock] : [day];
  const end = Math.max(...span.map((token) => token.end));
  const raw = sentence.text.slice(Math.min(...span.map((token) => token.start)), end);
  if (!date) return { time: null, end };
  const exact = clock && clock !== "unclear" ? timeOn(date, clock.parts, raw) : null;
  // The whole day is a safe reading of an arrival, but would keep a quote open for too long.
  const isDayEnough = clock === null || event !== "expiry";
  return { time: exact ?? (isDayEnough ? statedTime(date, raw) : null), end };
}

const atOrigin =
  words(`supplier, shipper, factory, origin, hub, for (?:loading|pick[- ]?up|collection),
  lieferant(?:en)?, absender, ladestelle, proveedor, origen`);
const theOffer = anyOf(
  price,
  allIn,
  freight,
  /[MD]/,
  words(`this, it, they, these, both, above, options?, quotes, offers, offerte, preise, raten, beide,
    presupuesto, precios, tarifas, ambas, ambos`),
);

/** Whether what is said to expire is the offer, and not a licence or a contract. */
function isOfOffer(rest: string): boolean {
  const subject = rest.slice(0, rest.search(events.expiry));
  return theOffer.test(subject) || everyMatch(/[a-z]{3,}/, subject).length <= 1;
}

function daysIn(sentence: Sentence, message: Message): Dated[] {
  const { rest, folded } = sentence;
  const all = sentence.tokens.filter(({ kind }) => kind === "day");
  // In "tomorrow, 5 Jan" and "Friday (8 Jan)" the date speaks for both.
  const days = all.filter(({ parts, end }, at) => {
    const next = all[at + 1];
    return !(
      next &&
      (parts.relative || parts.weekdayAlone) &&
      /^[ ,(]*$/.test(rest.slice(end, next.start))
    );
  });

  const dated: Dated[] = [];
  for (const [at, day] of days.entries()) {
    const from = days[at - 1]?.end ?? 0;
    const head = rest.slice(from, day.start);
    const tail = rest.slice(day.end, days[at + 1]?.start).split(/[,;]| and | und | y /)[0] ?? "";
    const clauseStart = Math.max(head.lastIndexOf(","), head.lastIndexOf("M")) + 1;
    const before = eventsIn(head).at(-1);
    const after =
      at === days.length - 1 || /^ [a-z]+ ?$/.test(tail) ? eventsIn(tail)[0] : undefined;
    const isOwn =
      before && (before.index >= clauseStart || !/[a-z]{4}/.test(head.slice(clauseStart)));
    const isSecondOfPair =
      at > 0 &&
      /^ ?(?:-|\/|or|to|until|and|oder|bis(?: zum)?|und|o|y|al|hasta)(?: el)? ?$/.test(head);
    const previous = dated.at(-1);
    const event = isSecondOfPair
      ? (previous?.event ?? null)
      : ((isOwn ? before : after)?.event ?? null);

    const own =
      head
        .slice(clauseStart)
        .split(/ but | aber | pero | now | jetzt | ahora /)
        .at(-1) ?? "";
    if (
      notOffered.test(own.replace(/antes del?/, "")) ||
      negation.test(own) ||
      negation.test(tail.slice(0, 24))
    )
      continue;
    if (event === "expiry" && !isOfOffer(rest)) continue;
    if (event === "arrival" && atOrigin.test(own + tail)) continue;
    // "Valid from 4 Jan to 8 Jan" ends on the second day.
    const isPeriod = isSecondOfPair && event === "expiry" && !/ (?:or|oder|o) /.test(head);
    if (isPeriod) dated.pop();

    const { time, end } = timeOf(day, sentence, event, message);
    const isOpen =
      !isPeriod &&
      (openEnded.test(folded.slice(from, day.start)) ||
        anotherDay.test(folded.slice(day.end, days[at + 1]?.start)));
    const start = isOwn && before ? from + before.index : from + clauseStart;
    const quotation = quotationOf(
      sentence,
      isSecondOfPair ? 0 : start,
      isOwn ? end : Math.max(end, day.end + tail.length),
    );
    dated.push({ event, time: isOpen ? null : time, quotation, sentence });
  }
  return dated;
}

/** "Valid for 48 hours", counted from when the message was written. */
function periodsIn(sentence: Sentence, { calendar, writtenAt }: Message): Dated[] {
  return sentence.tokens.flatMap(({ kind, start, end, parts }) => {
    const unit =
      /^(?:(?<hours>h|hours?|hrs?|stunden|std|horas?)|(?:calendar )?days?|(?:kalender)?tagen?|dias?)$/.exec(
        parts.unit ?? "",
      );
    if (kind !== "count" || !unit) return [];
    const head = sentence.rest.slice(0, start).split(/[,;]/).at(-1) ?? "";
    const tail = sentence.rest.slice(end);
    const label = eventsIn(head).at(-1);
    const isLabelled =
      label?.event === "expiry" && head.length - label.index < 36 && !head.includes("D");
    if (!isLabelled && !/^ (?:gue?ltig|validity)/.test(tail)) return [];

    const count = Number(parts.number);
    const raw = sentence.text.slice(start, end);
    const isOtherwiseCounted =
      /^ (?:habiles|laborables|after|from (?!today|now)|ab (?!heute)|nach)/.test(tail);
    const today = statedTime(calendar.today);
    const isSure = calendar.isTodaySure && !parts.range && Number.isInteger(count) && count < 1000;
    const until = unit.groups?.hours
      ? () => `${plusMs(writtenAt, count * hourMs).slice(0, 19)}Z`
      : () => (today ? plusDays(today, count).iso : "");
    const time = isSure && !isOtherwiseCounted ? statedTime(until(), raw) : null;
    const quotation = quotationOf(sentence, start - head.length, isLabelled ? end : undefined);
    return { event: "expiry" as const, time, quotation, sentence };
  });
}

export function datesIn(sentences: Sentence[], message: Message): Dated[] {
  return sentences
    .filter(({ isSuspect }) => !isSuspect)
    .flatMap((sentence) => [...daysIn(sentence, message), ...periodsIn(sentence, message)]);
}

/** The one time that these all name, at its most exact. */
function agreed(dates: Dated[]): Dated | null {
  const best = dates.find(({ time }) => time?.precision === "time") ?? dates[0];
  const agree = dates.every(({ time }) => time && best?.time?.iso.startsWith(time.iso));
  return best && agree ? best : null;
}

export function expiryOf(dates: Dated[]): Dated | null {
  return agreed(dates.filter(({ event }) => event === "expiry"));
}

const laterStill = words(`(?:next|following) (?:working |business )?(?:day|morning), later, after,
  thereafter, folgetag, danach, spater, nach, siguiente, despues`);
const moreDays = words(`(?:more|extra|additional|further) (?:working |business )?days?,
    (?:allow|add|plus|another) (?:N+|[a-z]+ days?), weitere (?:N+|[a-z]+ tage),
    dias? (?:mas|adicionales)`);
const onTheGround = anyOf(events.delivery, leg, words("clearance, customs, verzollung, despacho"));
const onward = words(
  "onward, on-?forwarding, connect(?:ing|ion), weiterflug, anschluss[a-z]*, conexion",
);

/** The arrival at the furthest point named: the delivery, if there is one. */
export function arrivalOf(dates: Dated[], sentences: Sentence[]): Dated | null {
  const on = (wanted: Event) => dates.filter(({ event }) => event === wanted);
  const isDeliveredLater = sentences.some(({ rest }) => {
    const at = rest.search(events.delivery);
    const clause = rest.slice(at).split(/[,;]/)[0] ?? "";
    const isLater = at >= 0 && (laterStill.test(clause) || /\+ ?N|N (?:later|after)/.test(clause));
    const goesOn = onward.test(rest.slice(rest.lastIndexOf("D") + 1));
    return (
      isLater || goesOn || (moreDays.test(rest) && onTheGround.test(rest) && !rest.includes("M"))
    );
  });
  if (on("delivery").length === 0 && isDeliveredLater) return null;

  const arrival = agreed(on("delivery").length > 0 ? on("delivery") : on("arrival"));
  const day = arrival?.time?.iso.slice(0, 10) ?? "";
  // A later day that is no expiry may be another arrival, as in "otherwise 11 Jan".
  const goesOn = dates
    .filter(({ event }) => event !== "expiry")
    .some(({ time }) => time && time.iso.slice(0, 10) > day);
  return goesOn ? null : arrival;
}
