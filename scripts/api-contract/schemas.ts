import { isDeepStrictEqual } from "node:util";

/** As much of JSON Schema as zod writes. */
export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  items?: Schema;
  [keyword: string]: unknown;
}

export interface Comparison {
  /** What a caller sends may only widen. What it receives must keep all that it relied on. */
  side: "request" | "response";
  named: { before: Record<string, Schema>; after: Record<string, Schema> };
  /** The named schemas that are being compared already, further up. */
  within?: string[];
}

const floors = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const ceilings = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];

/** Each way in which `after` would break a caller that was written for `before`. */
export function schemaBreaks(at: string, before: Schema, after: Schema, how: Comparison): string[] {
  const { side, named, within = [] } = how;
  if (before.$ref && within.includes(before.$ref)) return [];
  const inner = before.$ref ? { ...how, within: [...within, before.$ref] } : how;
  const [was, is] = [shapesOf(before, named.before), shapesOf(after, named.after)];

  const lost = was.flatMap((shape) => {
    const heirs = is.filter(
      (heir) => covers(heir, shape) || (side === "response" && covers(shape, heir)),
    );
    if (heirs.length === 0) {
      const isRelief = side === "response" && shape.type === "null";
      return isRelief ? [] : [`${at} is no longer ${shape.type ?? "of any type"}`];
    }
    const outcomes = heirs.map((heir) => shapeBreaks(at, shape, heir, inner));
    return outcomes.reduce((best, each) => (each.length < best.length ? each : best));
  });

  const strangers = is.filter((shape) => !was.some((old) => covers(old, shape)));
  const surprises = strangers.map(({ type }) => `${at} may now be ${type ?? "of any type"}`);
  return side === "response" ? [...lost, ...surprises] : lost;
}

/** The alternatives that a schema allows, each with one type and no reference. */
function shapesOf(schema: Schema, named: Record<string, Schema>): Schema[] {
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const each = (parts: Schema[]) => parts.flatMap((part) => shapesOf({ ...part, ...own }, named));
  if ($ref) return each([named[$ref.replace("#/components/schemas/", "")] ?? {}]);
  if (allOf) return each([allOf.flatMap((part) => shapesOf(part, named)).reduce(merged)]);
  if (anyOf ?? oneOf) return each(anyOf ?? oneOf ?? []);

  const values = "const" in own ? [own.const] : own.enum;
  return [own.type].flat().map((type) => ({ ...own, type, enum: values }));
}

function merged(one: Schema, other: Schema): Schema {
  const properties = { ...one.properties, ...other.properties };
  const required = [...(one.required ?? []), ...(other.required ?? [])];
  return { ...one, ...other, properties, required };
}

function covers({ type: wide }: Schema, { type: narrow }: Schema): boolean {
  return wide === undefined || wide === narrow || (wide === "number" && narrow === "integer");
}

function shapeBreaks(at: string, was: Schema, is: Schema, how: Comparison): string[] {
  const within = (step: string, before?: Schema | boolean, after?: Schema | boolean) =>
    typeof before === "object"
      ? schemaBreaks(`${at}${step}`, before, typeof after === "object" ? after : {}, how)
      : [];
  const valuesGone = was.enum?.filter((value) => is.enum && !is.enum.includes(value)) ?? [];

  return [
    ...valuesGone.map((value) => `${at} has lost the value ${JSON.stringify(value)}`),
    ...Object.entries(was.properties ?? {}).flatMap(([name, before]) => {
      const after = is.properties?.[name];
      return after ? within(`.${name}`, before, after) : [`${at}.${name} is gone`];
    }),
    ...within("[]", was.items, is.items),
    ...within(".*", was.additionalProperties, is.additionalProperties),
    ...within(" keys", was.propertyNames, is.propertyNames),
    ...(how.side === "request" ? newDemands(at, was, is) : lostPromises(at, was, is)),
  ];
}

function newDemands(at: string, was: Schema, is: Schema): string[] {
  const bound = (schema: Schema, keyword: string, none: number) => Number(schema[keyword] ?? none);
  const differs = (keyword: string) => !isDeepStrictEqual(was[keyword], is[keyword]);
  const stricter = [
    ...floors.filter((each) => bound(is, each, -Infinity) > bound(was, each, -Infinity)),
    ...ceilings.filter((each) => bound(is, each, Infinity) < bound(was, each, Infinity)),
    ...["pattern", "format", "multipleOf"].filter((each) => each in is && differs(each)),
    ...(is.enum && !was.enum ? ["enum"] : []),
    ...(is.additionalProperties === false && differs("additionalProperties") ? ["fields"] : []),
  ];
  return [
    ...onlyIn(is.required, was.required).map((name) => `${at}.${name} is now required`),
    ...stricter.map((keyword) => `${at} is stricter about its ${keyword}`),
    ...("default" in was && differs("default") ? [`${at} has another default`] : []),
  ];
}

function lostPromises(at: string, was: Schema, is: Schema): string[] {
  const optional = onlyIn(was.required, is.required).filter((name) => is.properties?.[name]);
  return [
    ...optional.map((name) => `${at}.${name} may now be left out`),
    ...(was.format && was.format !== is.format ? [`${at} is no longer a ${was.format}`] : []),
  ];
}

export function onlyIn(these: string[] = [], those: string[] = []): string[] {
  return these.filter((each) => !those.includes(each));
}
