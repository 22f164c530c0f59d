// Quantities and rates are counted in whole billionths, so that nothing is lost to floating point.

const places = 9;
export const wholeUnit = 10n ** BigInt(places);

export function exact(value: number | string): bigint {
  // Most figures are a few thousandths, and a plan prices too many to write each out as text.
  const thousandths = Number(value) * 1000;
  const isShort = typeof value === "number" || value.length < 12;
  if (isShort && Number.isInteger(thousandths) && thousandths < 1e9) {
    return BigInt(thousandths) * 1_000_000n;
  }
  const text = typeof value === "number" ? value.toFixed(places) : value;
  const [whole, fraction = ""] = text.split(".");
  return BigInt(`${whole}${fraction.slice(0, places).padEnd(places, "0")}`);
}

export const divideUp = (numerator: bigint, denominator: bigint) =>
  (numerator + denominator - 1n) / denominator;
export const largerOf = (a: bigint, b: bigint) => (a > b ? a : b);
export const asNumber = (quantity: bigint) => Number(quantity) / Number(wholeUnit);
export const formatQuantity = new Intl.NumberFormat("en", { maximumFractionDigits: 3 }).format;
