import { randomUUID } from "node:crypto";
import { serveDouble } from "./double.ts";

// Its answers have the fields of EasyPost's recorded ones, which test/samples checks. No recording
// shows a second purchase, a refused one or a settled refund: those follow EasyPost's documentation.

export const apiKey = "EZTKmadeUpKeyForTheLoopbackDouble";

/** Not valid UTF-8, so it would not survive being read as text. */
export const labelBytes = Buffer.from("89504e470d0a1a0afffe00c3", "hex");

const idOf = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

export function errorReply(status: number, code: string, message: unknown = "No.", errors = []) {
  return { status, body: { error: { code, message, errors } } };
}

export function fee(type: string, amount: string) {
  return { object: "Fee", type, amount: Number(amount).toFixed(5), charged: true, refunded: false };
}

function kindOf({ method, url }) {
  if (url.pathname.startsWith("/files/")) return "file";
  if (method === "GET") return "lookup";
  return { buy: "book", refund: "cancel" }[url.pathname.split("/").at(-1)] ?? "quote";
}

/** `day(n)` is the date so many days from now. */
export async function startEasyPost(day: (days: number) => string) {
  const shipments = [];
  const tariff = [
    { carrier: "UPS", service: "NextDayAir", rate: "184.20", delivery_days: 1, dated: true },
    { carrier: "FedEx", service: "FEDEX_2_DAY", rate: "96.75", delivery_days: 2, dated: true },
    { carrier: "USPS", service: "Priority", rate: "31.40", delivery_days: 2, dated: false },
  ];

  function rate(shipmentId: string, { dated = false, ...terms }) {
    return {
      id: idOf("rate"),
      object: "Rate",
      mode: "production",
      currency: "USD",
      billing_type: "easypost",
      delivery_date: dated ? `${day(terms.delivery_days)}T00:00:00Z` : null,
      delivery_date_guaranteed: dated,
      shipment_id: shipmentId,
      ...terms,
    };
  }

  function create({ shipment: asked }, { rates = tariff, messages = [] }) {
    if (!asked?.to_address || !asked.parcel?.weight) {
      const blank = [{ field: "shipment", message: "cannot be blank" }];
      return errorReply(422, "PARAMETER.REQUIRED", "Missing required parameter.", blank);
    }
    const id = idOf("shp");
    const shipment = {
      id,
      object: "Shipment",
      status: "unknown",
      reference: asked.reference,
      messages,
      rates: rates.map((terms) => rate(id, terms)),
      selected_rate: null,
      postage_label: null,
      tracking_code: null,
      fees: [],
      refund_status: null,
    };
    shipments.push(shipment);
    // As at EasyPost, naming a service buys it there and then.
    if (asked.service) buy(shipment, shipment.rates[0].id);
    return { status: 201, body: shipment };
  }

  function buy(shipment, rateId: string, { outcome = "done", cost = null, fees = [] } = {}) {
    const chosen = shipment.rates.find(({ id }) => id === rateId);
    if (shipment.selected_rate) return errorReply(422, "SHIPMENT.POSTAGE.EXISTS");
    if (!chosen) return errorReply(404, "NOT_FOUND");
    if (outcome === "declined") return errorReply(422, "SHIPMENT.POSTAGE.FAILURE", "No service.");

    const postage = fee("PostageFee", cost?.amount ?? chosen.rate);
    Object.assign(shipment, {
      selected_rate: chosen,
      tracking_code: `TRK${shipment.id.slice(4, 20).toUpperCase()}`,
      postage_label: {
        object: "PostageLabel",
        label_file_type: "image/png",
        label_url: `${server.url}/files/${shipment.id}.png`,
      },
      fees: [
        fee("LabelFee", "0"),
        ...(chosen.billing_type === "carrier" ? [] : [postage]),
        ...fees,
      ],
    });
    return { status: 200, body: shipment };
  }

  function refund(shipment, { outcome = "done", billsOnScan = false }) {
    if (!shipment.selected_rate) return errorReply(422, "SHIPMENT.POSTAGE.REQUIRED");
    const usual = billsOnScan ? "not_applicable" : "submitted";
    shipment.refund_status = outcome === "declined" ? "rejected" : usual;
    return { status: 200, body: shipment };
  }

  const server = await serveDouble(kindOf, (request, treatment) => {
    const kind = kindOf(request);
    if (kind === "file") return { status: 200, body: labelBytes };
    if (request.headers.authorization !== `Basic ${btoa(`${apiKey}:`)}`) {
      return errorReply(401, "APIKEY.INACTIVE");
    }
    if (request.url.pathname === "/v2/shipments") return create(request.body, treatment);

    const shipment = shipments.find(({ id }) => request.url.pathname.split("/")[3] === id);
    if (!shipment) return errorReply(404, "NOT_FOUND");
    if (kind === "book") return buy(shipment, request.body?.rate?.id, treatment);
    return kind === "cancel" ? refund(shipment, treatment) : { status: 200, body: shipment };
  });

  return {
    ...server,
    settings: { url: `${server.url}/v2`, apiKey },
    shipments,
    buy,
    purchases: () => shipments.filter(({ selected_rate }) => selected_rate),
    payRefund(shipment) {
      shipment.refund_status = "refunded";
      for (const each of shipment.fees) each.refunded = each.type === "PostageFee";
    },
  };
}
