// A confirmation with no arrival stands for the ordered one, so it must give no sign of another.

import { DateTime } from "luxon";
import type { Sentence } from "./sentences.ts";
import { arrivalOf, type Dated, events } from "./times.ts";
import { anyOf, negation, words } from "./vocabulary.ts";

const slipping =
  words(`delay(?:ed|s)?, postponed, resched[a-z]+, rebooked, rolled, bumped, offloaded, pushed,
    slip(?:s|ped)?, (?:days?|weeks?) (?:later?|longer), (?:later|next) (?:flight|vessel|sailing),
    verspat[a-z]+, verzoger[a-z]+, verschob[a-z]+, verschieb[a-z]+, umgebucht, tage? spater,
    retras[a-z]+, aplaza[a-z]+, pospuest[oa], reprograma[a-z]+, mas tarde de`);
const theDate = anyOf(
  events.arrival,
  events.delivery,
  words("dates?, schedule, transit(?: time)?, [a-z]{0,12}termin, datum, laufzeit, fecha"),
);
const unsettled = anyOf(
  negation,
  words(`chang(?:e|es|ed), new, moved, later, different, follows?, tb[acd], to be [a-z]+ed,
    pending, unknown, open, will (?:advise|confirm|send), let you know, weeks?, kw, geandert,
    andert, neue[rs]?, spater, folgt, offen, woche, cambi[a-z]+, nueva, pendiente,
    (?:por|a) confirmar, confirmaremos, semana`),
);
const reassuring =
  words(`(?:no|not|without|keine?|ohne|sin) (?:any |been )?(?:chang[a-z]+|delays?|delayed|anderung|verzogerung|cambios?|retrasos?),
    (?:delivery|arrival) (?:address|note|notice|order)`);

function unsettles({ rest, isInSignature }: Sentence): boolean {
  const text = isInSignature ? "" : rest.replace(new RegExp(reassuring, "g"), "");
  const isMoved = (clause: string) =>
    (theDate.test(clause) && (unsettled.test(clause) || /(?:in|within|en) N/.test(clause))) ||
    (clause.includes("D") && (negation.test(clause) || /moved|instead|statt/.test(clause)));
  return slipping.test(text) || text.split(/[,;]/).some(isMoved);
}

/** The day under "Arrival" in our last order. */
function orderedDay(ourTexts: string[]): string | null {
  const written = ourTexts.flatMap((text) => /^Arrival: (.+)$/m.exec(text)?.[1] ?? []).at(-1);
  return DateTime.fromFormat(written ?? "", "d MMMM yyyy", { locale: "en" }).toISODate();
}

/** The arrival that a reply to an order states. `isOpen` if it may be later than was read or ordered. */
export function confirmedArrival(sentences: Sentence[], dates: Dated[], ourTexts: string[]) {
  const ordered = orderedDay(ourTexts);
  const isLate = ({ time }: Dated) =>
    time !== null && ordered !== null && time.iso.slice(0, 10) > ordered;
  const isUnsettled = sentences.some(unsettles);

  const arrival = arrivalOf(dates, sentences);
  // In "ETA 9 Jan will slip" the day is the old one.
  const mayBeOld = isUnsettled && arrival?.time?.iso.slice(0, 10) === ordered;
  if (arrival && !mayBeOld) return { arrival, isOpen: false };

  const raisesDoubt = (dated: Dated) =>
    dated.event === "arrival" ||
    dated.event === "delivery" ||
    (dated.event !== "expiry" && isLate(dated));
  return { arrival: null, isOpen: isUnsettled || dates.some(raisesDoubt) };
}
