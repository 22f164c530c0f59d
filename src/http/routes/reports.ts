import type { Desk } from "../../desk/desk.ts";
import type { Routes } from "../routes.ts";

export const reportRoutes =
  (_desk: Desk): Routes =>
  () => {};
