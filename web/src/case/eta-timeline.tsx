import { Box, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { countingClaim, doorSumOf, isEtaWithdrawn } from "../shipments/eta-account.tsx";
import { sourceInWords } from "../shipments/sources.tsx";
import { counted, dayAt, dayMs, formatStated } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";
import classes from "./eta-timeline.module.css";

interface Props {
  promise: string;
  shipment: Schemas["Shipment"];
  /** The bookings that carry goods with this promise. */
  rebookings: Schemas["Booking"][];
  /** An exception, such as a hold, has made the shipment's last ETA worthless. */
  isEtaVoid: boolean;
}

interface Bar {
  key: string;
  label: ReactNode;
  eta: string;
  isCurrent: boolean;
  note?: ReactNode;
}

const claimsShownMax = 6;

function barsOfShipment({ shipment, isEtaVoid }: Props): Bar[] {
  const counting = isEtaVoid ? undefined : countingClaim(shipment);
  return shipment.etaClaims.slice(-claimsShownMax).map((claim) => {
    const { eta, source, assertedAt, via } = claim;
    const label = (
      <>
        <Timestamp at={assertedAt} relative /> · {sourceInWords(source)}
      </>
    );
    const key = `${assertedAt} ${source} ${eta}`;
    return { key, label, eta, isCurrent: claim === counting, note: via && doorSumOf(claim) };
  });
}

function barOfBooking({ id, lands, carriage, action }: Schemas["Booking"]): Bar[] {
  if (!lands || !carriage) return [];
  const label = `${counted(carriage.units, "unit")} rebooked with ${action.provider}`;
  return [{ key: id, label, eta: lands, isCurrent: true }];
}

/** Each ETA in the order it was heard, then each rebooking, as bars of whole days from the promise. */
export function EtaTimeline(props: Props) {
  const { promise, shipment, rebookings } = props;
  const bars = [...barsOfShipment(props), ...rebookings.flatMap(barOfBooking)].map((bar) => ({
    ...bar,
    days: daysAfter(promise, bar.eta, shipment.timeZone),
  }));
  if (bars.length === 0) return <Text c="dimmed">No ETA has been given.</Text>;

  const slips = bars.map(({ days }) => days);
  const earliest = Math.min(-1, ...slips) - 0.5;
  const latest = Math.max(1, ...slips) + 0.5;
  const place = (days: number) => ((days - earliest) / (latest - earliest)) * 100;

  return (
    <Box component="table" className={classes.timeline} style={{ "--promise": `${place(0)}%` }}>
      <caption>{captionOf(props)}</caption>
      <tbody>
        <tr className={classes.axis}>
          <td />
          <td>
            <span>Promise</span>
          </td>
          <td />
        </tr>
        {bars.map(({ key, label, eta, days, isCurrent, note }) => {
          const [from, to] = [place(Math.min(0, days)), place(Math.max(0, days))];
          return (
            <Fragment key={key}>
              <tr data-late={days > 0 || undefined} data-counts={isCurrent || undefined}>
                <th scope="row">{label}</th>
                <td className={classes.track}>
                  <span style={{ left: `${from}%`, width: `${to - from}%` }} />
                </td>
                <td className={classes.eta}>
                  {formatStated(eta)} <small>{slipOf(days)}</small>
                </td>
              </tr>
              {note && (
                <tr>
                  <td colSpan={3} className={classes.sum}>
                    {note}
                  </td>
                </tr>
              )}
            </Fragment>
          );
        })}
      </tbody>
    </Box>
  );
}

function captionOf({ shipment, isEtaVoid }: Props): string {
  const title = "ETAs against the promise";
  if (isEtaVoid) return `${title}. The reported problem has overtaken the shipment's own.`;
  return isEtaWithdrawn(shipment) ? `${title}. None of the shipment's own counts now.` : title;
}

function daysAfter(promise: string, eta: string, timeZone: string): number {
  return (Date.parse(dayAt(timeZone, eta)) - Date.parse(dayAt(timeZone, promise))) / dayMs;
}

function slipOf(days: number): string {
  if (days === 0) return "on the day";
  return `${counted(Math.abs(days), "day")} ${days > 0 ? "late" : "early"}`;
}
