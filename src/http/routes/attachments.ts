import type { Desk } from "../../desk/desk.ts";
import type { Routes } from "../routes.ts";

export const attachmentRoutes =
  (_desk: Desk): Routes =>
  () => {};
