import type { Inbox } from "../../domain/mail/mailbox.ts";
import type { Channel } from "../../domain/notify/channel.ts";
import { folderNotary } from "../../evidence/log/notary.ts";
import { readSettings, type Settings } from "../settings.ts";
import { checkAgent } from "./agent.ts";
import { checkClock } from "./clock.ts";
import { checkAddress, checkConfiguration } from "./configuration.ts";
import { checkConnector } from "./connectors.ts";
import { checkDataFolder, checkDropFolder, checkSigningKey } from "./files.ts";
import { type Finding, findingsOn, messageOfExpected } from "./finding.ts";
import { checkServer } from "./server.ts";
import { checkStore } from "./store.ts";
import { checkJobs, checkWork } from "./work.ts";

/** Runs every check that it can. A failed check skips only those that depend on it. */
export async function examine(env = process.env): Promise<Finding[]> {
  let settings: Settings;
  try {
    settings = readSettings(env);
  } catch (error) {
    const remedy = "Mend that variable, and run this again: every other check depends on it.";
    return [findingsOn("settings").problem(messageOfExpected(error), remedy)];
  }

  const { config, finding: configuration } = await checkConfiguration(settings);
  const store = await checkStore(settings, folderNotary(settings));
  const server = await checkServer(settings, env);
  const reading = store.reading ?? server.reading;
  const folders = Object.entries(config?.tracking?.folders ?? {});

  const outside = await Promise.all([
    ...(config?.connectors ?? []).map((each) => checkConnector(each, reading?.aheadMs ?? 0)),
    ...(config?.notifications?.channels ?? []).map(checkChannel),
    ...(config?.mailbox?.inbox ? [checkInbox(config.mailbox.inbox)] : []),
    ...folders.map(([name, { path }]) => checkDropFolder(name, path)),
    checkAgent(settings, env),
  ]);
  return [
    checkAddress(settings),
    configuration,
    await checkDataFolder(settings),
    await checkSigningKey(settings),
    ...store.findings,
    server.finding,
    ...(reading ? [checkClock(reading)] : []),
    ...checkWork(reading?.vitals),
    ...(server.reading ? [checkJobs(server.reading.vitals)] : []),
    ...outside,
  ];
}

/** The finding names only the host, since the rest of an address can be a credential. */
async function checkChannel({ profile, probe }: Channel): Promise<Finding> {
  const { name, type, host } = profile;
  const { ok, problem } = findingsOn(`channel:${name}`);
  const setback = await probe();
  if (setback) {
    const fields = type === "email" ? "`host`, `port`, `tls`, and `password` or `oauth`" : "`url`";
    const remedy = `Check its ${fields}, and that this machine may reach it.`;
    return problem(`${host}: ${setback.error}`, remedy);
  }
  if (type === "email") return ok(`${host} is ready to take mail.`);
  return ok(`${host} takes connections. To try the rest, send a test from the console.`);
}

async function checkInbox({ name, probe }: Inbox): Promise<Finding> {
  const { ok, problem } = findingsOn("inbox");
  const setback = await probe();
  if (!setback) return ok(`Forwarders' replies can be fetched from ${name}.`);
  return problem(
    `Forwarders' replies cannot be fetched from ${name}. ${setback.error}`,
    "Check the channel's `imap`, and that IMAP is switched on for this mailbox.",
  );
}
