export interface FieldSpec {
  label: string;
  /** A `balance` is money that may be below zero. */
  kind: "identifier" | "text" | "count" | "number" | "date" | "money" | "balance";
  /**
   * Headers that mean this field, the surest first. Its own name always does. They leave out the
   * "no.", "date" or "name" that often follows.
   */
  headers: string;
}

/** What a sheet lists, and so what its columns can mean. The rest of the reader is shared. */
export interface SheetKind<Field extends string = string> {
  /** "shipment". */
  noun: string;
  fields: Record<Field, FieldSpec>;
  /** The sheet needs a column for each, and every row a value. */
  required: Field[];
  /** Required fields that a row may leave blank all the same. */
  mayBeBlank?: Field[];
  /** What names a row, and the fields that do so in a sheet with no column for it. */
  key: { field: Field; standIns: Field[] };
  /** A field that real rows fill in, and that a row of totals does not. */
  neverTotalled: Field;
  /** Where it is lower than the limit on any file. */
  rowsMax?: number;
}

export function fieldsOf<Field extends string>({ fields }: SheetKind<Field>): Field[] {
  return Object.keys(fields) as Field[];
}

export function isAmount({ kind }: Pick<FieldSpec, "kind">): boolean {
  return kind === "money" || kind === "balance";
}

export function isFigure(field: Pick<FieldSpec, "kind">): boolean {
  return field.kind === "count" || field.kind === "number" || isAmount(field);
}
