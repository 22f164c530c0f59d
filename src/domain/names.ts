/** The same for a customer's or a carrier's name whatever its spacing or letter case. */
export function nameKey(name: string): string {
  return name.normalize("NFKC").replace(/\s+/g, "").toUpperCase().toLowerCase();
}

/** "DHL" and "DHL Express GmbH" are one carrier: papers often give a longer or a shorter name. */
export function isSameCarrier(one: string, other: string): boolean {
  const [ones, others] = [wordsIn(one), wordsIn(other)];
  const opens = (words: string[], name: string) =>
    words.some((_, last) => words.slice(0, last + 1).join("") === name);
  return (
    nameKey(one) === nameKey(other) || opens(ones, others.join("")) || opens(others, ones.join(""))
  );
}

function wordsIn(name: string): string[] {
  return (name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).map(nameKey);
}
