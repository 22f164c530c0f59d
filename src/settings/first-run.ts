import { hasAccess } from "../access/rules.ts";
import { publicUrlOf } from "../desk/notifications/settings.ts";
import { type SetupStepId, setupSteps, type WorkspaceSoFar } from "../domain/first-run.ts";
import { refuseIf } from "../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../domain/roles.ts";
import { openInvitations } from "../store/access/invitations.ts";
import { allUsers } from "../store/access/users.ts";
import { readWorkspace } from "../store/desk/workspace.ts";
import { takeLock } from "../store/locks.ts";
import { allForwarders } from "../store/mail/forwarders.ts";
import {
  sampleShipments,
  setSkippedSetupSteps,
  skippedSetupSteps,
} from "../store/settings/first-run.ts";
import { readHealth } from "../store/settings/health.ts";
import { standingOf } from "./health.ts";
import { entryIdOf, type LiveSettings } from "./live.ts";
import { mail } from "./sections/mail.ts";

export async function viewFirstRun(live: LiveSettings, actor: Actor) {
  refuseIf(permissionRefusal(actor, "administer"));
  const { db } = live.services;
  await live.catchUp(db);
  const { companyName, timeZone, companySignIn } = live.inForce;
  const soFar: WorkspaceSoFar = {
    ...{ companyName, timeZone, ...(await sampleShipments(db)) },
    policy: (await readWorkspace(db)).policy,
    people: (await allUsers(db)).filter((user) => !user.disabled && hasAccess(user)),
    invited: (await openInvitations(db, new Date())).flatMap(({ email, role }) =>
      email ? { email, role } : [],
    ),
    hasCompanySignIn: companySignIn !== undefined,
    mailbox: await mailboxOf(live),
    forwarders: (await allForwarders(db)).filter(({ isRetired }) => !isRetired).length,
    publicUrl: publicUrlOf(live.services),
  };
  return { steps: setupSteps(soFar, await skippedSetupSteps(db)) };
}

async function mailboxOf({ services, entries, inForce }: LiveSettings) {
  const entry = entries.find(({ section, thing }) => section.id === mail.id && thing);
  if (!entry || !inForce.mailbox) return null;
  const [id, version] = [entryIdOf(entry.section, entry.name), entry.saved?.version ?? 0];
  const health = await readHealth(services.db);
  const own = health.filter((row) => row.entry_id === id && row.version === version);
  const isFailing = entry.problem !== undefined || standingOf(own) === "failing";
  return { address: inForce.mailbox.from.address, isFailing };
}

/** A skipped step can still be done at any time. It only stops being asked for. */
export async function skipSetupSteps(live: LiveSettings, actor: Actor, ids: SetupStepId[]) {
  refuseIf(permissionRefusal(actor, "administer"));
  await live.services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "settings");
    await setSkippedSetupSteps(tx, [...new Set([...(await skippedSetupSteps(tx)), ...ids])]);
  });
}
