import { cargoLimits } from "../../domain/freight/cargo.ts";
import { readText, readYesOrNo } from "../spreadsheet/cells.ts";
import { isPlaceholder } from "../spreadsheet/columns.ts";
import { type Cell, textOf, type Unreadable } from "../spreadsheet/workbook.ts";

// Words that we do not know are kept as written and count as dangerous, so that none is missed.

const saysNotDangerous =
  /^(none|nil|general cargo|kein gefahrgut|no peligros[oa]|(no|non|not)[- ]?(dgr?|haz(mat|ardous)?|dangerous|restricted|regulated)( (goods|cargo|material))?)$/i;

/** A program may write the code 3481 as "3481.0". */
function codeIn(cell: Cell): string {
  return textOf(cell)
    .normalize("NFKC")
    .replace(/^(\d+)[.,]0+$/, "$1");
}

function saysNothing(code: string): boolean {
  return /^(0+|n|no)$/i.test(code) || isPlaceholder(code, true) || saysNotDangerous.test(code);
}

export function readDanger(cell: Cell): string | boolean | undefined | Unreadable {
  const code = codeIn(cell);
  if (saysNotDangerous.test(code)) return false;
  if (isPlaceholder(code, true)) return undefined;
  const answer = /^j$/i.test(code) || readYesOrNo(code);
  if (typeof answer === "boolean" || /^(no|non|not|kein|nicht)\b/i.test(code)) return answer;
  return /\d{4}/.test(code) ? readUnNumbers(cell) : readHazardClass(cell);
}

export function readUnNumbers(cell: Cell): string | undefined | Unreadable {
  const code = codeIn(cell);
  if (saysNothing(code)) return undefined;
  if (/^(un[ -]?)?\d{4}$/i.test(code)) return `UN${code.slice(-4)}`;
  return readText(cell, cargoLimits.textLengthMax);
}

export function readHazardClass(cell: Cell): string | undefined | Unreadable {
  const code = codeIn(cell).replace(",", ".");
  if (saysNothing(code)) return undefined;
  if (/^[1-9](\.\d[a-s]?)?$/i.test(code)) return `class ${code}`;
  return readText(cell, cargoLimits.textLengthMax);
}

/** What a row's cells say together. A UN number beside a "No" makes the goods dangerous. */
export function dangerStatedBy(said: (string | boolean | undefined)[]): string | false | undefined {
  const details = [...new Set(said.filter((each) => typeof each === "string"))].join(", ");
  if (details) return details.slice(0, cargoLimits.textLengthMax).toWellFormed();
  if (said.includes(true)) return "Dangerous goods";
  return said.includes(false) ? false : undefined;
}
