import currencyCodes from "currency-codes";

/** A whole number of the currency's minor units: cents, pence, yen. */
export interface Money {
  minor: number;
  currency: string;
}

// ISO 4217 rather than Intl, whose digits follow custom and move between Node releases.
const digitsByCurrency = new Map(currencyCodes.data.map(({ code, digits }) => [code, digits]));

/** Keeps sums of amounts far inside the range where a number is an exact integer. */
const minorUnitsMax = 10 ** 14;

export function isCurrency(code: string): boolean {
  return digitsByCurrency.has(code);
}

export function digitsOf(currency: string): number {
  const digits = digitsByCurrency.get(currency);
  if (digits === undefined) throw new RangeError(`${currency} is not an ISO 4217 currency`);
  return digits;
}

/** Reads "4200.50". Null for anything else, and for fractions that the currency cannot hold. */
export function parseMoney(amount: string, currency: string): Money | null {
  const match = /^(\d+)(?:\.(\d+))?$/.exec(amount);
  if (!match || !isCurrency(currency)) return null;

  const [, whole, fraction = ""] = match;
  const digits = digitsOf(currency);
  if (/[^0]/.test(fraction.slice(digits))) return null;

  const minor = Number(`${whole}${fraction.slice(0, digits).padEnd(digits, "0")}`);
  return minor <= minorUnitsMax ? { minor, currency } : null;
}

/** As `parseMoney`, but a fraction that the currency cannot hold is rounded half up. */
export function roundedMoney(amount: string, currency: string): Money | null {
  const match = /^(\d+)(?:\.(\d+))?$/.exec(amount);
  if (!match || !isCurrency(currency)) return null;
  const [, whole, fraction = ""] = match;
  const digits = digitsOf(currency);
  const cut = parseMoney(`${whole}.${fraction.slice(0, digits)}0`, currency);
  return cut && fraction.charAt(digits) >= "5" ? { ...cut, minor: cut.minor + 1 } : cut;
}

/** "4200.00", as the wire carries it. */
export function decimalAmount({ minor, currency }: Money): string {
  const digits = digitsOf(currency);
  const sign = minor < 0 ? "-" : "";
  const figures = String(Math.abs(minor)).padStart(digits + 1, "0");
  if (digits === 0) return `${sign}${figures}`;
  return `${sign}${figures.slice(0, -digits)}.${figures.slice(-digits)}`;
}

/** "USD 4,200.00", as people read it. */
export function formatMoney(money: Money): string {
  const amount = decimalAmount(money).replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en"));
  return `${money.currency} ${amount}`;
}

/** One currency that limits are stated in, and what one unit of each other is worth in it. */
export interface Exchange {
  currency: string;
  exchangeRates: Record<string, string>;
}

/** The amount in minor units of the base currency, rounded half up. Null where there is no rate. */
export function inBaseMinor(money: Money, exchange: Exchange): number | null {
  if (money.currency === exchange.currency) return money.minor;
  const rate = exchange.exchangeRates[money.currency];
  if (rate === undefined) return null;

  const [whole, fraction = ""] = rate.split(".");
  const scaled = BigInt(money.minor) * BigInt(`${whole}${fraction}`);
  return divideHalfUp(
    scaled * 10n ** BigInt(digitsOf(exchange.currency)),
    10n ** BigInt(fraction.length + digitsOf(money.currency)),
  );
}

export function baseMoney(minor: number, exchange: Exchange): Money {
  return { minor, currency: exchange.currency };
}

/** Exact for a numerator of zero or more, where floating point would misplace a half. */
export function divideHalfUp(numerator: bigint, denominator: bigint): number {
  return Number((2n * numerator + denominator) / (2n * denominator));
}
