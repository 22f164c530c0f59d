import { z } from "zod";
import {
  amountLimit,
  decimalAmount,
  digitsOf,
  formatMoney,
  isCurrency,
  type Money,
  parseMoney,
  withDecimalPoint,
} from "../../domain/money.ts";
import { roles } from "../../domain/roles.ts";
import { isStorable } from "../../domain/text.ts";
import { type StatedTime, statedTime } from "../../domain/time.ts";

// Codecs run both ways: requests decode to the domain's types, and answers encode from them.

export function text(lengthMax: number) {
  return z
    .string()
    .trim()
    .min(1, "must not be blank")
    .max(lengthMax)
    .refine(isStorable, "must not contain NUL or broken characters");
}

export const name = text(200);
export const prose = text(4000);

/** Such a field may be left out, null or blank, which all mean "not given". */
export function omissible<Schema extends z.ZodType>(schema: Schema) {
  const blank = z.codec(z.union([z.null(), z.string().regex(/^\s*$/)]), z.undefined(), {
    decode: () => undefined,
    encode: () => null,
  });
  return z.union([schema, blank]).optional();
}

export const currency = z.string().refine(isCurrency, "must be an ISO 4217 code, such as USD");

export const money = z.codec(
  z.object({ amount: z.string(), currency }).meta({ id: "Money" }),
  z.custom<Money>(),
  {
    decode(wire, context) {
      const parsed = parseMoney(withDecimalPoint(wire.amount), wire.currency);
      if (parsed) return parsed;
      const message = faultIn(withDecimalPoint(wire.amount), wire.currency);
      context.issues.push({ code: "custom", path: ["amount"], input: wire, message });
      return z.NEVER;
    },
    encode: (value) => ({ amount: decimalAmount(value), currency: value.currency }),
  },
);

function faultIn(amount: string, code: string): string {
  const limit = amountLimit(code);
  if (Number(amount) > limit.minor / 10 ** digitsOf(code)) {
    return `must be at most ${formatMoney(limit)}`;
  }
  if (/^\d{1,3},\d{3}$/.test(amount)) {
    return `could be ${amount.replace(",", "")} or ${amount.replace(",", ".")}. Write it without the comma`;
  }
  return `must be a decimal such as "4200.00", in whole ${code} minor units`;
}

export const stated = z.codec(
  z.string().describe("An ISO 8601 date, or date and time with or without an offset."),
  z.custom<StatedTime>(),
  {
    decode(wire, context) {
      const parsed = statedTime(wire);
      if (parsed) return parsed;
      const message = "must be an ISO 8601 date or time, such as 2027-01-05";
      context.issues.push({ code: "custom", input: wire, message });
      return z.NEVER;
    },
    encode: (value) => value.iso,
  },
);

export const instant = z.string().meta({ format: "date-time" });

export const byId = z.object({ id: name });

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: text(2000).optional(),
});

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    total: z.int(),
    totalIsExact: z.boolean(),
    nextCursor: z.string().nullable(),
  });
}

export const flag = z.stringbool({ truthy: ["true", "1"], falsy: ["false", "0"] });

export const person = z
  .object({ id: z.string(), name: z.string(), role: z.enum(roles) })
  .meta({ id: "Person" });

export const obstacle = z
  .object({ code: z.string(), message: z.string(), field: z.string().optional() })
  .meta({ id: "Obstacle" });
