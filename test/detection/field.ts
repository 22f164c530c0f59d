/** Who said something, and when. People and carriers have no `file`. */
export interface Telling {
  by: string;
  at: number;
  file?: number;
  /** What is `stale` may raise an alarm, and never call one off. What is `unsure` may do either. */
  doubt?: "stale" | "unsure";
}

export interface Word<Value> extends Telling {
  value: Value;
}

const isSame = (a: unknown, b: unknown) =>
  a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));

/** All that was said of one thing, oldest first, for the oracle. */
export class Field<Value> {
  words: Word<Value>[] = [];
  #undone: Word<Value>[] = [];

  /** `others` are words on the same thing that are kept elsewhere. */
  tell(telling: Telling, value: Value, others: Word<Value>[] = []): void {
    const word = { ...telling, value };
    const doubt = telling.doubt ?? this.#doubtOf(word, others) ?? this.doubtAfterUndo(word, others);
    this.words.push({ ...telling, doubt, value });
  }

  /** A new feed that begins with what has been overruled may be an old export under a new name. */
  #doubtOf({ by, file, value }: Word<Value>, others: Word<Value>[]): Telling["doubt"] {
    const own = this.words.filter((word) => word.by === by);
    if (file === undefined || own.some(({ doubt }) => !doubt)) return undefined;
    const isEcho = this.#wasInAFile(by, value);
    const saidBefore = own.some((it) => isSame(it.value, value));
    if (!isEcho && !saidBefore) return undefined;

    // It is unsure whether the feed was ever believed, and so whether this is its first word.
    const hasHeldToIt = own.every((it) => it.doubt === "stale" && isSame(it.value, value));
    if (hasHeldToIt && isEcho && this.#isOverruled(value, others)) return "stale";
    return own.length > 0 ? "unsure" : undefined;
  }

  /** A file that says again what was undone may be the very word that a person then corrected. */
  doubtAfterUndo({ file, value }: Word<Value>, others: Word<Value>[]): Telling["doubt"] {
    const wasCorrected = this.#undone.some(
      (undone) =>
        isSame(undone.value, value) &&
        [...this.words, ...others].some((it) => it.file === undefined && it.at > undone.at),
    );
    return file !== undefined && wasCorrected ? "unsure" : undefined;
  }

  #wasInAFile(by: string, value: Value): boolean {
    return this.words.some(
      (it) => it.file !== undefined && it.by !== by && isSame(it.value, value),
    );
  }

  #isOverruled(value: Value, others: Word<Value>[]): boolean {
    return this.versions(true).some((version) => {
      const newest = [...version, ...others].sort((a, b) => a.at - b.at).at(-1);
      return newest !== undefined && !isSame(newest.value, value);
    });
  }

  /** The words that count, for each choice of which doubtful ones to believe. */
  versions(withStale: boolean, until = Infinity): Word<Value>[][] {
    const versions: Word<Value>[][] = [[]];
    for (const word of this.words) {
      if (word.at > until || (word.doubt === "stale" && !withStale)) continue;
      for (const version of [...versions]) {
        const own = version.findLast(({ by }) => by === word.by);
        const isRepeat = word.file !== undefined && own && isSame(own.value, word.value);
        if (isRepeat) continue;
        if (word.doubt) versions.push([...version]);
        version.push(word);
      }
    }
    return versions;
  }

  /** What the newest word may be. */
  values(withStale: boolean, until = Infinity): Value[] {
    return this.versions(withStale, until).flatMap((it) => it.slice(-1).map(({ value }) => value));
  }

  /** A file's words go, but for those that a later file of its feed has said again. */
  undo(file: number): void {
    for (const word of this.words.filter((it) => it.file === file)) {
      const later = this.words.filter(
        (it) => it.by === word.by && it.at > word.at && it.file !== file,
      );
      const next = later.find((it) => it.doubt !== "stale" || isSame(it.value, word.value));
      if (next && isSame(next.value, word.value)) word.file = next.file;
    }
    this.#undone.push(...this.words.filter((word) => word.file === file));
    this.words = this.words.filter((word) => word.file !== file);
  }
}
