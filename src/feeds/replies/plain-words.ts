// No list could hold every word that changes what an amount means. So each word beside an amount
// must be one that is known to change nothing.

import type { Sentence } from "./sentences.ts";
import * as says from "./vocabulary.ts";
import { anyOf, everyMatch } from "./vocabulary.ts";

const english = `
  able about above actual actually added address advise after afternoon agreed air airfreight
  airline airport all also alternative alternatively amount amounts and any applicable applies
  apply are around arrange arrival arrive arrives arriving attached availability based basis been
  before being below best billed book booking both boxes break bring brings business but
  calculated calculation came can cargo carriage carrier carry carton cartons cbm cfs changed
  charge chargeable charged charges cheapest check checked checking collect come competitive
  complete confirm consignee consignment consignments consol correct corrected correction cost
  costs could courier cover cpt crate current currently dap day days ddp dear dedicated deferred
  delighted deliver delivered delivering delivery departing described destination did direct
  discussed dock does door down driver drop dropped each economy either enquiry entire entry
  equals estimated eta etd evening everything expected expedited expires export express exw
  factory fast faster fastest fca fcl fees figure final find firm five fixed flat flight fly
  following follows for four freighter friend from ftl full general get give given gives glad gone
  good goods got grand great gross groupage guaranteed had handle handling happy has have hello
  here holds home hours how import improve improved inclusive increased inform inquiry instead
  into its job just kgs kilo kilogram kilos kindly lane latest lcl leaving let lets like load
  local look looking looks lorry lot lower lowered ltl lump make makes making manage managed
  mentioned morning most move moving need net new next non nonstop normal note now number ocean
  offered offers okay one only onto option order origin our ours out over overall package packages
  pallet pallets passenger pay payable pcs per pick piece pieces plant please pleased pls plz port
  premises premium present presently priority proceed promised propose provide provided put puts
  quoting rail raised rated ready really reduced ref reference regarding regular remain remains
  request requested response result results revised revision right road route routing run runs
  same saver sea secured see send service services set shall sharpen ship shipment shipments
  shipping should shpt site sits six slow slower sorry sound sounds space speaking special spot
  sprinter standard stands stay stays still stop subject submit sum surcharges sure take team
  terminal than thank thanks that the their them then there these they this three through thx till
  time tks today tomorrow too trailer transit transport truck two unchanged under units until
  update updated uplift upon urgent use used using usual valid validity van vehicle very via
  volume volumetric want warehouse week weight well went what when which whole will with within
  work working works would yep yes you your yours`;

const german = `
  abholen abwickeln aktuell aktuelle aktueller allem aller alles als also alternativ anbei
  anbieten anfallen angefragte angefragten auch auf aus bei belaufen belauft besprochen besten
  bester betragen betragt bieten bis bzw dafur danke dann das dem den der des die diese diesen
  dieser direkt durchfuhren ein eine einem einen ergibt fahren fallen fallt folgende folgenden
  folgender folgendes folgt frachtpflichtig frachtpflichtigem frachtpflichtiges frei freuen fur
  geben genannte genannten gern gerne gesamte gesamten gewunscht gultig haben hat haus hier
  hierfur ich ihnen ihr ihre inkl insgesamt ist kann kommen kommt kompletten konnen konnten
  korrigiert korrigierter kosten kostet leider liefern liegen liegt machen macht mir mit nach
  nehmen netto neue neuer noch nun nur oben offerieren organisieren per pro rechnen reduzieren
  reduziert sendung senken sich sind somit sowie telefonisch uber ubernehmen und uns unser unsere
  unseren unten unterbreiten verbindlich vereinbart verlangen vielen vom von ware waren werden wie
  wir wird wurde wurden zum zur zustellen`;

const spanish = `
  acordado actual adjunto aerea aereo aeropuerto asciende bajamos bajar bruto buenas buenos bultos
  cajas camion carga cargable cargo cargos cobrable cobramos como complace con confirmamos
  corregido costaria dejamos del desde destino dias directo economica economico embarque entrega
  entregar enviamos enviar envio escala ese especial esta estas este estimada estimados estos
  exportacion fija fijo final gracias gusto hacer hacerlo hasta hola importacion indicamos kilo
  kilos las les llegada llevar los manejar maritimo mejor mercancia mover neto nuestra nuestro
  nuestros nueva nuevo ofrecemos ofrecer opcion origen palets para paso pero peso placer podemos
  por presentamos prevista puedo puerta que queda quedaria realizar rebajar recoger resulta
  revisada revisado ruta saldria sale salida segun senores sera seran seria serian servicio
  siguiente sobre solicitada solicitado son sus tambien tasable tenemos terrestre tiene toda todo
  todos una unica unico uno urgente valida valido vuelo`;

const plain = new Set(`${english} ${german} ${spanish}`.split(/\s+/));
const { added, allIn, fee, freight, included, leg, minimum, price, total } = says;
const terms = anyOf(allIn, total, freight, price, fee, leg, minimum, added, included, says.tax);

const everyTerm = new RegExp(terms, "g");

/** Whether this part of a sentence has only plain words, freight terms and names. */
export function isPlain({ rest, text }: Sentence, start: number, end: number): boolean {
  const left = rest.slice(start, end).replace(everyTerm, (term) => " ".repeat(term.length));
  return everyMatch(/[a-z]{3,}/, left).every(({ index, 0: word }) => {
    const written = text.slice(start + index, start + index + word.length);
    const isCode = /^[A-Z]{3}$/.test(written) && /[a-z]/.test(text);
    return plain.has(word) || isCode || /^\p{Lu}\p{Ll}+$/u.test(written);
  });
}
