import type { BookingRequest } from "../../domain/booking/connector.ts";
import type { Party } from "../../domain/decision/cargo.ts";
import type { Quote } from "../../domain/decision/option.ts";
import { invalid, type Refusal } from "../../domain/refusal.ts";

const quotationReference = /^.{1,70}$/;
/** In ISO 6346, the types R and H are temperature-controlled. */
const reeferType = /^..[RH]/;
/** The trade's names for a high cube, which are no ISO codes. */
const highCube = /^\d\dH[CQ]$/;

export function objectionTo({ quoteId, cargo }: Quote): Refusal | null {
  const containerType = cargo?.ocean?.containerType ?? "";
  if (highCube.test(containerType)) {
    const message =
      `The carrier needs the container's ISO code, not ${containerType}. Change it in the cargo ` +
      "details: a dry high cube is 45G1 at 40 feet, and L5G1 at 45 feet.";
    return invalid("container_type_not_iso", message, "connector");
  }
  if (reeferType.test(containerType)) {
    const message =
      "A reefer needs temperature settings, which this connector cannot send. " +
      "Enter the quote as a manual one.";
    return invalid("reefer_not_supported", message, "connector");
  }
  // The request carries no price, so it must name where the price was agreed.
  if (cargo?.ocean?.serviceContract || quotationReference.test(quoteId ?? "")) return null;
  const message =
    "Give the carrier's quotation reference as the quote id, in at most 70 characters, " +
    "or a service contract in the cargo details.";
  return invalid("quotation_reference_required", message, "quoteId");
}

/** Null where the action lacks what the standard requires. */
export function bookingBody({ reference, action }: BookingRequest) {
  const { from, to, weight, contents, customs, ocean } = action.cargo ?? {};
  if (!from || !to || !weight || !contents || !ocean || !action.eta) return null;

  const arrival = action.eta.slice(0, 10);
  const at = (locationTypeCode: string, UNLocationCode: string) => ({
    locationTypeCode,
    location: { UNLocationCode },
  });
  return {
    // After a lost reply, this is all that ties the carrier's notification to our request.
    references: [{ type: "CR", value: reference }],
    ...(ocean.serviceContract
      ? { serviceContractReference: ocean.serviceContract }
      : pricedBy(action.quoteId)),
    freightPaymentTermCode: "PRE",
    receiptTypeAtOrigin: "CY",
    deliveryTypeAtDestination: "CY",
    cargoMovementTypeAtOrigin: "FCL",
    cargoMovementTypeAtDestination: "FCL",
    isEquipmentSubstitutionAllowed: false,
    expectedArrivalAtPlaceOfDeliveryStartDate: arrival,
    expectedArrivalAtPlaceOfDeliveryEndDate: arrival,
    shipmentLocations: [
      at("POL", ocean.loadingPort),
      at("POD", ocean.dischargePort),
      at("PDE", ocean.dischargePort),
    ],
    documentParties: {
      bookingAgent: partyOf(from),
      shipper: partyOf(from),
      consignee: partyOf(to),
    },
    requestedEquipments: [
      {
        ISOEquipmentCode: ocean.containerType,
        units: ocean.containers,
        isShipperOwned: false,
        cargoGrossWeight: { value: weight.value, unit: weight.unit === "kg" ? "KGM" : "LBR" },
        commodities: [{ commodityType: contents, ...(customs && classifiedAs(customs.hsCode)) }],
      },
    ],
  };
}

/** This is the standard's form for cancelling a confirmed booking, the only kind we cancel. */
export const cancellationBody = { bookingCancellationStatus: "CANCELLATION_RECEIVED" };

// A later release of 2.0 lengthened two fields under new names, and ignores the old ones beside
// them. The old ones go too where they fit, for a carrier on an earlier release.

function pricedBy(quoteId: string) {
  return {
    extendedContractQuotationReference: quoteId,
    ...(quoteId.length <= 35 && { contractQuotationReference: quoteId }),
  };
}

function classifiedAs(hsCode: string) {
  return { extendedHSCodes: [hsCode], ...(hsCode.length <= 10 && { HSCodes: [hsCode] }) };
}

function partyOf({ name, company, email, ...place }: Party) {
  // The standard allows only international numbers.
  const phone = place.phone?.startsWith("+") ? place.phone : undefined;
  return {
    partyName: company ?? name,
    address: {
      street: place.street,
      floor: place.unit,
      city: place.city,
      stateRegion: place.region,
      postCode: place.postalCode,
      countryCode: place.country,
    },
    partyContactDetails: phone || email ? [{ name, phone, email }] : undefined,
  };
}
