import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

const chunkBytes = 256 * 1024;
const catchUpMs = 20;

export type Fill = (append: (bytes: Buffer) => Promise<void>) => Promise<void>;

/**
 * Passes bytes on through a file, so that a slow reader never slows the writer. The file has no
 * name, and so goes with the process however that ends. Once the reader has left, `append` throws.
 */
export async function spooled(fill: Fill): Promise<Readable> {
  const path = join(tmpdir(), `scx-spool-${randomUUID()}`);
  const file = await open(path, "ax+", 0o600);
  await rm(path);

  let isFull = false;
  const output = Readable.from(
    following(file, () => isFull),
    { objectMode: false },
  );
  output.once("close", () => file.close());
  fill((bytes) => file.appendFile(bytes)).then(
    () => {
      isFull = true;
    },
    (error) => {
      // The stream is destroyed first, so that the reader cannot mistake a part for the whole.
      output.destroy(error);
      isFull = true;
    },
  );
  return output;
}

async function* following(file: FileHandle, isFull: () => boolean): AsyncGenerator<Buffer> {
  const buffer = Buffer.alloc(chunkBytes);
  for (let position = 0; ; ) {
    const wasFull = isFull();
    const { bytesRead } = await file.read({ buffer, position });
    position += bytesRead;
    if (bytesRead > 0) yield Buffer.copyBytesFrom(buffer, 0, bytesRead);
    else if (wasFull) return;
    else await sleep(catchUpMs);
  }
}
