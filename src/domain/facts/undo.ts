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
    const { id, source, trueAt, revision, fileSeries } = statement;
    let open: Facts | null = statement;
    return later.flatMap(({ importId: heir, said }): NewStatement[] => {
      if (!open) return [];
      // Whichever file lists a shipment next has brought it back just the same.
      const repeated = factsWhere(
        open,
        (field, value, part) =>
          field === "returned" || isSameFact(wordIn(said, field, part), value),
      );
      // An old file, or one that differed and was not believed, has replaced nothing.
      const own = statementsBy(heir, log).filter(({ isReplay }) => !isReplay);
      open = factsWhere(open, (field, _, part) =>
        [repeated ?? {}, ...own].every((facts) => factIn(facts, field, part) === undefined),
      );
      if (!repeated) return [];
      const passed = { id: `${id}/${heir}`, source, trueAt, revision, fileSeries, importId: heir };
      return [{ ...passed, ...repeated }];
    });
  });
  return { stated, retracted: undone.map(({ id }) => id) };
}

/** A file says that a line is dropped by not listing it. */
function wordIn(said: Facts, field: string, part: FactPart): unknown {
  const word = factIn(said, field, part);
  if (field === "listing") return word ?? "dropped";
  if (field === "eta" && word === undefined && said.shipment?.originalEta) {
    return { time: said.shipment.originalEta };
  }
  return word;
}
