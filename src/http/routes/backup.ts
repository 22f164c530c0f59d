import { z } from "zod";
import type { Access } from "../../access/open.ts";
import { takeBackup } from "../../desk/backup/take.ts";
import type { Services } from "../../desk/services.ts";
import type { Routes } from "../routes.ts";

const gzip = z.unknown().meta({ type: "string", format: "binary" });

export const backupRoutes =
  (services: Services, access: Access): Routes =>
  (api) => {
    api.post(
      "/backups",
      {
        config: { permission: "administer", answersWithStream: true },
        schema: {
          summary: "Download a backup of the whole workspace, without its signing key",
          tags: ["Workspace"],
          response: {
            200: {
              description:
                "A file for `scx restore`. If it cannot be finished, the transfer breaks.",
              content: { "application/gzip": { schema: gzip } },
            },
          },
        },
      },
      async ({ actor }, reply) => {
        const backup = await takeBackup(services, actor, access.dataDir);
        return reply.type("application/gzip").send(backup);
      },
    );
  };
