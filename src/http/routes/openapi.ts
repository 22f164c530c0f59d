import { z } from "zod";
import type { Routes } from "../routes.ts";

export const openapiRoutes: Routes = (api) => {
  api.get(
    "/openapi.json",
    {
      config: { permission: "read" },
      schema: {
        summary: "This API, as OpenAPI 3.1",
        tags: ["Service"],
        response: { 200: z.looseObject({}) },
      },
    },
    () => ({ ...api.swagger() }),
  );
};
