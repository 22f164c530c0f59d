import { randomUUID } from "node:crypto";
import { streams } from "../../domain/journal.ts";
import { withoutBlanks } from "../../domain/lists.ts";
import type { Forwarder } from "../../domain/mail/forwarder.ts";
import { conflict, found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { allForwarders, saveForwarder } from "../../store/mail/forwarders.ts";
import type { Services } from "../services.ts";

type DirectoryServices = Pick<Services, "db" | "clock">;
type Details = Partial<Omit<Forwarder, "id">>;

export function addForwarder(
  services: DirectoryServices,
  actor: Actor,
  { name, email, modes = [], lanes = [] }: Details & Pick<Forwarder, "name" | "email">,
) {
  const forwarder = { id: randomUUID(), name, email, modes, lanes, isRetired: false };
  return changeDirectory(services, actor, "forwarder.added", () => forwarder);
}

/** Requests that have gone out keep the address that they went to. */
export function changeForwarder(
  services: DirectoryServices,
  actor: Actor,
  id: string,
  details: Details,
) {
  return changeDirectory(services, actor, "forwarder.changed", (all) => {
    const stored = all.find((each) => each.id === id);
    return { ...found(stored, "forwarder", id), ...withoutBlanks(details) };
  });
}

/** Orders go to these addresses, so every change is journaled. */
async function changeDirectory(
  { db, clock }: DirectoryServices,
  actor: Actor,
  type: string,
  change: (all: Forwarder[]) => Forwarder,
): Promise<Forwarder> {
  refuseIf(permissionRefusal(actor, "contribute"));
  return db.transaction().execute(async (tx) => {
    await takeLock(tx, "forwarders");
    const all = await allForwarders(tx);
    const forwarder = change(all);

    const holder = all.find(({ id, email }) => email === forwarder.email && id !== forwarder.id);
    if (holder) {
      const message = `${holder.name} is already in the directory with this address.`;
      refuseIf(conflict("forwarder_exists", message, "email"));
    }
    await saveForwarder(tx, forwarder);
    const entry = { at: await clock.now(tx), actorId: actor.id, type, data: { forwarder } };
    await appendToJournal(tx, [{ stream: streams.forwarders, ...entry }]);
    return forwarder;
  });
}
