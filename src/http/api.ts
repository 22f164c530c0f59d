import type { Access } from "../access/open.ts";
import type { Agent } from "../agent/agent.ts";
import type { Services } from "../desk/services.ts";
import type { LiveSettings } from "../settings/live.ts";
import { companySignInRoutes } from "./routes/access-company.ts";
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
import { claimRoutes } from "./routes/claims.ts";
import { containerInvoiceRoutes } from "./routes/container-invoices.ts";
import { costRoutes } from "./routes/costs.ts";
import { coverRoutes } from "./routes/cover.ts";
import { type DemoControls, demoRoutes } from "./routes/demo.ts";
import { evidenceRoutes } from "./routes/evidence.ts";
import { findRoutes } from "./routes/find.ts";
import { forwarderRoutes } from "./routes/forwarders.ts";
import { freeTimeRoutes } from "./routes/free-time.ts";
import { freightCargoRoutes } from "./routes/freight-cargo.ts";
import { importRoutes } from "./routes/imports.ts";
import { incidentRoutes } from "./routes/incidents.ts";
import { invoiceRoutes } from "./routes/invoices.ts";
import { journalRoutes } from "./routes/journal.ts";
import { labelRoutes } from "./routes/labels.ts";
import { listExportRoutes } from "./routes/list-exports.ts";
import { mailRoutes } from "./routes/mail.ts";
import { metricsRoutes } from "./routes/metrics.ts";
import { notificationRoutes } from "./routes/notifications.ts";
import { openapiRoutes } from "./routes/openapi.ts";
import { planRoutes } from "./routes/plans.ts";
import { proposalRoutes } from "./routes/proposals.ts";
import { queueRoutes } from "./routes/queue.ts";
import { quoteSheetRoutes } from "./routes/quote-sheets.ts";
import { quoteRoutes } from "./routes/quotes.ts";
import { replyRoutes } from "./routes/replies.ts";
import { reportRoutes } from "./routes/reports.ts";
import { settingsRoutes } from "./routes/settings.ts";
import { shipmentRoutes } from "./routes/shipments.ts";
import { stepRoutes } from "./routes/steps.ts";
import { trackingRoutes } from "./routes/tracking.ts";
import { webhookRoutes } from "./routes/webhooks.ts";
import { workspaceRoutes } from "./routes/workspace.ts";
import type { Routes } from "./routes.ts";

export interface ApiParts {
  access: Access;
  services: Services;
  demo?: DemoControls;
  agent?: Agent;
  settings?: LiveSettings;
}

/** Lists every group of routes under `/api/v1`. */
export function apiRoutes(parts: ApiParts): Routes[] {
  return [
    sessionRoutes(parts.access),
    companySignInRoutes(parts.access),
    userRoutes(parts.access, parts.services),
    invitationRoutes(parts.access),
    tokenRoutes(parts.access),
    importRoutes(parts.services),
    shipmentRoutes(parts.services),
    freightCargoRoutes(parts.services),
    freeTimeRoutes(parts.services),
    containerInvoiceRoutes(parts.services),
    queueRoutes(parts.services),
    coverRoutes(parts.services),
    findRoutes(parts.services),
    listExportRoutes(parts.services),
    incidentRoutes(parts.services),
    planRoutes(parts.services),
    trackingRoutes(parts.services),
    webhookRoutes(parts.services),
    caseRoutes(parts.services),
    proposalRoutes(parts.services),
    bookingRoutes(parts.services),
    quoteRoutes(parts.services),
    labelRoutes(parts.services),
    carrierNotificationRoutes(parts.services),
    attachmentRoutes(parts.services),
    notificationRoutes(parts.services),
    forwarderRoutes(parts.services),
    mailRoutes(parts.services),
    stepRoutes(parts.services),
    claimRoutes(parts.services),
    replyRoutes(parts.services),
    reportRoutes(parts.services),
    costRoutes(parts.services),
    invoiceRoutes(parts.services),
    quoteSheetRoutes(parts.services),
    evidenceRoutes(parts.services),
    journalRoutes(parts.services),
    backupRoutes(parts.services, parts.access),
    metricsRoutes(parts.services),
    workspaceRoutes(parts.services, parts.demo !== undefined),
    demoRoutes(parts.access, parts.demo),
    agentRoutes(parts.services, () => parts.agent ?? parts.settings?.inForce.agent),
    ...(parts.demo ? [] : [settingsRoutes(parts.settings)]),
    openapiRoutes,
  ];
}
