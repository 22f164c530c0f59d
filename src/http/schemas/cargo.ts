import { z } from "zod";
import { money, text } from "./common.ts";
import { units } from "./shipment-update.ts";

// Each length is the shortest that a carrier allows, so nothing is cut on its way to one.

function line(lengthMax: number) {
  return text(lengthMax).regex(/^[^\p{Cc}\u2028\u2029]*$/u, "must be one line");
}

const country = z.string().regex(/^[A-Z]{2}$/, "must be a two-letter country code, such as US");
const port = z.string().regex(/^[A-Z]{2}[A-Z2-9]{3}$/, "must be a UN/LOCODE, such as NLRTM");
const measure = z.number().positive().max(100_000_000);

const party = z
  .object({
    name: line(35),
    company: line(70).optional(),
    street: line(70),
    unit: line(35).optional().describe("A floor, suite or dock."),
    city: line(35),
    region: line(65).optional(),
    postalCode: line(10).optional(),
    country,
    phone: line(30).optional(),
    email: z.email().max(100).optional(),
  })
  .meta({ id: "Party" });

export const cargo = z
  .object({
    units: units.describe("How many of the shipment's units this describes."),
    from: party.optional(),
    to: party.optional(),
    weight: z.object({ value: measure, unit: z.enum(["kg", "lb"]) }).optional(),
    size: z
      .object({ length: measure, width: measure, height: measure, unit: z.enum(["cm", "in"]) })
      .optional(),
    contents: line(255).optional(),
    customs: z
      .object({
        hsCode: z.string().regex(/^\d{6,12}$/, "must be 6 to 12 digits"),
        originCountry: country,
        value: money,
        exportDeclaration: line(35).optional(),
      })
      .optional(),
    ocean: z
      .object({
        loadingPort: port,
        dischargePort: port,
        containerType: z.string().regex(/^[0-9A-Z]{4}$/, "must be an ISO 6346 code, such as 22G1"),
        containers: z.int().min(1).max(999),
        serviceContract: line(30).optional(),
      })
      .optional(),
  })
  .meta({ id: "Cargo" });
