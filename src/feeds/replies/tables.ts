import { currenciesIn } from "./amounts.ts";
import { fold, minimum, words } from "./vocabulary.ts";

// A row under a heading is put into words, so that it is read like any other line.

const columnKinds = Object.entries({
  break: /^(?:[+<>q-] ?\d+ ?(?:kgs?|k)?|\d+ ?(?:kgs?)? ?\+|n|normal)$/,
  minimum: new RegExp(`^m$|${minimum.source}`),
  currency: words("currency, curr?, ccy, wae?hrung, moneda, divisa"),
  quantity: words("qty, quantity, menge, anzahl, cantidad"),
  rate: words("rate, unit price, satz, einzelpreis, tarifa, precio unitario, per kg, kg(?<=/kg)"),
  unit: /^(?:unit|basis|per|uom|einheit|unidad|base)$/,
  amount: words(
    "amount, total, price, cost, all-?in, betrag, summe, gesamt, preis, importe, precio",
  ),
  name: words(`description, charges?, item, service, position, leistung, bezeichnung, beschreibung,
    concepto, descripcion, servicio, weight, break, gewicht, peso`),
});

interface Column {
  title: string;
  kind: string;
}

function cellsOf(line: string): string[] {
  const cells = /[\t|]/.test(line)
    ? line.replace(/^[^\S\t]*\||\| *$/g, "").split(/[\t|]/)
    : line.trim().split(/ {2,}/);
  return cells.map((cell) => cell.trim());
}

/** The columns that a line heads, if it is the heading of a table of prices. */
export function columnsOf(line: string): Column[] | null {
  const columns = cellsOf(line).map((title) => {
    const folded = fold(title);
    return { title, kind: columnKinds.find(([, pattern]) => pattern.test(folded))?.[0] ?? "other" };
  });
  const hasFigure = columns.some(({ title, kind }) => kind !== "break" && /\d/.test(title));
  const isPriced = columns.some(({ kind }) => ["break", "rate", "amount"].includes(kind));
  const known = columns.filter(({ kind }) => kind !== "other").length;
  return isPriced && !hasFigure && (known >= 2 || columns.length >= 3) ? columns : null;
}

/** Null where the row does not fit the heading. */
export function rowInWords(line: string, columns: Column[]): string | null {
  const cells = cellsOf(line);
  const fits = line.includes("\t")
    ? cells.length <= columns.length
    : cells.length === columns.length;
  if (!fits || cells.length < 2) return null;

  const filled = columns.flatMap((column, at) => {
    const cell = cells[at] ?? "";
    return /^-?$/.test(cell) ? [] : [{ ...column, cell }];
  });
  const cellOf = (wanted: string) => filled.find(({ kind }) => kind === wanted)?.cell ?? "";
  if (/\d/.test(cellOf("currency"))) return null;
  const hasRate = /\d/.test(cellOf("rate"));
  const hasAmount = /\d/.test(cellOf("amount"));
  const [quantity, unit] = [
    cellOf("quantity"),
    cellOf("unit").replace(/^(?:per|pro|je|por|\/) ?/i, ""),
  ];
  const rateTitle = filled.find(({ kind }) => kind === "rate")?.title ?? "";
  const isPerKg = /kg|kilo/i.test(`${unit} ${quantity} ${cellOf("rate")} ${rateTitle}`);

  const priced = (cell: string, title: string) => {
    const [inTitle = ""] = currenciesIn(fold(title));
    const isBare = /^[\d.,' ]+$/.test(cell);
    return isBare ? `${cellOf("currency") || inTitle} ${cell}` : cell;
  };
  const per = (cell: string) => {
    if (/%|\/|per /i.test(cell)) return "";
    if (unit === "%") return "%";
    if (unit) return ` per ${unit}`;
    if (isPerKg) return " per kg";
    return quantity && Number(quantity) !== 1 ? " per unit" : "";
  };

  const phrases = filled.map(({ kind, title, cell }, at) => {
    if (kind === "break") {
      const weight = /\d/.test(title)
        ? title.replace(/(\d) ?(?:kgs?|k)?(\+?)$/i, "$1 kg$2")
        : "rate";
      return `, ${weight} ${priced(cell, "")} per kg`;
    }
    if (kind === "minimum") return ` minimum ${priced(cell, title)},`;
    if (kind === "rate") {
      if (hasAmount && !isPerKg) return "";
      const times =
        isPerKg && /\d/.test(quantity) ? ` x ${quantity.replace(/ ?kgs?/i, "")} kg` : "";
      return ` ${priced(cell, title)}${per(cell)}${times}`;
    }
    if (kind === "amount") {
      if (hasRate) return `${isPerKg ? " =" : ""} ${priced(cell, title)}`;
      const isOffer = filled.some((other) => /eta|arriv|ankunft|llegada/i.test(other.title));
      const label = isOffer || at === 0 ? `, ${title}` : "";
      return `${label} ${priced(cell, title)}${quantity ? "" : per(cell)}`;
    }
    if (kind === "other") return at === 0 && !/\d/.test(cell) ? cell : `, ${title} ${cell},`;
    return kind === "name" ? ` ${cell}` : "";
  });
  return phrases.join("").replace(/^[, ]+|,$/g, "");
}
