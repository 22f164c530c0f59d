import { type Measure, type Unit, unitCalled, wordsOf } from "./units.ts";

// A header is read word by word, and one that has a word we do not know is not guessed. That keeps
// out net, tare and chargeable weights, freight per kg and cartons per pallet.

const subjectWords = {
  weight: "weight wt wgt wght gw gewicht bruttogewicht gesamtgewicht stuckgewicht peso poids",
  volume: "volume vol volumen cube cubage measurement meas",
  dimensions: `dimensions dimension dims dim measurements lwh lxwxh lxbxh abmessungen maße masse
    dimensiones medidas`,
  length: "length len l lange largo longueur",
  width: "width w b breite ancho largeur",
  height: "height h ht hohe alto hauteur",
};

const packingWords = {
  carton: "carton cartons ctn ctns box boxes case cases karton kartons caja cajas",
  pallet: "pallet pallets plt plts skid skids palette paletten palettes palet palets",
  package: "package packages pkg pkgs colli colis bulto bultos packstuck packstucke",
};

const basisWords = {
  unit: "unit units each ea piece pc stuck stk stuckgewicht unitario unidad unitaire",
  line: "line position",
  shipment: "shipment consignment sendung envio",
};

const grossWords = wordSet("gross brutto bruto brut gw bruttogewicht");
const perWords = wordSet("per pro je por par");
const fillerWords = wordSet(`total ttl tot gesamt actual cargo shipping ship packed outer master in
  en of de x no nr number count qty quantity anzahl`);

export type Subject = keyof typeof subjectWords | "count";
export type Packing = keyof typeof packingWords;
export type Basis = keyof typeof basisWords | "package";

export interface CargoHeader {
  /** Left out where the header has a word that could change its meaning. */
  subject?: Subject;
  unit?: Unit;
  /** What one figure is for, where the header says. */
  basis?: Basis;
  packing?: Packing;
  isGross: boolean;
}

function wordSet(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

function lexiconOf<Key extends string>(lists: Record<Key, string>): Map<string, Key> {
  const keys = Object.keys(lists) as Key[];
  return new Map(keys.flatMap((key) => [...wordSet(lists[key])].map((word) => [word, key])));
}

const subjects = lexiconOf(subjectWords);
const packings = lexiconOf(packingWords);
const bases = lexiconOf(basisWords);

export function packingCalled(word: string): Packing | undefined {
  return packings.get(word);
}

export function measureOf(subject: Exclude<Subject, "count">): Measure {
  return subject === "weight" || subject === "volume" ? subject : "length";
}

function wordsOfHeader(header: string): string[] {
  const spaced = header
    .replace(/(?<=\p{Ll})(?=\p{Lu}\p{Ll}|KG|LB|M3|C[BM])/gu, " ")
    .replace(/\bG[./] ?W\b/i, "gw")
    .replace(/\bL ?[x×*/] ?[WB] ?[x×*/] ?H\b/i, "lwh")
    .replace(/line item/i, "line")
    .replace(/\bper item\b/i, "per unit");
  return wordsOf(spaced);
}

export function readCargoHeader(header: string): CargoHeader {
  const words = wordsOfHeader(header);
  const unit = unitAmong(words);
  const packing = words.map(packingCalled).find(Boolean);
  const isPerPackage = words.some(
    (word, at) => perWords.has(word) && packings.has(words[at + 1] ?? ""),
  );
  const basis = isPerPackage ? "package" : words.map((word) => bases.get(word)).find(Boolean);
  const read = {
    unit,
    packing,
    basis,
    isGross: words.some((word) => grossWords.has(word)),
  } as const;

  const subject = subjectOf(words, read);
  return subject && isPlain(subject, words, read) ? { ...read, subject } : read;
}

/** In "Weight in kg" the "in" is no inch. A header that names two units names none. */
function unitAmong(words: string[]): Unit | undefined {
  const names = words.filter((word) => word !== "to" && unitCalled(word));
  const meant = names.length > 1 && names[0] === "in" ? names.slice(1) : names;
  const [unit, other] = new Set(meant.map(unitCalled));
  return other ? undefined : unit;
}

function subjectOf(words: string[], { unit, packing }: CargoHeader): Subject | undefined {
  const named = new Set(words.flatMap((word) => subjects.get(word) ?? []));
  // "Dimensions" may stand over L, W and H, and "Measurement" is a volume or a size by its unit.
  if (named.size > 1) named.delete("dimensions");
  const [subject, other] = named;
  if (other) return undefined;
  if (subject === "volume" && unit?.measure === "length") return "dimensions";
  if (subject === "dimensions" && unit?.measure === "volume") return "volume";
  if (subject) return subject;
  if (words.includes("size")) return packing && "dimensions";
  if (unit) return unit.measure !== "length" && words.some(isLongUnit) ? unit.measure : undefined;
  return packing && "count";
}

/** "KG" and "CBM" are headers by themselves, but "GR" is a goods receipt. */
function isLongUnit(word: string): boolean {
  return /^(k|lb|cb|cuft|m3)/.test(word) && unitCalled(word) !== undefined;
}

function isPlain(subject: Subject, words: string[], { unit, basis, packing }: CargoHeader) {
  const lists = [subjects, packings, bases, grossWords, perWords, fillerWords];
  const isKnown = (word: string) =>
    word === "size" || unitCalled(word) || lists.some((list) => list.has(word));
  if (!words.every(isKnown)) return false;

  // "Pallet no." names a pallet and "Carton qty" may be what one holds, but "Pallets" counts them.
  if (subject === "count") {
    const isPlural = (word: string) => packings.has(word) && /(s|en|lli|cke)$/.test(word);
    const isCounted = words.some((word) => isPlural(word) || /^(count|anzahl|total)$/.test(word));
    return isCounted && basis !== "unit" && basis !== "package";
  }
  if (unit && unit.measure !== measureOf(subject)) return false;
  if (measureOf(subject) === "length") return basis !== "unit";
  // "Dim weight" is a chargeable one, and "Carton weight" may be of one carton or of all.
  const isVolumetric =
    subject === "weight" && words.some((it) => subjects.get(it) === "dimensions");
  return !isVolumetric && (!packing || basis === "package");
}

export function mentions(header: string, subject: Subject): boolean {
  const words = wordsOfHeader(header);
  if (subject === "weight" && words.some((word) => word.includes("gewicht"))) return true;
  return words.some((word) => word.length > 1 && subjects.get(word) === subject);
}
