import type { Cargo } from "../../domain/decision/cargo.ts";

export interface CarrierTables {
  remembered_cargo: { subject: string; parts: Partial<Cargo> };
  carrier_notifications: {
    connector: string;
    digest: string;
    booking_id: string;
    received_at: Date;
    body: Uint8Array;
  };
}
