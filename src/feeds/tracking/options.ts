import { z } from "zod";
import { exceptionKinds, type Identifier, identifierTypes } from "../../domain/case/shipment.ts";
import { milestones } from "../../domain/tracking/event.ts";

const meaning = z.strictObject({
  milestone: z.enum(milestones).optional(),
  exception: z.enum(exceptionKinds).optional(),
  releases: z.array(z.enum(exceptionKinds)).optional(),
  /** The status's time is an estimate of the arrival at the destination. */
  isEta: z.boolean().optional(),
  /** The goods are going, or have gone, back to their sender. */
  isReturn: z.boolean().optional(),
});

/** The meaning of a code. An empty meaning marks the code as known and harmless. */
export type Meaning = z.infer<typeof meaning>;

/** One partner's private codes. Each replaces the format's own meaning of that code. */
const partnerCodesSchema = z.strictObject({
  statuses: z.record(z.string(), meaning).optional(),
  reasons: z.record(z.string(), meaning).optional(),
  /** Reference qualifiers, and the identifier that each stands for. */
  references: z.record(z.string(), z.enum([...identifierTypes, "ignored"])).optional(),
});
export type PartnerCodes = z.infer<typeof partnerCodesSchema>;

/** The `partners` of the configuration file, by EDI sender id or by the name of a JSON format. */
export const partnersSchema = z.record(z.string(), partnerCodesSchema);
export type Partners = z.infer<typeof partnersSchema>;

export interface TrackingOptions {
  partners?: Partners | undefined;
  /**
   * The name of the webhook or folder, whose private codes come before those of the stated sender.
   */
  partner?: string | undefined;
  /** What the sender was asked about, which its events need not repeat. */
  about?: Identifier | undefined;
  /** Replaces the character set that the message declares. A byte-order mark beats both. */
  encoding?: string | undefined;
}
