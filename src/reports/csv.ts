import { pipeline, Readable } from "node:stream";
import { stringify } from "csv-stringify";
import { decimalAmount, type Money } from "../domain/money.ts";

/** Excel splits on semicolons wherever it writes a decimal comma. */
const dialects = {
  comma: { delimiter: ",", decimalMark: "." },
  semicolon: { delimiter: ";", decimalMark: "," },
};

export type Separator = keyof typeof dialects;
export const separators = Object.keys(dialects) as Separator[];

/** Each header with its cell. The cell's type decides whether it is written as text or a number. */
export type CsvColumns<Row> = Record<string, (row: Row) => string | number | Money | null>;

export function toCsv<Row>(
  rows: Iterable<Row> | AsyncIterable<Row>,
  columns: CsvColumns<Row>,
  separator: Separator,
): Readable {
  const { delimiter, decimalMark } = dialects[separator];
  const figure = (decimal: string) => decimal.replace(".", decimalMark);
  async function* records() {
    yield Object.keys(columns);
    for await (const row of rows) yield Object.values(columns).map((cell) => cell(row));
  }
  const csv = stringify({
    // Without the mark, Excel reads UTF-8 in the computer's own code page.
    bom: true,
    record_delimiter: "windows",
    delimiter,
    cast: {
      string: (text) => ({ value: asText(text), quoted: true }),
      number: (number) => figure(String(number)),
      object: ({ minor, currency }) => figure(decimalAmount({ minor, currency } as Money)),
    },
  });
  // An error destroys `csv`, which is how whoever reads it finds out.
  return pipeline(Readable.from(records()), csv, () => {});
}

/** Excel splits a cell at the other separator too, so a formula could start inside one. */
const formulaStart = /(?<=^|[,;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
/** Excel would drop the zeros, or keep only the first digits. */
const fragileNumber = /^(0\d+|\d{12,})$/;

function asText(text: string): string {
  return fragileNumber.test(text) ? `'${text}` : text.replace(formulaStart, "'");
}
