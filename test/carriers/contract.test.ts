import { describe, expect, test } from "vitest";
import { advanceBooking, callCarrier } from "../../src/desk/bookings/advance.ts";
import { claimStep } from "../../src/desk/bookings/claim-step.ts";
import { hourMs, minuteMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { usd } from "../support/world.ts";
import { parcel } from "./cargo.ts";
import { openYard } from "./rigs.ts";

// What every connector that sends must do, whoever the carrier is. Each clause runs the real
// engine over a socket, and counts bookings in the carrier's ledger.

const { world, rigs, later, saveCargo } = await openYard();

/** The carrier does as it is asked, and this comes back in place of its reply. */
const doneBut = (status: number, body: unknown) => (handle) => {
  handle();
  return { status, body };
};

const lostReplies = {
  "a dropped connection": fates.replyLost(),
  "a 500": doneBut(500, { error: { code: "INTERNAL_SERVER_ERROR", message: "Oops." } }),
  "a proxy's 502": doneBut(502, "<html>Bad gateway</html>"),
  "a proxy's 403": doneBut(403, "<html>Forbidden</html>"),
  "a proxy's 422": doneBut(422, { message: "Unprocessable." }),
  "a redirect": doneBut(307, ""),
  "a body that is cut short": (handle) => {
    const { status, body } = handle();
    return { status, body: JSON.stringify(body).slice(0, 20) };
  },
  "an empty object": (handle) => ({ status: handle().status, body: {} }),
};

describe.each(Object.entries(rigs))("%s", (_, rigUp) => {
  test("one approval is one booking, however often it is repeated", async () => {
    const rig = await rigUp();
    const { card, caseId, option, bookingId, read } = await rig.approved();
    expect(rig.held()).toEqual([]);

    await Promise.all([1, 2, 3].map(() => advanceBooking(world.services, bookingId)));
    await rig.work(1);
    await world.decide(card, "approve", world.manager);
    await later(hourMs);

    const { status, receipt } = await read();
    expect([status, receipt.cost]).toEqual(["booked", option.cost]);
    expect(rig.held()).toEqual([receipt.bookingReference]);
    expect(rig.received("book")).toHaveLength(1);
    expect((await world.readCase(caseId)).status).toBe("resolved");
  });

  test.each(Object.entries(lostReplies))(
    "after %s it is unknown, then found, and never resent",
    async (_, fate) => {
      const rig = await rigUp();
      const { read } = await rig.approved();
      rig.next("book", fate);

      await rig.work();
      expect((await read()).status).toBe("unknown");
      await rig.work(2);

      const { status, receipt } = await read();
      expect([status, receipt.basis]).toEqual(["booked", "lookup"]);
      expect(rig.held()).toEqual([receipt.bookingReference]);
      expect(rig.received("book")).toHaveLength(1);
    },
  );

  test("a reply that never comes is given up on, and the booking is found", async () => {
    const rig = await rigUp({ timeoutMs: 3000 });
    const { read } = await rig.approved();
    rig.next("book", (handle) => new Promise(() => handle()));

    await rig.work();
    expect((await read()).briefing.known).toContain("No reply came in time.");
    await rig.work(2);
    expect(rig.held()).toEqual([(await read()).receipt.bookingReference]);
  });

  test("a server that dies with the reply in hand leaves a booking that the next one finds", async () => {
    const rig = await rigUp();
    const { bookingId, read } = await rig.approved();
    await callCarrier(world.services, await claimStep(world.services, bookingId));

    await later(2 * minuteMs);
    expect((await read()).status).toBe("unknown");
    await rig.work(2);
    expect(rig.held()).toEqual([(await read()).receipt.bookingReference]);
    expect(rig.received("book")).toHaveLength(1);
  });

  test("look-ups that fail settle nothing, and lead to no second request", async () => {
    const rig = await rigUp();
    const { read } = await rig.approved();
    rig.next("book", fates.replyLost());
    await world.work();
    // A DCSA booking that is not found by one reference is asked for by its other.
    rig.next("lookup", fates.answered(404, {}), fates.answered(404, {}));
    rig.next("lookup", fates.answered(200, {}), fates.answered(503, ""));

    await rig.work(2);
    expect(await read()).toMatchObject({ settled: false, receipt: null });
    await rig.work(8);
    expect(rig.held()).toEqual([(await read()).receipt.bookingReference]);
    expect(rig.received("book")).toHaveLength(1);
  });

  test("a lost request stays unknown, holds its money and blocks another booking", async () => {
    const rig = await rigUp();
    const { caseId, option, read } = await rig.approved();
    rig.next("book", fates.requestLost());
    await rig.work(2);
    await later(6 * hourMs);

    expect(await read()).toMatchObject({ status: "unknown", spend: option.cost });
    const other = await world.quote(caseId, "manual", { cost: usd(100) });
    expect((await world.tryToPropose(caseId, other.id)).body.code).toBe(
      "earlier_booking_unresolved",
    );
    expect(rig.received("book")).toHaveLength(1);
    expect(rig.held()).toEqual([]);
  });

  test("a carrier that is down has nothing, and gets the request once when it is back", async () => {
    const rig = await rigUp();
    const { read } = await rig.approved();
    await rig.close();
    await rig.work();
    await rig.reopen();
    expect(await read()).toMatchObject({ status: "authorized", dispatch: { attempts: 0 } });

    await rig.work(3);
    expect(rig.held()).toEqual([(await read()).receipt.bookingReference]);
    expect(rig.received("book")).toHaveLength(1);
  });

  test("a decline frees the money, and stays a decline once a new approval has booked", async () => {
    const rig = await rigUp();
    const { caseId, read } = await rig.approved();
    rig.next("book", fates.treated({ outcome: "declined" }));
    await rig.work(1);
    expect(await read()).toMatchObject({ status: "declined", spend: usd(0) });

    await later(hourMs);
    const second = await rig.approve(caseId, (await rig.offer(caseId)).id);
    await rig.work(1);
    await later(6 * hourMs);
    expect((await read()).status).toBe("declined");
    expect(rig.held()).toEqual([(await second.read()).receipt.bookingReference]);
  });

  test("another price is a mismatch, which holds the higher", async () => {
    const rig = await rigUp();
    const { read } = await rig.approved();
    rig.next("book", fates.treated({ cost: usd(9000) }));
    await rig.work(1);
    expect(await read()).toMatchObject({
      status: "mismatch",
      mismatch: { cause: "other_terms" },
      spend: usd(9000),
    });
  });

  test("a booking that the carrier takes back is a mismatch", async () => {
    const rig = await rigUp();
    const { read } = await rig.booked();
    rig.reverse();
    await later(hourMs);
    expect(await read()).toMatchObject({ status: "mismatch", mismatch: { cause: "reversal" } });
  });

  test("cargo that is changed after the approval stops it before anything is sent", async () => {
    const rig = await rigUp();
    const { caseId, read } = await rig.approved();
    await saveCargo(caseId, { ...parcel, to: { ...parcel.to, street: "3 Other Street" } });
    await rig.work(1);
    expect(await read()).toMatchObject({ status: "refused", refusal: { code: "cargo_changed" } });
    expect(rig.received("book")).toEqual([]);
  });

  test.each([
    ["answered", fates.treated({})],
    ["whose reply is lost", fates.replyLost()],
  ])("a cancellation, %s, is sent once and keeps the receipt", async (_, fate) => {
    const rig = await rigUp();
    const { caseId, bookingId, read } = await rig.booked();
    const { receipt } = await read();
    rig.next("cancel", fate);
    await rig.approveCancellation(bookingId);
    await rig.work(2);
    await later(hourMs);

    expect(await read()).toMatchObject({ status: "cancelled", receipt });
    expect(rig.held()).toEqual([]);
    expect(rig.received("cancel")).toHaveLength(1);
    expect((await world.readCase(caseId)).status).toBe("detected");
  });

  test("a refused cancellation leaves the booking, and stays refused when a second succeeds", async () => {
    const rig = await rigUp();
    const { bookingId, read } = await rig.booked();
    const statuses = async () => {
      const { status, cancellations } = await read();
      return [status, ...cancellations.map((each) => each.status)];
    };
    rig.next("cancel", fates.treated({ outcome: "declined" }));
    await rig.approveCancellation(bookingId);
    await rig.work(2);
    expect(await statuses()).toEqual(["booked", "declined"]);
    expect(rig.held()).toHaveLength(1);

    await rig.approveCancellation(bookingId);
    await rig.work(2);
    await later(hourMs);
    expect(await statuses()).toEqual(["cancelled", "declined", "confirmed"]);
    expect(rig.held()).toEqual([]);
  });

  test("its key is in no view, journal entry or log, though the carrier echoes it", async () => {
    const rig = await rigUp();
    const { caseId, card, read } = await rig.approved();
    const echoing = (handle) => {
      const { status, body } = handle();
      return { status, body: { ...body, echo: [rig.secret, rig.requests.at(-1).headers] } };
    };
    rig.next("book", echoing);
    rig.next("lookup", echoing);
    await rig.work(1);
    expect((await read()).receipt.raw).toContain("[secret]");

    const paths = [`cases/${caseId}`, `cases/${caseId}/cargo`, `proposals/${card.id}`, "workspace"];
    const views = await Promise.all(paths.map((path) => world.admin.get(path)));
    const journal = await world.services.db.selectFrom("journal").select("data").execute();
    const everything = JSON.stringify([views, journal, world.logLines]);
    expect(everything).not.toContain(rig.secret);
    expect(everything).not.toContain(btoa(`${rig.secret}:`));
  });
});
