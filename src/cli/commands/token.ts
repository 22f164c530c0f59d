import type { Command } from "commander";
import { systemActorId } from "../../domain/roles.ts";
import { withAccessStore } from "../access-store.ts";
import { readSettings } from "../settings.ts";

export function tokenCommand(program: Command): void {
  program
    .command("token")
    .description("create API tokens")
    .command("create")
    .description("print a new bearer token that acts as the user")
    .argument("<email>")
    .option("--name <name>", "what the token is for", "Command line")
    .action(create);
}

async function create(email: string, { name }: { name: string }): Promise<void> {
  const { createToken } = await import("../../access/tokens.ts");
  const { getUserByEmail } = await import("../../access/users.ts");
  await withAccessStore(readSettings(), async (store) => {
    const user = await getUserByEmail(store, email);
    const token = await createToken(store, systemActorId, { userId: user.id, name });
    console.log(token.secret);
  });
}
