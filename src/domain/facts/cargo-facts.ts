import { cargoFields, type FreightCargo } from "../freight/cargo.ts";
import { withoutBlanks } from "../lists.ts";
import { assertionsOn, currentValue, type RankedFacts } from "./fact-index.ts";
import { type CargoFacts, isSameFact } from "./statement.ts";

// Each field of a cargo is a fact of its own, so a corrected weight outlasts a new pick-up place.

/** Most shipments have no cargo, and are passed over without a look at each field. */
function aboutCargo(said: RankedFacts<CargoFacts>[]): RankedFacts<CargoFacts>[] {
  return said.filter(({ facts }) => cargoFields.some((field) => field in facts));
}

export function foldCargo(said: RankedFacts<CargoFacts>[]): FreightCargo | undefined {
  const relevant = aboutCargo(said);
  if (relevant.length === 0) return undefined;
  const values = cargoFields.map((field) => [field, currentValue(relevant, field)]);
  const known = values.filter(([, value]) => value !== undefined);
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

export function cargoStated(cargo: FreightCargo | undefined): CargoFacts | undefined {
  if (!cargo) return undefined;
  return withoutBlanks({ ...cargo, packages: cargo.packages?.length ? cargo.packages : undefined });
}

/** Nulls for the values that count on this source's word, which take back nobody else's. */
export function cargoWithdrawnBy(sourceId: string, said: RankedFacts<CargoFacts>[] = []) {
  const relevant = aboutCargo(said);
  if (relevant.length === 0) return {};
  const own = cargoFields.filter(
    (field) => assertionsOn(relevant, field).at(-1)?.by.source.id === sourceId,
  );
  return Object.fromEntries(own.map((field) => [field, null])) as CargoFacts;
}

/** The given fields that differ from the cargo as it stands. */
export function changedCargo(given: CargoFacts = {}, cargo: FreightCargo = {}): CargoFacts {
  const changed = cargoFields.filter((field) => !isSameFact(given[field], cargo[field] ?? null));
  return Object.fromEntries(changed.map((field) => [field, given[field]]));
}
