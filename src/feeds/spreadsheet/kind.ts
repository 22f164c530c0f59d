import type { Cell } from "./workbook.ts";

export interface FieldSpec {
  label: string;
  /**
   * A `balance` is money that may be below zero. An `extra` is found and read by its own kind of
   * sheet, and never stops a row or raises a question.
   */
  kind: "identifier" | "text" | "count" | "number" | "date" | "money" | "balance" | "extra";
  /**
   * Headers that mean this field, the surest first. Its own name always does. They leave out the
   * "no.", "date" or "name" that often follows.
   */
  headers: string;
  /** A row's price may be given in this field. */
  isPrice?: boolean;
}

/** Describes one kind of sheet: shipments, quotes or invoices. The rest of the reader is shared. */
export interface SheetKind<Field extends string = string> {
  /** The word for one of the things that it lists, such as "shipment". */
  noun: string;
  fields: Record<Field, FieldSpec>;
  /** The sheet needs a column for each, and every row a value. */
  required: Field[];
  /** Required fields that a row may leave blank all the same. */
  mayBeBlank?: Field[];
  /** The field that identifies a row, and those that do so in a sheet with no column for it. */
  key: { field: Field; standIns: Field[] };
  /** A field that real rows fill in, and that a row of totals does not. */
  neverTotalled: Field;
  /** Where rows may continue the one above: the fields that only the first has, or that any may. */
  continuation?: { own: Field[]; shared: Field[] };
  /** The limit on rows, where it is lower than the limit on any file. */
  rowsMax?: number;
  /** Fields that are guessed even beside a given mapping, as late goods would be missed without. */
  alwaysGuessed?: Field[];
  /** Fields that are guessed again when a sheet gains a column for the first of them. */
  revisable?: Field[];
  /** Whether a header may name the ETA that counts. Where several may and none is mapped, it is asked. */
  mayNameEta?(header: string): boolean;
  /** Amounts under other headers may be part of a row's price, so they are asked about. */
  asksAboutAmounts?: boolean;
  /** Its rows find a shipment, so they do so by every column of numbers, such as MBL and HBL. */
  findsShipments?: boolean;
  /** Rewords a header that no field lists as one that does. Null means that it is no field's. */
  reword?(header: string): string | null | undefined;
  /** The shorter kind of sheet that a mapping makes this one, if any. It has only some fields. */
  variantFor?(mapping: Guess["mapping"]): SheetKind | undefined;
  /** The field of the kind `extra` that a header suggests. */
  extraOf?(header: string): string | undefined;
  /** Corrects what the headers alone suggest. */
  refine?(guess: Guess): Guess["mapping"];
}

/** A mapping that was guessed from the headers alone. */
export interface Guess {
  table: { columns: string[]; rows: { cells: Cell[]; numberFormats?: string[] }[] };
  mapping: Partial<Record<string, string | null>>;
  /** A person chose the mapping for this very file. */
  isGiven: boolean;
  /** The fields that nobody has chosen a column for, and that may be guessed. */
  open: string[];
  /** The unused columns whose headers suggest a field, the surest first. */
  spareFor(field: string): string[];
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
