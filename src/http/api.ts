import type { Access } from "../access/open.ts";
import type { Agent } from "../agent/agent.ts";
import type { Desk } from "../desk/desk.ts";
import { invitationRoutes } from "./routes/access-invitations.ts";
import { sessionRoutes } from "./routes/access-sessions.ts";
import { tokenRoutes } from "./routes/access-tokens.ts";
import { userRoutes } from "./routes/access-users.ts";
import { agentRoutes } from "./routes/agent.ts";
import { attachmentRoutes } from "./routes/attachments.ts";
import { backupRoutes } from "./routes/backup.ts";
import { bookingRoutes } from "./routes/bookings.ts";
import { carrierNotificationRoutes } from "./routes/carrier-notifications.ts";
import { caseRoutes } from "./routes/cases.ts";
import { type DemoControls, demoRoutes } from "./routes/demo.ts";
import { evidenceRoutes } from "./routes/evidence.ts";
import { importRoutes } from "./routes/imports.ts";
import { invoiceRoutes } from "./routes/invoices.ts";
import { journalRoutes } from "./routes/journal.ts";
import { labelRoutes } from "./routes/labels.ts";
import { metricsRoutes } from "./routes/metrics.ts";
import { notificationRoutes } from "./routes/notifications.ts";
import { openapiRoutes } from "./routes/openapi.ts";
import { proposalRoutes } from "./routes/proposals.ts";
import { queueRoutes } from "./routes/queue.ts";
import { quoteSheetRoutes } from "./routes/quote-sheets.ts";
import { quoteRoutes } from "./routes/quotes.ts";
import { reportRoutes } from "./routes/reports.ts";
import { shipmentRoutes } from "./routes/shipments.ts";
import { trackingRoutes } from "./routes/tracking.ts";
import { webhookRoutes } from "./routes/webhooks.ts";
import { workspaceRoutes } from "./routes/workspace.ts";
import type { Routes } from "./routes.ts";

export interface Services {
  access: Access;
  desk: Desk;
  demo?: DemoControls;
  agent?: Agent;
}

/** Every group of routes under `/api/v1`. */
export function apiRoutes(services: Services): Routes[] {
  return [
    sessionRoutes(services.access),
    userRoutes(services.access),
    invitationRoutes(services.access),
    tokenRoutes(services.access),
    importRoutes(services.desk),
    shipmentRoutes(services.desk),
    queueRoutes(services.desk),
    trackingRoutes(services.desk),
    webhookRoutes(services.desk),
    caseRoutes(services.desk),
    proposalRoutes(services.desk),
    bookingRoutes(services.desk),
    quoteRoutes(services.desk),
    labelRoutes(services.desk),
    carrierNotificationRoutes(services.desk),
    attachmentRoutes(services.desk),
    notificationRoutes(services.desk),
    reportRoutes(services.desk),
    invoiceRoutes(services.desk),
    quoteSheetRoutes(services.desk),
    evidenceRoutes(services.desk),
    journalRoutes(services.desk),
    backupRoutes(services.desk),
    metricsRoutes(services.desk),
    workspaceRoutes(services.desk, services.demo !== undefined),
    demoRoutes(services.access, services.demo),
    agentRoutes(services.desk, services.agent),
    openapiRoutes,
  ];
}
