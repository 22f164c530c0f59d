import { constants, existsSync } from "node:fs";
import { access, readdir, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { counted } from "../../domain/text.ts";
import { filesIn } from "../../evidence/log/files.ts";
import { readSigningKey, signingKeyPath } from "../../evidence/log/key-file.ts";
import { folderNotary } from "../../evidence/log/notary.ts";
import { fingerprintOf, publicKeyOf } from "../../evidence/log/signing.ts";
import type { Settings } from "../settings.ts";
import { isOpenToAll } from "./configuration.ts";
import { type Finding, findingsOn, messageOfExpected } from "./finding.ts";

const megabyte = 1024 * 1024;
const freeMegabytesMin = 500;

async function isWritableFolder(path: string): Promise<boolean> {
  try {
    await access(path, constants.W_OK | constants.X_OK);
    await readdir(path);
    return true;
  } catch {
    return false;
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

export async function checkDataFolder({ dataDir }: Settings): Promise<Finding> {
  const { ok, warning, problem } = findingsOn("data-folder");
  const existing = nearestExisting(dataDir);
  if (!(await isWritableFolder(existing))) {
    return problem(
      `${existing} is not a folder that this user can write to.`,
      "Give it to the user that runs the server, or set SCX_DATA_DIR to another.",
    );
  }

  const { bavail, bsize } = await statfs(existing);
  const freeMegabytes = Math.floor((bavail * bsize) / megabyte);
  const free = `${freeMegabytes.toLocaleString("en")} MB free`;
  if (freeMegabytes < freeMegabytesMin) {
    return warning(`${dataDir} has only ${free}.`, "Make room: a full disk stops all work.");
  }
  return ok(`${dataDir} can be ${existing === dataDir ? "written to" : "made"}, with ${free}.`);
}

export async function checkSigningKey(settings: Settings): Promise<Finding> {
  const { ok, warning, problem } = findingsOn("signing-key");
  const path = signingKeyPath(settings);
  try {
    const checkpoint = await folderNotary(settings).lastCheckpoint();
    if (!settings.signingKeyFile && !existsSync(path)) {
      if (!checkpoint) return ok("There is none yet. `scx serve` makes one when it first starts.");
      return problem(
        `The key that signed the last checkpoint is gone from ${path}.`,
        "Put it back: no server starts without it. If it is lost for good, run `scx key replace`.",
      );
    }

    const fingerprint = fingerprintOf(publicKeyOf(await readSigningKey(path)));
    if (await isOpenToAll(path)) {
      return warning(`Any user of this machine can read ${path}.`, "Run `chmod 600` on it.");
    }
    return ok(`Its fingerprint is ${fingerprint}.`);
  } catch (error) {
    const remedy = "Put back a sound copy of that file, or check SCX_KEY_FILE and who may read it.";
    return problem(messageOfExpected(error), remedy);
  }
}

export async function checkDropFolder(name: string, path: string): Promise<Finding> {
  const { ok, warning, problem } = findingsOn(`folder:${name}`);
  const unreadable = join(path, "unreadable");
  for (const folder of [path, join(path, "reading"), join(path, "done"), unreadable]) {
    if (existsSync(folder) && !(await isWritableFolder(folder))) {
      return problem(
        `${folder} is not a folder that this user can write to, so files cannot be moved.`,
        "Let the user that runs the server read it and write to it.",
      );
    }
  }

  const setAside = await filesIn(unreadable, ".why.txt");
  if (setAside.length === 0) return ok(`${path} can be read and written to.`);
  return warning(
    `${counted(setAside.length, "file")} could not be read.`,
    `See the .why.txt beside each in ${unreadable}, and remove those that are dealt with.`,
  );
}
