/** Words of a message, and the figure that was read from them. */
export interface Source {
  figure: string;
  text: string;
}

export interface Passage {
  start: number;
  text: string;
  figures: string[];
}

/** Cuts a text wherever quoted words begin or end. Quotations may overlap, and lines may be rewrapped. */
export function passagesOf(text: string, sources: Source[]): Passage[] {
  const spans = sources.flatMap(({ figure, text: quoted }) => {
    const words = quoted.trim().split(/\s+/).map(escaped);
    const found = new RegExp(words.join("\\s+")).exec(text);
    return found?.[0] ? { figure, start: found.index, end: found.index + found[0].length } : [];
  });
  const edges = new Set([0, ...spans.flatMap(({ start, end }) => [start, end])]);
  const starts = [...edges].filter((edge) => edge < text.length).sort((a, b) => a - b);

  return starts.map((start, place) => ({
    start,
    text: text.slice(start, starts[place + 1]),
    figures: spans
      .filter((span) => span.start <= start && start < span.end)
      .sort((a, b) => a.end - a.start - (b.end - b.start))
      .map(({ figure }) => figure),
  }));
}

function escaped(word: string): string {
  return word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
