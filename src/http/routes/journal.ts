import { z } from "zod";
import { reconcileGap } from "../../desk/evidence/gap.ts";
import { sealJournal } from "../../desk/evidence/seal.ts";
import { sealAndVerify } from "../../desk/evidence/verify-journal.ts";
import { gapView, listEntries, viewEntry, viewJournal } from "../../desk/evidence/view-journal.ts";
import type { Services } from "../../desk/services.ts";
import { conflict, Refused } from "../../domain/refusal.ts";
import type { Routes } from "../routes.ts";
import { pageOf, prose } from "../schemas/common.ts";
import {
  checkpoint,
  entrySearch,
  entrySummary,
  gap,
  journal,
  journalReport,
  wholeEntry,
} from "./journal-schemas.ts";

const tags = ["Evidence"];
const config = { permission: "read" } as const;
const ordinal = z.coerce.number().int().min(1);

export const journalRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/journal",
      {
        config,
        schema: { summary: "Read the log's size, keys and gaps", tags, response: { 200: journal } },
      },
      ({ actor }) => viewJournal(services, actor),
    );

    api.get(
      "/journal/entries",
      {
        config,
        schema: {
          summary: "Search the journal, newest first",
          tags,
          querystring: entrySearch,
          response: { 200: pageOf(entrySummary) },
        },
      },
      ({ actor, query }) => listEntries(services, actor, query),
    );

    api.get(
      "/journal/entries/:position",
      {
        config,
        schema: {
          summary: "Read a journal entry whole",
          tags,
          params: z.object({ position: ordinal }),
          response: { 200: wholeEntry },
        },
      },
      ({ actor, params }) => viewEntry(services, actor, params.position),
    );

    api.get(
      "/journal/checkpoint",
      {
        config,
        schema: { summary: "Get a checkpoint to keep", tags, response: { 200: checkpoint } },
      },
      async () => (await sealJournal(services)).checkpoint,
    );

    let isVerifying = false;
    api.post(
      "/journal/verification",
      {
        config,
        schema: {
          summary: "Check the whole journal, and the records against it",
          tags,
          body: z.object({ checkpoint: checkpoint.optional() }),
          response: { 200: journalReport },
        },
      },
      async ({ body }, reply) => {
        if (isVerifying) {
          const message = "The journal is being verified already. Ask again when that is done.";
          throw new Refused(conflict("verification_running", message));
        }
        const callerLeft = new AbortController();
        const reason = new Refused(conflict("verification_stopped", "The caller did not wait."));
        reply.raw.on("close", () => callerLeft.abort(reason));

        isVerifying = true;
        try {
          return await sealAndVerify(services, {
            earlier: body.checkpoint,
            signal: callerLeft.signal,
          });
        } finally {
          isVerifying = false;
        }
      },
    );

    api.post(
      "/journal/gaps/:id/reconciliation",
      {
        config: { permission: "manage" },
        schema: {
          summary: "Record that the carriers' books were compared with ours after a gap",
          tags,
          params: z.object({ id: ordinal }),
          body: z.object({ account: prose.describe("Who was asked, and what they hold.") }),
          response: { 200: gap },
        },
      },
      async ({ actor, params, body }) =>
        gapView(await reconcileGap(services, actor, params.id, body.account)),
    );
  };
