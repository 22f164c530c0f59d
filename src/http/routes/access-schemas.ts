import { z } from "zod";
import { permissions, roles } from "../../domain/roles.ts";
import { text } from "../schemas/common.ts";

export const tags = ["Access"];

export const role = z.enum(roles).meta({ id: "Role" });
export const email = text(254);
/** A password or a link's token: taken exactly as sent, and only ever hashed. */
export const secret = z.string().max(1000);

export const user = z
  .object({
    id: z.string(),
    email: z.string(),
    name: z.string(),
    role,
    disabled: z.boolean(),
    hasPassword: z.boolean(),
  })
  .meta({ id: "User" });

export const me = z
  .object({ user, permissions: z.array(z.enum(permissions).meta({ id: "Permission" })) })
  .meta({ id: "Me" });
