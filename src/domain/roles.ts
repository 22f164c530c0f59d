import { forbidden, type Refusal } from "./refusal.ts";

export const roles = ["viewer", "operator", "manager", "admin", "integration"] as const;
export type Role = (typeof roles)[number];

/** Whoever is acting: a signed-in person, or a program that holds an integration token. */
export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** Who else could be behind this account, until somebody confirms that they are not. */
  accessIssuers?: AccessIssuer[];
}

/** A person who could see the link that opened somebody else's account, or chose their provider. */
export interface AccessIssuer {
  id: string;
  /**
   * `first_team` is an invitation on the day that the team was set up. `first_sign_in` is of that
   * day too, where the issuer needed no link and only chose the provider.
   */
  how: "first_team" | "first_sign_in" | "invitation" | "reset";
}

/** The actor id of what the product does by itself. */
export const systemActorId = "system";

const holders = {
  read: ["viewer", "operator", "manager", "admin", "integration"],
  /** Bring in shipments, news and quotes, and propose an option. */
  contribute: ["operator", "manager", "admin", "integration"],
  /** Approve, deny, accept a delay, work a manual booking. Only people decide. */
  decide: ["operator", "manager", "admin"],
  /** Approve above the operator limit, attest, settle a mismatch, approve a cancellation. */
  manage: ["manager", "admin"],
  /** Change the policy, the users, and whether anything is sent. */
  administer: ["admin"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof holders;
export const permissions = Object.keys(holders) as Permission[];

export function may(role: Role, permission: Permission): boolean {
  const allowed: readonly Role[] = holders[permission];
  return allowed.includes(role);
}

export function isPerson(actor: Actor): boolean {
  return actor.role !== "integration";
}

export function permissionRefusal(actor: Actor, permission: Permission): Refusal | null {
  if (may(actor.role, permission)) return null;
  const needed = new Intl.ListFormat("en", { type: "disjunction" }).format(holders[permission]);
  return forbidden("role_not_allowed", `This needs the role ${needed}. Yours is ${actor.role}.`);
}

/** Just the fields that the record keeps, whatever else the caller knows of the person. */
export function actorOnRecord({ id, name, role, accessIssuers }: Actor): Actor {
  return accessIssuers?.length ? { id, name, role, accessIssuers } : { id, name, role };
}

/** The roles that work on cases, and so may own one. */
export const decidingRoles = roles.filter((role) => may(role, "decide"));
