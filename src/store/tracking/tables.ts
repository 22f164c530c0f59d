import type { Generated, GeneratedAlways } from "kysely";
import type { CodeMeaning } from "../../domain/tracking/feed-code.ts";
import type { MessageStatus, TrackingMessage } from "../../domain/tracking/message.ts";
import type {
  EventStatus,
  InboxDecision,
  ReceivedEvent,
} from "../../domain/tracking/received-event.ts";
import type { TrackingRequest } from "../../domain/tracking/request.ts";

export interface TrackingTables {
  tracking_messages: {
    id: string;
    position: GeneratedAlways<number>;
    status: MessageStatus;
    record: TrackingMessage;
    body: Buffer;
    /** By the database's clock, which the demo and tests do not move. */
    heard_from_at: Generated<Date>;
  };
  tracking_events: {
    id: string;
    position: GeneratedAlways<number>;
    status: EventStatus;
    keys: string[];
    decision: InboxDecision | null;
    import_ids: string[] | null;
    record: ReceivedEvent;
  };
  tracking_threads: {
    status: EventStatus;
    size: number;
    event_ids: string[];
    newest_first: string;
  };
  tracking_links: { shipment_reference: string; event_id: string; booking_id: string };
  code_meanings: CodeMeaning & { given_by: string; is_applied: boolean };
  trackers: { name: string; coverage: string; resumes_at: Date };
  tracking_requests: { id: string; tracker: string; due_at: Date | null; record: TrackingRequest };
  tracking_request_links: { shipment_reference: string; request_id: string };
  tracking_keys: { key: string; shipment_reference: string };
}
