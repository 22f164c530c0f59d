import { randomUUID } from "node:crypto";
import { link, mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

// A key or a checkpoint is written whole and synced before it takes its name, so a crash leaves
// the old one or the new one.

export async function replace(path: string, content: string): Promise<void> {
  await rename(await draft(path, content), path);
}

export async function createOnce(path: string, content: string): Promise<void> {
  const written = await draft(path, content);
  await link(written, path)
    .catch(ignoring("EEXIST"))
    .finally(() => rm(written));
}

async function draft(path: string, content: string): Promise<string> {
  const name = `${path}.${randomUUID()}.draft`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(name, content, { mode: 0o600, flush: true }).catch(async (error) => {
    // On a full disk, each try would leave an empty file behind.
    await rm(name, { force: true });
    throw error;
  });
  return name;
}

export async function filesIn(folder: string, extension: string): Promise<string[]> {
  const names = (await readdir(folder).catch(ignoring("ENOENT"))) ?? [];
  return names.filter((name) => name.endsWith(extension)).map((name) => join(folder, name));
}

export function ignoring(code: string) {
  return (error: NodeJS.ErrnoException): null => {
    if (error.code !== code) throw error;
    return null;
  };
}
