/** A tag, then its elements, so that `segment[3]` is the standard's element 03. */
export type Segment = readonly (string | readonly string[])[];

/** More elements or components than any segment of a status message defines. */
export const partsMax = 100;

/** Trimmed of padding. What a segment leaves out is empty. */
export function valueAt(segment: Segment | undefined, element: number, component = 0): string {
  const value = segment?.[element] ?? "";
  if (typeof value === "string") return component === 0 ? value.trim() : "";
  return value[component]?.trim() ?? "";
}

export function tagOf(segment: Segment | undefined): string {
  return valueAt(segment, 0);
}

export function tagged(segments: Segment[], ...tags: string[]): Segment[] {
  return segments.filter((segment) => tags.includes(tagOf(segment)));
}

export function firstTagged(segments: Segment[], tag: string): Segment | undefined {
  return segments.find((segment) => tagOf(segment) === tag);
}

/** Cuts before each of these tags. `head` is what comes before the first. */
export function loopsOf(segments: Segment[], ...tags: string[]) {
  const head: Segment[] = [];
  const loops: Segment[][] = [];
  for (const segment of segments) {
    if (tags.includes(tagOf(segment))) loops.push([]);
    (loops.at(-1) ?? head).push(segment);
  }
  return { head, loops };
}
