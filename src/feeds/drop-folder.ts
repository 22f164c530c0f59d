import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { mkdir, readdir, readFile, rename, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compareText } from "../domain/lists.ts";
import { minuteMs } from "../domain/time.ts";
import { openingOf } from "./format.ts";
import { fileLimits, fileTooLarge } from "./limits.ts";

/** Imports a file, and returns why it is unreadable, or null. It must be safe to repeat. */
export type TakeFile = (name: string, bytes: Buffer) => Promise<string | null>;

/** How gateways name a file that they are still writing. */
const temporaryName = /^[.~]|\.(tmp|temp|part|partial|filepart|crdownload|writing)$/i;
/** A transfer that has stalled for this long is not coming back. */
const stalledAfterMs = 10 * minuteMs;
/** A file that has been in `reading/` for this long may belong to a server that has died. */
const abandonedAfterMs = minuteMs;

/**
 * A folder that a gateway drops files into, and that any number of servers may watch. A file is
 * claimed by moving it to `reading/`, and leaves for `done/` or `unreadable/` only once it is stored.
 */
export class DropFolder {
  readonly #path: string;
  readonly #quietMs: number;
  readonly #take: TakeFile;
  /** Quiet time is measured here, because a gateway may copy the sender's date onto the file. */
  #lastSeen = new Map<string, { version: string; sinceMs: number }>();

  constructor(path: string, quietMs: number, take: TakeFile) {
    this.#path = path;
    this.#quietMs = quietMs;
    this.#take = take;
  }

  /** Looks once. A file that fails stays in place for a later look, and holds up no other file. */
  async collect(nowMs = Date.now()): Promise<void> {
    const arrivals = await this.#quietFiles(nowMs);
    const reading = await this.#subfolder("reading");
    const abandoned = (await filesIn(reading)).filter(
      ({ stats }) => nowMs - stats.mtimeMs >= abandonedAfterMs,
    );

    const errors: unknown[] = [];
    const attempt = (work: Promise<void>) => unlessGone(work).catch((error) => errors.push(error));
    for (const { name } of abandoned) await attempt(this.#read(name, nowMs));
    for (const arrival of arrivals) await attempt(this.#claim(arrival, nowMs));
    if (errors.length > 0) throw errors[0];
  }

  async #quietFiles(nowMs: number): Promise<Arrival[]> {
    const files = (await filesIn(this.#path)).filter(({ name }) => !temporaryName.test(name));
    const before = this.#lastSeen;
    this.#lastSeen = new Map();
    return files.flatMap(({ name, stats }) => {
      const version = `${stats.size} ${stats.mtimeMs}`;
      const earlier = before.get(name);
      const sinceMs = earlier?.version === version ? earlier.sinceMs : nowMs;
      this.#lastSeen.set(name, { version, sinceMs });
      const quietMs = nowMs - sinceMs;
      return quietMs >= this.#quietMs ? [{ name, size: stats.size, quietMs }] : [];
    });
  }

  async #claim({ name, size, quietMs }: Arrival, nowMs: number): Promise<void> {
    const from = join(this.#path, name);
    const mayBeArriving = quietMs < stalledAfterMs && size <= fileLimits.bytesMax;
    if (mayBeArriving && looksUnfinished(await readFile(from))) return;

    // Gateways use one name again and again, so each claim has its own.
    const stamp = new Date(nowMs).toISOString().replace(/\W/g, "").slice(0, 15);
    const claimed = `${stamp}-${randomUUID().slice(0, 8)}_${[...name].slice(-50).join("")}`;
    await rename(from, join(this.#path, "reading", claimed));
    await this.#read(claimed, nowMs);
  }

  async #read(claimed: string, nowMs: number): Promise<void> {
    const path = join(this.#path, "reading", claimed);
    // Only the file's owner may touch it. If this fails, another server may read it too, which is
    // safe.
    await utimes(path, new Date(nowMs), new Date(nowMs)).catch(() => {});

    const { size } = await stat(path);
    const name = claimed.slice(claimed.indexOf("_") + 1);
    const cause =
      size > fileLimits.bytesMax
        ? fileTooLarge().message
        : await this.#take(name, await readFile(path));
    // A writer that still has it open has added more, so a later round reads it again.
    if ((await stat(path)).size !== size) return;

    const folder = await this.#subfolder(cause === null ? "done" : "unreadable");
    if (cause !== null) await writeFile(join(folder, `${claimed}.why.txt`), `${cause}\n`);
    await rename(path, join(folder, claimed));
  }

  async #subfolder(name: string): Promise<string> {
    const path = join(this.#path, name);
    await mkdir(path, { recursive: true });
    return path;
  }
}

interface Arrival {
  name: string;
  size: number;
  quietMs: number;
}

/** Links are left alone: whoever can write to the folder must not get to read our other files. */
async function filesIn(folder: string): Promise<{ name: string; stats: Stats }[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files = [];
  for (const { name } of entries.filter((entry) => entry.isFile())) {
    const stats = await unlessGone(stat(join(folder, name)));
    if (stats) files.push({ name, stats });
  }
  return files.sort((a, b) => compareText(a.name, b.name));
}

/** A file that has gone was claimed by another server, which is no error. */
async function unlessGone<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    return undefined;
  }
}

/** A message that opens with the first pattern is whole once it closes with the second. */
const envelopes: [RegExp, RegExp][] = [
  [/^ISA/, /IEA\W\d+\W *\w+ *\W*$/],
  [/^UN[AB]/, /UNZ\W\d+\W[^']*'?\W*$/],
  [/^[{[]/, /[}\]]\s*$/],
];

/** A transfer can pause in the middle, and half a message may read as a different one. */
function looksUnfinished(bytes: Buffer): boolean {
  const opening = openingOf(bytes);
  const closing = bytes
    .toString("latin1", Math.max(0, bytes.length - 400))
    .replace(/[\r\n\0]/g, "");
  const isOpen = ([opens, closes]: [RegExp, RegExp]) =>
    opens.test(opening) && !closes.test(closing);
  return bytes.length === 0 || envelopes.some(isOpen);
}
