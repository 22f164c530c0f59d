import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { z } from "zod";
import { signatureSchemes } from "../domain/tracking/signature.ts";

/** ETAs are shown by source, and these three are taken. */
const ownSources = ["spreadsheet", "api", "operator"];

const name = z
  .string()
  .regex(/^[\w.-]{1,35}$/)
  .refine((text) => !ownSources.includes(text), `must not be ${ownSources.join(", ")}`);

const acceptTests = z.boolean().optional();

const webhook = z
  .strictObject({ type: z.enum(signatureSchemes), secret: z.string().min(1), acceptTests })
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
    ),
  quietSeconds: z.number().min(0).max(3600).default(5),
  acceptTests,
});

/** The `tracking` section of the configuration file. */
export const trackingConfig = z
  .strictObject({
    webhooks: z.record(name, webhook).default({}),
    folders: z.record(name, folder).default({}),
  })
  .refine(
    ({ webhooks, folders }) => Object.keys(folders).every((key) => !Object.hasOwn(webhooks, key)),
    "a webhook and a folder must not share a name",
  );
