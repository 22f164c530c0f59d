import { expect, test } from "vitest";
import type { Shipment } from "../../src/domain/case/shipment.ts";
import { cargoOfUnits } from "../../src/domain/freight/part-cargo.ts";
import { freightCargo } from "../../src/http/schemas/freight.ts";

const pallet = { lengthCm: 120, widthCm: 80, heightCm: 100 };
const carton = { lengthCm: 40, widthCm: 30, heightCm: 20 };

/** `taken` are the units of each line, in order. */
function cargoOf(
  lines,
  taken: number[],
  { cargo = undefined as object | undefined, defaults = [] as object[] } = {},
) {
  const shipment = { cargo, lines: lines.map((line, at) => ({ id: `L${at + 1}`, ...line })) };
  const parts = taken.map((units, at) => ({ lineId: `L${at + 1}`, units }));
  return cargoOfUnits(shipment as Shipment, parts, defaults as never);
}

test("a line's cargo is taken in proportion, in whole packages", () => {
  const cargo = { weightKg: 900, volumeM3: 2.88, packages: [{ count: 3, ...pallet }] };
  expect(cargoOf([{ units: 300, cargo }], [300])).toStrictEqual(cargo);
  expect(cargoOf([{ units: 300, cargo }], [101])).toStrictEqual({
    weightKg: 303,
    volumeM3: 0.9696,
    packages: [{ count: 2, ...pallet }],
  });
});

test("sums have no binary noise, and thirds add up", () => {
  const weighing = (weightKg) => ({ units: 3, cargo: { weightKg } });
  expect(cargoOf([weighing(0.1), weighing(0.2)], [3, 3])).toEqual({ weightKg: 0.3 });
  expect(cargoOf([100, 100, 100].map(weighing), [1, 1, 1])).toEqual({ weightKg: 100 });
  expect(cargoOf([{ units: 100, cargo: { packageCount: 100 } }], [7])).toEqual({ packageCount: 7 });
});

test("each figure is the line's, else the item's, else the shipment's", () => {
  const defaults = [
    { item: "Pump  A", unitWeightKg: 1.1, unitsPerPackage: 12, packageSize: carton },
  ];
  const cargo = { weightKg: 500, pickupAt: "Ningbo" };
  const line = { units: 100, item: "pump a" };
  const packages = [{ count: 3, ...carton }];
  expect(cargoOf([{ ...line, cargo: { weightKg: 200 } }], [25], { cargo, defaults })).toEqual({
    weightKg: 50,
    packages,
    pickupAt: "Ningbo",
  });
  expect(cargoOf([line], [25], { cargo, defaults }).weightKg).toBe(27.5);
  expect(cargoOf([line], [25], { cargo }).weightKg).toBe(125);
  expect(cargoOf([line], [100], { cargo, defaults }).weightKg).toBe(500);
});

test("lines with no weight share what the others leave of the shipment's", () => {
  const lines = [{ units: 10, cargo: { weightKg: 80 } }, { units: 10 }];
  const cargo = { weightKg: 100, packages: [{ count: 3, ...pallet }] };
  expect(cargoOf(lines, [10, 10], { cargo })).toEqual(cargo);
  expect(cargoOf(lines, [0, 5], { cargo })).toEqual({
    weightKg: 10,
    packages: [{ count: 1, ...pallet }],
  });
});

test("a figure that is unknown for any part is left out", () => {
  const cargo = {
    weightKg: 80,
    packages: [{ count: 1, ...pallet }],
    dangerousGoods: false,
    pickupAt: "Ningbo",
  };
  const lines = [{ units: 10, cargo }, { units: 10 }];
  expect(cargoOf(lines, [10, 1])).toStrictEqual({});
  expect(cargoOf(lines, [10, 0])).toEqual(cargo);
  expect(cargoOf(lines, [])).toStrictEqual({});
});

test("packages and a bare volume add up to a volume", () => {
  const lines = [
    { units: 1, cargo: { packages: [{ count: 1, ...pallet }] } },
    { units: 1, cargo: { volumeM3: 0.5, packageCount: 4 } },
  ];
  expect(cargoOf(lines, [1, 1])).toEqual({ volumeM3: 1.46, packageCount: 5 });
});

test("the goods are dangerous if any part is, or if the shipment is and no line says which", () => {
  const line = (dangerousGoods) => ({ units: 1, cargo: { dangerousGoods } });
  const cargo = { dangerousGoods: "UN1263" };
  const mixed = [line(false), line("UN3481"), { units: 1 }];
  expect(cargoOf(mixed, [1, 1, 1]).dangerousGoods).toBe("UN3481");
  expect(cargoOf(mixed, [1], { cargo }).dangerousGoods).toBe(false);
  expect(cargoOf([line(false)], [1], { cargo }).dangerousGoods).toBe("UN1263");
});

test("the cargo of many unlike lines is still one that a request may carry", () => {
  const lines = Array.from({ length: 150 }, (_, at) => ({
    units: 1,
    cargo: { packages: [{ count: 1, ...pallet, heightCm: at + 1 }], pickupAt: `Dock ${at}` },
  }));
  const cargo = freightCargo.parse(cargoOf(lines, Array(150).fill(1)));
  expect(cargo).toMatchObject({ volumeM3: 108.72, packageCount: 150 });
});
