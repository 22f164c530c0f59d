import { shipmentLimits } from "../../domain/case/shipment.ts";
import { type Rate, unitWeightKgMin } from "../../domain/decision/split.ts";
import { digitsOf, type Money } from "../../domain/money.ts";
import type { RowCells } from "../spreadsheet/row-cells.ts";
import { Unreadable } from "../spreadsheet/workbook.ts";
import type { QuoteField } from "./sheet.ts";

type Cells = RowCells<QuoteField>;

export type Price = { cost: Money; unitsProtected: number } | { rate: Rate };

/** A total for so many units, or a rate from which the units follow. Undefined leaves a problem. */
export function priceIn(cells: Cells): Price | undefined {
  const cost = cells.money("cost");
  const unitsProtected = cells.count("unitsProtected", 1);
  // Where a row works its rate out to a total, the total is what was quoted.
  if (cost && unitsProtected) return withFees(cost, unitsProtected, cells);
  if (cost) return lacking(cells, "It has a total price, but not the units that it is for.");

  const rate = rateIn(cells);
  if (rate && unitsProtected) {
    cells.note("units", "a rate is priced for the units at risk, whatever units its row gives");
  }
  return rate && { rate };
}

const includesFees = /total|all.?in|incl|inkl|gesamt/i;

/** Fees come on top of a price, unless its header says that it is the total. */
function withFees(price: Money, unitsProtected: number, cells: Cells): Price | undefined {
  const fees = cells.money("fees");
  if (!fees?.minor) return { cost: price, unitsProtected };
  if (includesFees.test(cells.headerOf("cost"))) {
    cells.note("fees", "the total price includes the fees beside it");
    return { cost: price, unitsProtected };
  }
  if (fees.currency !== price.currency) {
    return lacking(cells, `Its fees must be in ${price.currency}, as its price is.`);
  }
  return { cost: { ...price, minor: price.minor + fees.minor }, unitsProtected };
}

function rateIn(cells: Cells): Rate | undefined {
  const perUnit = exactPrice(cells, "pricePerUnit");
  const perKg = exactPrice(cells, "pricePerKg");
  const price = perUnit ?? perKg;
  if (!price) {
    return lacking(cells, "It has no price. Give a total, or a price per unit or per kilo.");
  }
  if (perUnit && perKg) return lacking(cells, "It has a price per unit and per kilo. Keep one.");

  const minimumCharge = cells.money("minimumCharge");
  const fees = cells.money("fees");
  const capacity = cells.number("capacity", readQuantity);
  if ([minimumCharge, fees].some((charge) => charge && charge.currency !== price.currency)) {
    return lacking(
      cells,
      `Its minimum charge and fees must be in ${price.currency}, as its price is.`,
    );
  }
  const terms = {
    price,
    ...(minimumCharge && { minimumCharge }),
    ...(fees && { fees }),
    ...(capacity && { capacity }),
  };
  if (perUnit) {
    const isWhole = capacity === undefined || Number.isInteger(capacity);
    return isWhole
      ? { per: "unit", ...terms }
      : lacking(cells, "Its capacity is not a whole number of units.");
  }
  const unitWeightKg = cells.number("unitWeightKg", readQuantity);
  if (unitWeightKg) return { per: "kg", unitWeightKg, ...terms };
  return lacking(cells, "It has a price per kilo, but not the kilos that one unit weighs.");
}

/** Rounding a rate would be multiplied by every unit. */
function exactPrice(cells: Cells, field: "pricePerUnit" | "pricePerKg"): Money | undefined {
  const price = cells.money(field);
  if (!price) return undefined;
  return cells.number(field, (decimal) => {
    const [, fraction = ""] = decimal?.split(".") ?? [];
    if (fraction.length <= digitsOf(price.currency)) return price;
    return new Unreadable(`has more decimals than ${price.currency} does. Give the total instead`);
  });
}

function readQuantity(decimal: string | null, label: string): number | Unreadable {
  const quantity = Number(decimal);
  const isInRange = quantity >= unitWeightKgMin && quantity <= shipmentLimits.unitsMax;
  return isInRange && /^(|kgs?)$/i.test(label)
    ? quantity
    : new Unreadable("is not a number of units or kilos above zero");
}

/** A cell that could not be read has already said why the row has no price. */
function lacking(cells: Cells, problem: string): undefined {
  if (cells.problems.length === 0) cells.problems.push(problem);
}
