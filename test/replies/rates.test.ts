import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { FreightCargo, FreightMode } from "../../src/domain/freight/cargo.ts";
import { chargeableWeightKg } from "../../src/domain/freight/chargeable-weight.ts";
import type { Charge, Offer, Tariff } from "../../src/domain/freight/offer.ts";
import { priceOffer } from "../../src/domain/freight/rates.ts";
import { blankOffer as blank } from "../../src/domain/mail/draft.ts";
import { exchange } from "./support.ts";

const usd = (minor: number) => ({ minor, currency: "USD" });
const perKg = (rate: string, rest: Partial<Tariff> = {}): Tariff => ({
  currency: "USD",
  per: "kg",
  breaks: [{ from: 0, rate }],
  ...rest,
});
const charge = (per: Charge["per"], rate: string, rest: Partial<Charge> = {}): Charge => ({
  name: "Fuel",
  currency: "USD",
  per,
  rate,
  ...rest,
});
const breaks = [
  { from: 100, rate: "4.20" },
  { from: 45, rate: "5.00" },
];
const box = { weightKg: 14, packages: [{ count: 1, lengthCm: 30, widthCm: 45, heightCm: 65 }] };
const dense = { weightKg: 100, volumeM3: 0.1 };

const price = (offer: Partial<Offer>, cargo: FreightCargo = dense, mode: FreightMode = "air") =>
  priceOffer({ ...blank, ...offer }, { cargo, mode, exchange });

describe("chargeable weight", () => {
  test.each<[FreightCargo, FreightMode, number | null]>([
    [box, "air", 15],
    [box, "express", 18],
    [box, "sea", 87.75],
    [{ weightKg: 14.01 }, "air", 14.5],
    [{ weightKg: 14.5 }, "air", 14.5],
    [{ weightKg: 1, volumeM3: 0.57 }, "air", 95],
    [{ weightKg: 1, volumeM3: 0.07 }, "express", 14],
    [{ weightKg: 2600, volumeM3: 2.5 }, "road", 2600],
    [{ ...box, volumeM3: 0.12 }, "air", 20],
    [{ volumeM3: 1 }, "air", null],
  ])("of %j by %s is %s kg", (cargo, mode, kg) => {
    expect(chargeableWeightKg(cargo, mode)).toBe(kg);
  });
});

describe("the cost of an offer", () => {
  test("90 kg is charged as 100 kg where that break is cheaper", () => {
    expect(price({ tariff: perKg("0", { breaks }) }, { ...dense, weightKg: 90 })).toEqual({
      cost: usd(42_000),
      chargeableWeightKg: 90,
      working: [
        "The chargeable weight is 90 kg: 90 kg gross, 16.667 kg by volume at 6,000 cm³ a kg.",
        "Freight, at the cheaper higher break: 100 kg × 4.20 = USD 420.00.",
      ],
      warnings: [],
    });
  });

  test.each([
    [{}, ["The forwarder may bill the surcharges on 100 kg too: up to USD 2.00 more."]],
    [
      { minimum: "19" },
      ["The forwarder may bill the surcharges on 100 kg too: up to USD 1.00 more."],
    ],
    [{ minimum: "50" }, []],
  ])("at a higher break, a surcharge with %j says what it may add", (terms, warnings) => {
    const charges = [charge("shipment", "30"), charge("kg", "0.20", terms)];
    const offer = { tariff: perKg("0", { breaks }), charges };
    expect(price(offer, { weightKg: 90, volumeM3: 0.1 }).warnings).toEqual(warnings);
  });

  test("more weight never costs less", () => {
    const costAt = (weightKg: number) =>
      price({ tariff: perKg("0", { breaks }) }, { weightKg }).cost?.minor ?? Number.NaN;
    const weights = fc.integer({ min: 45, max: 400 });
    fc.assert(
      fc.property(weights, weights, (a, b) => costAt(Math.min(a, b)) <= costAt(Math.max(a, b))),
      { seed: 1 },
    );
  });

  test.each<[string, Partial<Offer>, FreightCargo, number]>([
    ["a half cent rounds up", { tariff: perKg("1.005") }, { weightKg: 1 }, 101],
    ["the minimum binds", { tariff: perKg("5", { minimum: "150" }) }, box, 15_000],
    ["the offer's mode sets the divisor", { tariff: perKg("1"), mode: "express" }, box, 1800],
    ["a stated divisor is used", { tariff: perKg("1"), volumeDivisor: 4000 }, box, 2200],
    [
      "a percentage is of the freight",
      { tariff: perKg("4"), charges: [charge("percent", "12.5")] },
      dense,
      45_000,
    ],
    [
      "gross weight and packages count",
      { tariff: perKg("1"), charges: [charge("gross_kg", "1"), charge("package", "7")] },
      box,
      3600,
    ],
    [
      "a charge has its own minimum",
      { tariff: perKg("4"), charges: [charge("kg", "0.1", { minimum: "25" })] },
      dense,
      42_500,
    ],
    [
      "measure outweighs weight",
      { tariff: perKg("80", { per: "wm" }) },
      { weightKg: 800, volumeM3: 2.5 },
      20_000,
    ],
    [
      "currencies are converted",
      { tariff: perKg("4"), charges: [charge("shipment", "100", { currency: "EUR" })] },
      dense,
      51_000,
    ],
    [
      "their weight is the cheaper break",
      { tariff: perKg("0", { breaks }), statedWeightKg: 100 },
      { weightKg: 90 },
      42_000,
    ],
    [
      "with a minimum, a small shipment goes at the lowest break",
      { tariff: perKg("0", { breaks, minimum: "100" }) },
      box,
      22_500,
    ],
    [
      "and never below that minimum",
      { tariff: perKg("0", { breaks, minimum: "290" }) },
      box,
      29_000,
    ],
    ["their weight stands in for ours", { tariff: perKg("4"), statedWeightKg: 50 }, {}, 20_000],
  ])("%s", (_, offer, cargo, minor) => {
    expect(price(offer, cargo).cost).toEqual(usd(minor));
  });

  test.each<[Partial<Offer>, FreightCargo, string]>([
    [{}, dense, "No price is stated."],
    [{ total: usd(100), doubts: ["Fuel is not priced."] }, dense, "Fuel is not priced."],
    [{ tariff: perKg("4") }, {}, "The price goes by weight, and the cargo has no weight."],
    [{ tariff: perKg("0", { breaks }) }, box, "None of the rates is for 15 kg."],
    [
      { tariff: perKg("0", { breaks: [{ from: 0, upTo: 45, rate: "6" }] }) },
      dense,
      "None of the rates is for 100 kg.",
    ],
    [
      { tariff: perKg("4"), charges: [charge("shipment", "9", { currency: "CHF" })] },
      dense,
      "The policy has no exchange rate for CHF.",
    ],
    [
      { tariff: perKg("4"), total: usd(45_000) },
      dense,
      "The stated total is USD 450.00, but the charges add up to USD 400.00.",
    ],
    [
      { tariff: perKg("4", { statedAmount: "410" }) },
      dense,
      "Freight is stated as USD 410.00, but works out at USD 400.00.",
    ],
    [
      { tariff: perKg("4"), statedWeightKg: 120 },
      dense,
      "It comes to USD 480.00 at their weight, and to USD 400.00 at ours.",
    ],
    [
      { total: usd(45_000), coversKg: 60 },
      dense,
      "The price is for 60 kg, and the cargo weighs 100 kg.",
    ],
    [{ tariff: perKg("999999999999") }, dense, "The charges come to more than any freight bill."],
    [{ tariff: perKg("4,2") }, dense, "A rate is not an amount in a known currency."],
  ])("is left blank, case %#", (offer, cargo, warning) => {
    const { cost, warnings } = price(offer, cargo);
    expect(cost).toBeNull();
    expect(warnings).toContain(warning);
  });

  test("a total that is right for their weight stands, with both weights named", () => {
    const { cost, warnings } = price({
      tariff: perKg("4"),
      statedWeightKg: 120,
      total: usd(48_000),
    });
    expect(cost).toEqual(usd(48_000));
    expect(warnings).toContain("They charge for 120 kg, and we make it 100 kg.");
  });

  test("a total at the forwarder's own exchange rate stands, with both amounts named", () => {
    const charges = [charge("shipment", "100", { currency: "EUR" })];
    expect(price({ tariff: perKg("4"), charges, total: usd(51_200) })).toMatchObject({
      cost: usd(51_200),
      warnings: [expect.stringMatching(/USD 512.00.*USD 510.00/)],
    });
  });
});

test("a charge for each package is counted where only the number of packages is known", () => {
  const offer = { ...blank, tariff: perKg("4"), charges: [charge("package", "10")] };
  const cargo = { weightKg: 100, packageCount: 3 };
  expect(priceOffer(offer, { cargo, mode: "air", exchange }).cost).toEqual(usd(43_000));
});
