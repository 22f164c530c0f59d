import {
  type FactLog,
  type FactPart,
  type Facts,
  factIn,
  factsWhere,
  isSameFact,
  type NewStatement,
  type Statement,
} from "./statement.ts";

/** All that a later import of the same feed said of a shipment, repeats included. */
export interface LaterImport {
  importId: string;
  said: Facts;
}

export function statementsBy(importId: string, log: FactLog): Statement[] {
  return log.statements.filter((statement) => statement.importId === importId);
}

/**
 * Takes an import's statements away. A later import that said the same made no fact of it, being a
 * repeat, so such a fact stays and passes to that import. `later` is oldest first.
 */
export function withoutImport(importId: string, log: FactLog, later: LaterImport[]) {
  const undone = statementsBy(importId, log);
  const stated = undone.flatMap((statement) => {
    let open: Facts | null = statement;
    const inherited = later.flatMap(({ importId: heir, said }) => {
      if (!open) return [];
      // Whichever file lists a shipment next has brought it back just the same.
      const repeated = factsWhere(
        open,
        (field, value, part) =>
          field === "returned" || isSameFact(valueIn(said, field, part), value),
      );
      // An old file, or one that differed and was not believed, has replaced nothing.
      const own = statementsBy(heir, log).filter(({ isReplay }) => !isReplay);
      open = factsWhere(open, (field, _, part) =>
        [repeated ?? {}, ...own].every((facts) => factIn(facts, field, part) === undefined),
      );
      return repeated ? [{ importId: heir, facts: repeated }] : [];
    });

    const { id, source, trueAt, revision, fileSeries } = statement;
    return [...inherited, ...originalInPlaceOf(open, later, log, statement)].map(
      ({ importId: heir, facts }, place): NewStatement => ({
        ...{ id: `${id}/${place + 1}`, source, trueAt, revision, fileSeries, importId: heir },
        ...facts,
      }),
    );
  });
  return { stated, retracted: undone.map(({ id }) => id) };
}

/** A file says that a line is dropped by not listing it. */
function valueIn(said: Facts, field: string, part: FactPart): unknown {
  const value = factIn(said, field, part);
  return field === "listing" ? (value ?? "dropped") : value;
}

/** A later file's original ETA was ignored beside the revised one, and counts once that is undone. */
function originalInPlaceOf(
  left: Facts | null,
  later: LaterImport[],
  log: FactLog,
  undone: Statement,
) {
  const isReplaced = log.statements.some(
    (it) => it !== undone && it.source.id === undone.source.id && it.shipment?.eta !== undefined,
  );
  const heir = later.find(({ said }) => said.shipment?.originalEta && said.shipment.eta);
  if (left?.shipment?.eta === undefined || isReplaced || !heir) return [];
  return [{ importId: heir.importId, facts: { shipment: { eta: heir.said.shipment?.eta } } }];
}
