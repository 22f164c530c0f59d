import type { QuoteRequest } from "../../domain/booking/connector.ts";
import { type Cargo, crossesBorder, type Party } from "../../domain/decision/cargo.ts";
import { decimalAmount } from "../../domain/money.ts";

const ouncesIn = { kg: 1000 / 28.349523125, lb: 16 };
const inchesIn = { cm: 1 / 2.54, in: 1 };

/** The body names no service or carrier account, since EasyPost buys a shipment that names both. */
export function shipmentBody({ shipmentReference, cargo }: QuoteRequest) {
  const { from, to, size } = cargo;
  const inches = (side: number) => size && tenthsUp(side * inchesIn[size.unit]);
  return {
    shipment: {
      reference: shipmentReference,
      from_address: from && addressOf(from),
      to_address: to && addressOf(to),
      parcel: {
        weight: ouncesOf(cargo),
        ...(size && {
          length: inches(size.length),
          width: inches(size.width),
          height: inches(size.height),
        }),
      },
      customs_info: crossesBorder(cargo) ? customsOf(cargo) : undefined,
    },
  };
}

function addressOf({ street, unit, region, postalCode, ...same }: Party) {
  return { ...same, street1: street, street2: unit, state: region, zip: postalCode };
}

function customsOf(cargo: Cargo) {
  const { customs, contents, units, from } = cargo;
  if (!customs) return undefined;
  const item = {
    description: contents,
    quantity: units,
    weight: ouncesOf(cargo),
    value: Number(decimalAmount(customs.value)),
    currency: customs.value.currency,
    hs_tariff_number: customs.hsCode,
    origin_country: customs.originCountry,
  };
  return {
    contents_type: "merchandise",
    customs_certify: true,
    customs_signer: from?.name,
    eel_pfc: customs.exportDeclaration,
    non_delivery_option: "return",
    restriction_type: "none",
    customs_items: [item],
  };
}

function ouncesOf({ weight }: Cargo): number | undefined {
  return weight && tenthsUp(weight.value * ouncesIn[weight.unit]);
}

/** Sizes are rounded up to a tenth, since an understated parcel is billed again later. */
function tenthsUp(value: number): number {
  return Math.max(1, Math.ceil(Number((value * 10).toFixed(6)))) / 10;
}
