import { z } from "zod";
import { readShipmentContext } from "../../desk/context.ts";
import { askForwarders, termsToAsk } from "../../desk/mail/ask.ts";
import { sendNow, settleOutgoing } from "../../desk/mail/deliver.ts";
import { sendLetter, viewCustomerUpdates, viewLetterDraft } from "../../desk/mail/letters.ts";
import {
  messageToSendByHand,
  viewCaseMail,
  viewOutgoing,
  viewWaitingMail,
} from "../../desk/mail/views.ts";
import type { Services } from "../../desk/services.ts";
import { download, sendDownload } from "../downloads.ts";
import { noContent, type Routes } from "../routes.ts";
import { byId } from "../schemas/common.ts";
import * as schemas from "../schemas/mail.ts";
import { customerUpdates } from "../schemas/notifications.ts";

const tags = ["Mail"];

export const mailRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/cases/:id/mail",
      {
        config: { permission: "read" },
        schema: {
          summary: "Read a case's requests for quotes, its messages and its replies",
          tags,
          params: byId,
          response: { 200: schemas.caseMail },
        },
      },
      ({ actor, params }) => viewCaseMail(services, actor, params.id),
    );

    api.get(
      "/cases/:id/quote-requests/preview",
      {
        config: { permission: "read" },
        schema: {
          summary: "Work out the cargo and the date that a request for so many units would give",
          tags,
          params: byId,
          querystring: z.object({ units: z.coerce.number().int().min(1).optional() }),
          response: { 200: schemas.termsToAsk },
        },
      },
      async ({ params: { id }, query }) =>
        termsToAsk(await readShipmentContext(services, { kind: "case", id }), id, query),
    );

    api.post(
      "/cases/:id/quote-requests",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Ask forwarders for a quote, each in a message of their own",
          tags,
          params: byId,
          body: schemas.askRequest,
          response: { 201: schemas.requestsMade },
        },
      },
      async ({ actor, params, body }, reply) => {
        const rfqs = await askForwarders(services, actor, params.id, body);
        const items = rfqs.map(({ id, forwarder }) => ({ id, forwarderId: forwarder.id }));
        return reply.code(201).send({ items });
      },
    );

    api.get(
      "/cases/:id/customer-updates",
      {
        config: { permission: "read" },
        schema: {
          summary: "Draft an update for each customer, from confirmed facts alone",
          tags,
          params: byId,
          response: { 200: customerUpdates },
        },
      },
      ({ params }) => viewCustomerUpdates(services, params.id),
    );

    api.get(
      "/cases/:id/letters/draft",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Draft a message to a broker, supplier, carrier or customer",
          tags,
          params: byId,
          querystring: schemas.draftQuery,
          response: { 200: schemas.letterDraft },
        },
      },
      ({ actor, params, query }) => viewLetterDraft(services, actor, params.id, query),
    );

    api.post(
      "/cases/:id/letters",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Send a message from a case, and keep it in the evidence",
          tags,
          params: byId,
          body: schemas.newLetter,
          response: { 201: schemas.sentMail },
        },
      },
      async ({ actor, params, body }, reply) => {
        const mail = await sendLetter(services, actor, params.id, body);
        return reply.code(201).send(await viewOutgoing(services, actor, mail));
      },
    );

    api.get(
      "/mail",
      {
        config: { permission: "decide" },
        schema: {
          summary: "List the mail that waits for a person",
          tags,
          response: { 200: schemas.waitingMail },
        },
      },
      ({ actor }) => viewWaitingMail(services, actor),
    );

    api.get(
      "/mail/:id/letter",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Read a message that is to be sent by hand, with its link",
          tags,
          params: byId,
          response: { 200: schemas.letter },
        },
      },
      ({ actor, params }) => messageToSendByHand(services, actor, params.id),
    );

    api.get(
      "/mail/:id/eml",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Download a message that is to be sent by hand",
          tags,
          params: byId,
          ...download,
        },
      },
      async ({ actor, params }, reply) => {
        const { purpose, eml } = await messageToSendByHand(services, actor, params.id);
        return sendDownload(reply, `${purpose}.eml`, Buffer.from(await eml()));
      },
    );

    api.post(
      "/mail/:id/sending",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Send a request that was written before mail was set up, or that was refused",
          tags,
          params: byId,
          response: { 204: noContent },
        },
      },
      async ({ actor, params }, reply) => {
        await sendNow(services, actor, params.id);
        return reply.code(204).send(null);
      },
    );

    api.post(
      "/mail/:id/settlement",
      {
        config: { permission: "decide" },
        schema: {
          summary: "Say that an undelivered message was sent by hand, or give up on it",
          tags,
          params: byId,
          body: z.object({ outcome: z.enum(["sent_by_hand", "given_up"]) }),
          response: { 204: noContent },
        },
      },
      async ({ actor, params, body }, reply) => {
        await settleOutgoing(services, actor, params.id, body.outcome);
        return reply.code(204).send(null);
      },
    );
  };
