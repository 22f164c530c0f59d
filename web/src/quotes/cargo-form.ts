import type { Schemas } from "../api/client.ts";
import { typedMoney } from "../ui/money-input.tsx";

export type Cargo = Schemas["Cargo"];
export type CargoValues = ReturnType<typeof valuesOf>;

type Typed = string | number;
const blank = "" as Typed;

const noParty = {
  name: "",
  company: "",
  street: "",
  unit: "",
  city: "",
  region: "",
  postalCode: "",
  country: "",
  phone: "",
  email: "",
};
const noCustoms = { hsCode: "", originCountry: "", exportDeclaration: "" };
const noOcean = { loadingPort: "", dischargePort: "", containerType: "", serviceContract: "" };

/** Every field has a value, so that each input is controlled from the start. */
export function valuesOf(cargo: Cargo, currency: string) {
  return {
    units: cargo.units as Typed,
    from: { ...noParty, ...cargo.from },
    to: { ...noParty, ...cargo.to },
    weight: { value: blank, unit: "kg", ...cargo.weight },
    size: { length: blank, width: blank, height: blank, unit: "cm", ...cargo.size },
    contents: cargo.contents ?? "",
    customs: { ...noCustoms, value: { amount: "", currency }, ...cargo.customs },
    ocean: { ...noOcean, containers: blank, ...cargo.ocean },
  };
}

/** Whether anything has been typed in each part. A unit or a currency alone is not. */
export function begun(values: CargoValues) {
  const { from, to, weight, size, customs, ocean } = values;
  const any = (fields: object) => Object.keys(filled(fields)).length > 0;
  return {
    from: any(from),
    to: any(to),
    weight: any([weight.value]),
    size: any([size.length, size.width, size.height]),
    contents: any([values.contents]),
    customs: any({ ...customs, value: customs.value.amount }),
    ocean: any(ocean),
  };
}

/** The parts that were begun, as typed. The server says what is wrong with them. */
export function cargoOf(values: CargoValues): Cargo {
  const { customs, ocean, weight, size } = values;
  const parts = {
    from: filled(values.from),
    to: filled(values.to),
    weight: { ...weight, value: Number(weight.value) },
    size: {
      ...size,
      length: Number(size.length),
      width: Number(size.width),
      height: Number(size.height),
    },
    contents: values.contents,
    customs: {
      ...filled(customs),
      hsCode: customs.hsCode.replace(/[. ]/g, ""),
      value: typedMoney(customs.value),
    },
    ocean: { ...filled(ocean), containers: Number(ocean.containers) },
  };
  const isBegun: Record<string, boolean> = begun(values);
  const given = Object.entries(parts).filter(([part]) => isBegun[part]);
  return { units: Number(values.units), ...Object.fromEntries(given) };
}

function filled(fields: object) {
  const given = Object.entries(fields).filter(([, value]) => String(value).trim() !== "");
  return Object.fromEntries(given);
}
