import type { Channel } from "../../domain/notify/channel.ts";
import { type Finding, findingsOn } from "./finding.ts";

/** The finding names only the host, since the rest of an address can be a credential. */
export async function checkChannel({ profile, probe }: Channel): Promise<Finding> {
  const { name, type, host } = profile;
  const { ok, problem } = findingsOn(`channel:${name}`);
  const setback = await probe();
  if (setback) {
    const fields = type === "email" ? "`host`, `port`, `tls`, `user` and `password`" : "`url`";
    const remedy = `Check its ${fields}, and that this machine may reach it.`;
    return problem(`${host}: ${setback.error}`, remedy);
  }
  if (type === "email") return ok(`${host} is ready to take mail.`);
  return ok(`${host} takes connections. To try the rest, send a test from the console.`);
}
