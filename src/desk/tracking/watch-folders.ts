import { Refused } from "../../domain/refusal.ts";
import { systemActorId } from "../../domain/roles.ts";
import { secondMs } from "../../domain/time.ts";
import { DropFolder } from "../../feeds/drop-folder.ts";
import type { CaseServices, Services } from "../services.ts";
import { receiveMessage } from "./receive-message.ts";

/** The configured folders. Each takes in what has arrived whenever it is told to `collect`. */
export function watchedFolders(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
): DropFolder[] {
  return Object.entries(services.tracking?.folders ?? {}).map(
    ([sender, { path, quietSeconds }]) => {
      async function take(fileName: string, bytes: Buffer): Promise<string | null> {
        try {
          await receiveMessage(services, bytes, {
            channel: "folder",
            sender,
            fileName,
            actorId: systemActorId,
          });
          return null;
        } catch (error) {
          if (!(error instanceof Refused)) throw error;
          return error.message;
        }
      }
      return new DropFolder(path, quietSeconds * secondMs, take);
    },
  );
}
