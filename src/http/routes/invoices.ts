import type { Desk } from "../../desk/desk.ts";
import type { Routes } from "../routes.ts";

export const invoiceRoutes =
  (_desk: Desk): Routes =>
  () => {};
