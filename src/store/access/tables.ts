import type { Generated } from "kysely";
import type { Role } from "../../domain/roles.ts";

export interface AccessTables {
  users: {
    id: string;
    email: string;
    name: string;
    role: Role;
    disabled: Generated<boolean>;
    created_at: Generated<Date>;
  };
  invitations: {
    id: string;
    secret_hash: string;
    email: string | null;
    role: Role;
    created_by: string;
    expires_at: Date;
    closed_as: "accepted" | "revoked" | null;
  };
  api_tokens: {
    id: string;
    secret_hash: string;
    user_id: string;
    name: string;
    created_by: string;
    created_at: Generated<Date>;
    revoked: Generated<boolean>;
  };
  cookie_secret: { secret: string };
  password_attempts: { key_hash: string; count: number; ends_at: Date };

  // better-auth's tables, as far as our own queries touch them.
  auth_accounts: {
    id: string;
    userId: string;
    accountId: string;
    providerId: "credential";
    password: string;
    updatedAt: Generated<Date>;
  };
  auth_sessions: { userId: string; expiresAt: Date };
}
