import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { z } from "zod";
import { signatureSchemes } from "../domain/tracking/signature.ts";
import { isEncoding } from "../feeds/text.ts";

/** ETAs are shown by source, and these three are taken. */
const ownSources = ["spreadsheet", "api", "operator"];

const name = z
  .string()
  .regex(/^[\w.-]{1,35}$/)
  .refine((text) => !ownSources.includes(text), `must not be ${ownSources.join(", ")}`);

const acceptTests = z
  .boolean()
  .optional()
  .describe("Take in what the sender marks as test traffic. By default it waits in the Inbox.");

const encoding = z
  .string()
  .refine(isEncoding, "must be the name of an encoding, such as windows-1252")
  .optional()
  .describe("The encoding of what this sender sends, where that is not UTF-8 or as its UNB says.");

const webhook = z
  .strictObject({
    type: z
      .enum(signatureSchemes)
      .describe(
        "Whose HMAC-SHA256 signature the body carries: easypost in X-Hmac-Signature, aftership in " +
          "Aftership-Hmac-Sha256, shippo in Shippo-Auth-Signature (or the secret as ?token=), " +
          "terminal49 in X-T49-Webhook-Signature, and dcsa in Notification-Signature. Your own " +
          "gateway uses hmac, and sends any format with `X-Signature-256: sha256=<hex>`.",
      ),
    secret: z
      .string()
      .min(1)
      .describe("The secret that the sender signs with. For dcsa, in Base64."),
    acceptTests,
    encoding,
  })
  .refine(({ type, secret }) => type !== "dcsa" || z.base64().safeParse(secret).success, {
    path: ["secret"],
    message: "must be Base64, as it was given to the carrier",
  });

const folder = z.strictObject({
  path: z
    .string()
    .refine(
      (path) => isAbsolute(path) && statSync(path, { throwIfNoEntry: false })?.isDirectory(),
      "must be the absolute path of a folder that exists",
    )
    .describe(
      "An absolute path. Links, and names such as *.tmp and *.part, are left alone. A file that " +
        "has been read moves to done/, which nothing empties, or to unreadable/ beside a .why.txt. " +
        "Any number of servers may watch one folder.",
    ),
  quietSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(5)
    .describe(
      "How long a file must stay unchanged before it is read. " +
        "EDI with no closing segment is given ten minutes to finish.",
    ),
  acceptTests,
  encoding,
});

/** The `tracking` section of the configuration file. */
export const trackingConfig = z
  .strictObject({
    webhooks: z
      .record(name, webhook)
      .default({})
      .describe("Senders, by name. Each posts to /api/v1/webhooks/NAME."),
    folders: z
      .record(name, folder)
      .default({})
      .describe("Watched folders, by name, such as those of SFTP and AS2 gateways."),
  })
  .refine(
    ({ webhooks, folders }) => Object.keys(folders).every((key) => !Object.hasOwn(webhooks, key)),
    "a webhook and a folder must not share a name",
  );
