import type { Generated, GeneratedAlways } from "kysely";
import type { MessageStatus, TrackingMessage } from "../../domain/tracking/message.ts";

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
}
