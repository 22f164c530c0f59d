import { documentsOf } from "../bundle/documents.ts";
import { fileNames } from "../bundle/format.ts";
import type { Find } from "./findings.ts";
import type { Bundle } from "./read-bundle.ts";

/** The packet and the receipt follow from the journal, so they are rendered again and compared. */
export function checkDocuments({ files, audit }: Bundle, find: Find): void {
  const expected = documentsOf(audit);
  for (const document of ["packet", "receipt"] as const) {
    const name = fileNames[document];
    const bytes = files.get(name);
    const difference = differenceBetween(
      bytes ? new TextDecoder().decode(bytes) : null,
      expected[document],
    );
    if (difference) find(`${document}_differs`, `${name} ${difference}.`);
  }
}

function differenceBetween(given: string | null, expected: string | null): string | null {
  if (given === expected) return null;
  if (given === null) return "is missing";
  if (expected === null) return "is here, and the journal gives none";

  const [said, due] = [given.split("\n"), expected.split("\n")];
  const differing = said.findIndex((line, place) => line !== due[place]);
  if (differing === -1) return `is cut off at line ${said.length}`;
  const quote = (line = "") => `"${line.trim().slice(0, 200)}"`;
  const [says, should] = [quote(said[differing]), quote(due[differing])];
  return `says ${says} on line ${differing + 1}, where the journal gives ${should}`;
}
