// The words of freight quotes in English, German and Spanish. They are matched against folded text.

const standIns: Record<string, string> = { ß: "s", "’": "'", "×": "x", "³": "3", º: "o", "°": "o" };

/** Lower case with no accents or emphasis marks, and of the same length, so that offsets hold. */
export function fold(text: string): string {
  return text
    .replace(/(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g, "'")
    .replace(/(?<=\d ?)\*(?= ?\d)/g, "x")
    .replace(/[\s*_\u200b-\u200f\u2060\u00ad]/g, " ")
    .replace(/\.{4,}/g, (leader) => " ".repeat(leader.length))
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[^ -~]/g, (letter) => standIns[letter] ?? letter.normalize("NFD").charAt(0))
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** Matches any of these patterns, which commas separate, as whole words. */
export function words(list: string): RegExp {
  const choices = list
    .trim()
    .split(/,\s+/)
    .join("|")
    .replace(/(?<=[a-z]) (?=[a-z])/g, " {1,3}");
  return new RegExp(`(?<![a-z])(?:${choices})(?![a-z])`);
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(`(?:${patterns.map(({ source }) => source).join("|")})`);
}

/** As `words`, but only at the end of a text, which is right before a figure. */
export function ending(list: string): RegExp {
  return new RegExp(`${words(list).source}[ :=.#]{0,40}$`);
}

/** Compiling a long pattern takes far longer than running it. */
const globals = new WeakMap<RegExp, RegExp>();

export function everyMatch(pattern: RegExp, text: string): RegExpExecArray[] {
  const global = globals.get(pattern) ?? new RegExp(pattern, "g");
  globals.set(pattern, global);
  const matches: RegExpExecArray[] = [];
  for (let match = global.exec(text); match; match = global.exec(text)) {
    matches.push(match);
    if (match[0] === "") global.lastIndex += 1;
  }
  return matches;
}

/** The first part of a German compound, such as "Treibstoff" in "Treibstoffzuschlag". */
const stem = "[a-z]{0,24}";

export const allIn = words(`all[- ]?in(?:clusive)?, all[- ]?in-?(?:preis|rate),
  everything included, alles in[ck]l(?:usive)?, todo incluido, lump ?sum, flat(?! ?bed), pauschal,
  (?:komplett|pauschal|fest)preis, komplett, precio (?:cerrado|final)`);

export const total = words(`total(?:ling|ing|s)?, altogether, gesamt${stem}, insgesamt, summe,
  end(?:preis|betrag|summe), nettosumme, amount due`);

export const subtotal = words("sub-? ?total, zwischensumme");

export const freight = words(`(?:air|sea|ocean|road)? ?freight, a/f, o/f, line ?haul,
  main carriage, (?:luft|see)?fracht(?:rate|preis|kosten|satz)?, hauptlauf, flete,
  transport(?:e|ation|kosten|preis)?, base rate`);

export const price = words(`prices?, priced, rates?, costs?, quot(?:e|ed|ation), offer(?:ing)?,
  can do, could do, do (?:it|this|that), comes? to, works out, looking at, charge you,
  (?:we|i) charge, son, can (?:move|fly|ship|take|handle|cover), best, now, ${stem}preis,
  ${stem}rate, kostet, kosten, angebot, (?:an)?bieten, berechnen, machen, jetzt, neu, precio,
  tarifa?, costo, coste, cuesta, importe, oferta, ofrecer(?:les?)?, ofrecemos, cotizacion,
  cotizamos, sale (?:en|por|a), queda en, serian?, hacer(?:lo)?, ahora`);

/** Surcharges that are part of nearly every freight bill. */
export const surcharge = words(`fuel, fsc, myc, security, ssc, scc, war risk, baf, caf, pss,
  surcharges?, ${stem}zuschla(?:e?ge?n?), treibstoff, kerosin, diesel, sicherheit, maut, tolls?,
  combustible, carburante, seguridad, recargos?, peajes?`);

export const fee = words(`${surcharge.source}, handling, screening, x-?ray, [hm]?awb, air ?waybill,
  b/l, docs?, documents?, documentation, thc, terminal, isps, ams, ens, ics2?, vgm, cfs, dgr?,
  dangerous goods, tail[- ]?lift, lift ?gate, packing, fees?, customs, clearance, brokerage,
  export declaration, insurance, (?:origin|destination|local|export|import|other|airport) charges?,
  ${stem}(?:gebue?hr(?:en)?|pauschale|abfertigung|verzollung|anmeldung|versicherung), nebenkosten,
  zoll, abd, dokumente, dokumentation, rontgen, umschlag, gefahrgut, hebebuhne, manejo,
  manipulacion, documentacion, despacho, aduanas?, seguro, gastos, guia, rayos x`);

/** The legs at each end, whose names are also used for saying when things happen. */
export const leg = words(`pick[- ]?up, collection, delivery, cartage, trucking, drayage,
  (?:pre|on)-?carriage, last mile, abholung, zustellung, vorlauf, nachlauf, recogida, recoleccion,
  entrega, acarreo, reparto`);

export const minimum = words(`min, minimum, minimo, minima, mindest${stem}, m/m`);

export const included = words(`incl?, includ(?:es?|ed|ing), inclusive, inkl, inklusive?, davon,
  of which, cover(?:s|ing)?, enthalten, enthalt, inbegriffen, beinhaltet, einschlies?slich,
  incluid[oa]s?, incluyen?, incluyendo`);

export const excluded = words(`excl?, exclud(?:es?|ed|ing), exclusive, without, exkl, exklusive?,
  (?:not|n't) (?:yet )?(?:includ(?:ed?|ing)|incl|covered), ohne, ausgenommen, sin, excluid[oa]s?,
  nicht (?:im preis )?(?:enthalten|inbegriffen|inklusive|inkl), no (?:estan? )?inclu[a-z]+,
  excluyen?`);

export const added = anyOf(
  /\+/,
  words(`plus, extra, on top, additional(?:ly)?, in addition, add,
  separately, zzgl, zuzue?glich, zusa(?:e?)tzlich, (?:hin|da)zu, separat, gesondert, mas, aparte,
  adicional(?:es)?, ademas`),
);

export const unpriced = words(`at cost, at actuals?, as per outlay, tba, tbc, tbd, to follow,
  to be (?:advised|confirmed|added|determined), appl(?:y|ies), applicable, vatos, on request,
  nach (?:aufwand|auslage), (?:laut|lt.) auslage, auf anfrage, tagesaktuell, folgt, folgen,
  reichen? (?:ich|wir) nach, nachgereicht,
  (?:por|a) confirmar, segun (?:coste|costo|tarifa), al cost[eo], pendientes?`);

export const tax = words(`vat, gst, tax(?:es)?, dut(?:y|ies), mwst, ust, eust, ${stem}steuern?,
  zolle, (?:zoll|einfuhr)?abgaben, iva, impuestos?, aranceles`);

/** Money that is no price at all. */
export const notAPrice = words(`liab(?:le|ility), sdr, szr, insured, coverage, cover up to,
  (?:goods|cargo|declared|invoice|commercial|customs|insurance|shipment) value, value of, valued,
  worth, (?:share|registered) capital, credit (?:limit|line), your (?:target|budget), haftung${stem}, haften,
  waren${stem}wert, versicherungs(?:wert|summe), versichert, ${stem}kapital, zielpreis,
  responsabilidad, valor, asegurad[oa], capital social`);

/** Fees that arise only if something goes wrong. */
export const contingent = words(`storage, demurrage, detention, waiting, cancell?ation, no-show,
  dead ?freight, lager(?:geld|kosten|ung), stand(?:geld|zeit), wartezeit, storno${stem},
  almacenajes?, demoras?, esperas?, cancelacion, paralizacion`);

export const insurance = words(`insurance, ${stem}versicherung, seguro`);

export const condition = words(`if, unless, should, in case, provided, optional(?:ly)?, on request,
  (?:when|where|as) (?:required|needed|applicable), available, may, might, falls, wenn, sofern, ggf,
  bei bedarf, auf wunsch, si, en caso, opcional`);

export const negation = words(`not, cannot, [a-z]+n't, unable, impossible, no longer, nicht,
  kein(?:e[nmrs]?)?, no (?:se |le |les |lo )?(?:pode|pued|es |sera|llega|tene|hay)[a-z]*`);

export const estimate = words(`approx(?:imately|imate)?, roughly, ballpark, indicat(?:ive|ion),
  estimated? (?:price|cost|total|rate), (?:rough|an|only) estimate, budgetary, guess, probably,
  maybe, perhaps, i think, should (?:be|cost|come), more or less, give or take, wohl, vielleicht,
  vermutlich, durfte, schatze, mas o menos, quizas?, ca, circa, etwa, ungefa(?:e?)hr,
  richt(?:preis|wert), schatzung, aprox(?:imad[oa](?:mente)?)?, alrededor, orientativ[oa],
  (?:precio|coste|costo) estimado`);

export const reduction = words(`discount(?:ed)?, rebate, less, minus, off(?! ?load), credit,
  deposit, saves?, saving, cheaper, more(?! than), higher, lower, rabatt, nachlass, abzgl,
  abzuglich, skonto, anzahlung, gutschrift, gunstiger, teurer, (?:auf|mehr)preis, mehrkosten,
  difference, differenz, diferencia, suplemento, descuento, menos, anticipo`);

/** Takes a price back. */
export const withdrawn = words(`disregard, ignore, withdraw[a-z]*, void, expired, lapsed, waived,
  (?:by|in) (?:mistake|error), was (?:wrong|a mistake|a typo|incorrect),
  no longer (?:valid|stands|holds|applies), hinfallig, ungultig, abgelaufen, entfallt, sin efecto,
  anulad[oa], caducad[oa], por error`);

/** Speaks of another shipment or another company. */
export const elsewhere = words(`last (?:time|week|month|year|shipment), usually, normally,
  competitors?, (?:was|were) (?:billed|charged|invoiced), outstanding, overdue, unpaid, invoice,
  letzte[nms]? (?:mal|woche|sendung), normalerweise, rechnung,
  la (?:ultima vez|semana pasada|vez pasada), normalmente, factura`);

export const revision = words(`revis(?:ed|ion), correct(?:ed|ion), updated?, amended, unchanged,
  as before, (?:remains?|stays?) the same, korrektur, korrigiert[a-z]*, unverandert, wie gehabt,
  bleib(?:t|en), correccion, corregid[oa], revisad[oa], sin cambios, se mantienen?, lo demas`);
