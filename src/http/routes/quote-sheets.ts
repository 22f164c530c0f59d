import type { Desk } from "../../desk/desk.ts";
import type { Routes } from "../routes.ts";

export const quoteSheetRoutes =
  (_desk: Desk): Routes =>
  () => {};
