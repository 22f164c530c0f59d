import { DateTime } from "luxon";
import { sha256Hex } from "../../domain/canonical.ts";
import { wireReferencesIn } from "../../domain/decision/action.ts";
import type { FreightCargo } from "../../domain/freight/cargo.ts";
import { chargeableWeightKg } from "../../domain/freight/chargeable-weight.ts";
import { freightModeOf } from "../../domain/freight/modes.ts";
import type { Letter } from "../../domain/mail/mailbox.ts";
import type { Instant } from "../../domain/time.ts";

// These forwarders are invented. Like real ones, each knows only what our message tells it.

export interface Answer {
  text?: string;
  html?: string;
  isAutomatic?: boolean;
}

interface Enquiry {
  mode: string;
  /** Null where the request gives no weight. */
  chargeableKg: number | null;
  /** A rate is asked for several shipments, and not a price for one. */
  isForRate: boolean;
  /** Digits for the forwarder's own references. */
  number: string;
  today: DateTime;
}

export interface SimulatedForwarder {
  name: string;
  email: string;
  modes: string[];
  answersInSeconds: number;
  quote(enquiry: Enquiry): Answer;
  confirmOrder(number: string): string;
  cancelled: string;
}

const englishDay = (today: DateTime, days: number) => today.plus({ days }).toFormat("d MMMM yyyy");
const germanDay = (today: DateTime, days: number) => today.plus({ days }).toFormat("dd.MM.yyyy");
const dollars = (amount: number) => `USD ${Math.round(amount).toLocaleString("en")}.00`;

const inEnglish = {
  confirmOrder: (number: string) => `Hello,\n\nBooking confirmed. Our reference: BK-${number}`,
  cancelled: "Hello,\n\nCancellation confirmed, at no charge.",
};
const whatWeight = { text: "Hello,\n\nWhat does it weigh? We need that to work out a price." };

const services: Record<string, { perKg: number; days: number }> = {
  air: { perKg: 7.4, days: 4 },
  express: { perKg: 11, days: 3 },
  road: { perKg: 1.9, days: 9 },
  sea: { perKg: 0.6, days: 24 },
};

const allIn: SimulatedForwarder = {
  ...inEnglish,
  name: "Synthetic Express Forwarding",
  email: "quotes@express.example.com",
  modes: Object.keys(services),
  answersInSeconds: 2,
  quote({ mode, chargeableKg, isForRate, number, today }) {
    const service = services[mode];
    if (!chargeableKg || !service) return whatWeight;
    const price = isForRate
      ? `USD ${service.perKg.toFixed(2)} per kg`
      : dollars(150 + chargeableKg * service.perKg);
    const space = isForRate ? `\nWe have space for ${Math.ceil(chargeableKg * 0.6)} kg.` : "";
    const text = `Hello,

Thank you for your enquiry. We can do this for ${price} all-in, door to door, including customs clearance.${space}
Delivery on ${englishDay(today, service.days)}. This quote is valid until ${englishDay(today, 2)}.

Quote no: SX-${number}

Kind regards
Export desk`;
    return { text };
  },
};

const perKg: SimulatedForwarder = {
  name: "Synthetic Luftfracht GmbH",
  email: "angebote@luftfracht.example.com",
  modes: ["air"],
  answersInSeconds: 4,
  quote({ mode, number, today }) {
    if (mode !== "air")
      return { text: "Guten Tag,\n\ndafür können wir leider kein Angebot abgeben." };
    const text = `Guten Tag,

gerne bieten wir an, Haus-Haus inklusive Verzollung:

Angebot Nr. LF-${number}
Luftfracht +45 kg: 6,40 USD/kg
Luftfracht +100 kg: 5,70 USD/kg
Luftfracht +500 kg: 4,60 USD/kg
Minimum: 290,00 USD
Treibstoffzuschlag: 0,95 USD/kg
Sicherheitszuschlag: 0,15 USD/kg
Abfertigung: 180,00 USD

Zustellung am ${germanDay(today, 5)}. Das Angebot ist gültig bis ${germanDay(today, 3)}.

Mit freundlichen Grüßen
Luftfracht Export`;
    return { text };
  },
  confirmOrder: (number) => `Guten Tag,\n\nder Auftrag ist bestätigt. Buchungsnummer: LB-${number}`,
  cancelled: "Guten Tag,\n\nder Auftrag ist kostenfrei storniert.",
};

/** Its price looks the lowest, and leaves out both ends of the journey. */
const airportOnly: SimulatedForwarder = {
  ...inEnglish,
  name: "Synthetic Airport Cargo",
  email: "rates@airport-cargo.example.com",
  modes: ["air"],
  answersInSeconds: 6,
  quote({ mode, chargeableKg, number, today }) {
    if (mode !== "air") return { text: "Sorry, we are unable to quote for this one." };
    if (!chargeableKg) return whatWeight;
    const [freight, fuel] = [Math.round(90 + chargeableKg * 4.3), Math.round(chargeableKg * 0.8)];
    const rows = Object.entries({
      "Quote no": `AC-${number}`,
      Service: "Airport to airport",
      "Air freight": dollars(freight),
      "Fuel surcharge": dollars(fuel),
      Total: dollars(freight + fuel),
      ETA: englishDay(today, 3),
      "Valid until": englishDay(today, 1),
    }).map(([label, value]) => `<tr><td>${label}</td><td>${value}</td></tr>`);
    return {
      html: `<p>Our offer:</p><table>${rows.join("")}</table><p>Customs clearance is not included.</p>`,
    };
  },
};

const away: SimulatedForwarder = {
  ...inEnglish,
  name: "Synthetic Overland",
  email: "dispatch@overland.example.com",
  modes: ["road"],
  answersInSeconds: 1,
  quote: ({ today }) => ({
    text: `We are out of the office until ${englishDay(today, 6)}, and will answer then.`,
    isAutomatic: true,
  }),
};

export const simulatedForwarders = [allIn, perKg, airportOnly, away];

export function answerTo(letter: Letter, forwarder: SimulatedForwarder, now: Instant): Answer {
  const { subject, text } = letter;
  // An order and the question whether it came both name it, and so get the same reference.
  const [ours = subject] = wireReferencesIn(subject);
  const number = String(100_000 + (Number.parseInt(sha256Hex(ours).slice(0, 8), 16) % 900_000));
  if (ours !== subject) {
    const isCancellation = /please cancel|our cancellation/i.test(text);
    return { text: isCancellation ? forwarder.cancelled : forwarder.confirmOrder(number) };
  }

  const mode = freightModeOf(factIn(text, "Mode")) ?? "air";
  const today = DateTime.fromISO(now, { zone: "UTC", locale: "en" });
  const chargeableKg = chargeableWeightKg(cargoIn(text), mode);
  const isForRate = /request for a rate/i.test(subject);
  return forwarder.quote({ mode, chargeableKg, isForRate, number, today });
}

function factIn(text: string, label: string): string {
  return new RegExp(`^${label}: (.*)$`, "m").exec(text)?.[1] ?? "";
}

function cargoIn(text: string): FreightCargo {
  const figure = (label: string) => Number.parseFloat(factIn(text, label)) || undefined;
  const sizes = factIn(text, "Packages").matchAll(/(\d+) of ([\d.]+) x ([\d.]+) x ([\d.]+)/g);
  const packages = [...sizes].map(([, count, length, width, height]) => ({
    count: Number(count),
    lengthCm: Number(length),
    widthCm: Number(width),
    heightCm: Number(height),
  }));
  return { weightKg: figure("Gross weight"), volumeM3: figure("Volume"), packages };
}
