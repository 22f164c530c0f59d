import { z } from "zod";
import type { Services } from "../../desk/services.ts";
import { viewShipmentCargo } from "../../desk/shipments/cargo.ts";
import { changeItemDefaults, listItemDefaults } from "../../desk/shipments/item-defaults.ts";
import type { Routes } from "../routes.ts";
import { name, pageOf, pageQuery } from "../schemas/common.ts";
import { itemDefault, itemDefaultsChange, shipmentCargo } from "../schemas/freight.ts";
import { byReference } from "../schemas/shipments.ts";

const tags = ["Shipments"];

export const freightCargoRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/shipments/:reference/cargo",
      {
        config: { permission: "read" },
        schema: {
          summary: "Work out a shipment's cargo from its lines, its items and its own",
          tags,
          params: byReference,
          response: { 200: shipmentCargo },
        },
      },
      ({ params }) => viewShipmentCargo(services, params.reference),
    );

    api.get(
      "/item-defaults",
      {
        config: { permission: "read" },
        schema: {
          summary: "List items' usual weights and sizes",
          tags,
          querystring: pageQuery.extend({
            search: name.optional().describe("Any part of an item's name."),
          }),
          response: { 200: pageOf(itemDefault) },
        },
      },
      ({ query }) => listItemDefaults(services, query),
    );

    api.post(
      "/item-defaults",
      {
        config: { permission: "contribute" },
        schema: {
          summary: "Set or remove items' usual weights and sizes",
          tags,
          body: itemDefaultsChange,
          response: { 200: z.object({ changed: z.int(), removed: z.int() }) },
        },
      },
      ({ actor, body }) => changeItemDefaults(services, actor, body),
    );
  };
