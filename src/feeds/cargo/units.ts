export type Measure = "weight" | "volume" | "length";

export interface Unit {
  measure: Measure;
  /** How many kilograms, cubic metres or centimetres one of it is. */
  size: number;
  isImperial: boolean;
}

// "Ton" is left out, as it is 907, 1,000 or 1,016 kg.
const metric: [Measure, number, string][] = [
  ["weight", 1, "kg kgs kgm kilo kilos kilogram kilograms kilogramm kilogramos"],
  ["weight", 0.001, "g gr gram grams gramm"],
  ["weight", 1000, "t to mt tonne tonnes tonnen toneladas"],
  ["volume", 1, "m3 cbm mtq"],
  ["volume", 0.001, "dm3 cdm"],
  ["volume", 0.000001, "cm3 ccm"],
  ["length", 1, "cm cms"],
  ["length", 0.1, "mm"],
  ["length", 100, "m metres meters"],
];
const imperial: [Measure, number, string][] = [
  ["weight", 0.45359237, "lb lbs lbr pound pounds libras"],
  ["weight", 0.028349523125, "oz"],
  ["volume", 0.028316846592, "ft3 cuft cft cbf"],
  ["length", 2.54, "in ins inch inches"],
  ["length", 30.48, "ft feet"],
];

const unitsByName = new Map(
  [...metric, ...imperial].flatMap((entry) => {
    const [measure, size, names] = entry;
    const unit: Unit = { measure, size, isImperial: imperial.includes(entry) };
    return names.split(" ").map((name) => [name, unit] as const);
  }),
);

/** Lower-case words without accents, in which "cu. ft", "m³" and an inch mark are one word each. */
export function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/\bcu(bic)?\.? ?(ft|feet|foot)\b/g, "cuft")
    .replace(/\bcu(bic)?\.? ?(m|met(er|re)s?)\b|\bm\^3/g, "m3")
    .replace(/["”]|′′/g, " inch ")
    .replace(/\//g, " per ");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function unitCalled(word: string): Unit | undefined {
  return unitsByName.get(word);
}

/** The unit that a text names and nothing else, as a cell of a column of units does. */
export function unitIn(text: string, measure: Measure): Unit | undefined {
  const unit = unitCalled(wordsOf(text).join(" "));
  return unit?.measure === measure ? unit : undefined;
}
