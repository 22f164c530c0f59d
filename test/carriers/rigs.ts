import { afterAll } from "vitest";
import { dcsaConnector } from "../../src/carriers/dcsa/connector.ts";
import { easyPostConnector } from "../../src/carriers/easypost/connector.ts";
import { httpConnector } from "../../src/carriers/http/connector.ts";
import { Ledger } from "../../src/demo/sandbox/ledger.ts";
import { caller } from "../support/http.ts";
import { ok, openWorld } from "../support/world.ts";
import { container, parcel } from "./cargo.ts";
import { consumerKey, notificationOf, signed, startDcsaCarrier } from "./doubles/dcsa.ts";
import { serveDouble } from "./doubles/double.ts";
import { apiKey, startEasyPost } from "./doubles/easypost.ts";

/**
 * A world in which each connector can be put before a double of its carrier. Every rig has one shape:
 * `offer` puts a quote on a case, `held` is the carrier's ledger, and `work` runs both sides.
 */
export async function openYard() {
  const world = await openWorld();
  const { operator, manager } = world;
  const doubles = [];
  // Only at the end, since the engine goes on watching earlier tests' bookings.
  afterAll(() => Promise.all([world.close(), ...doubles.map((each) => each.close())]));

  const saveCargo = (caseId: string, cargo) => ok(operator.put(`cases/${caseId}/cargo`, cargo));

  async function getQuotes(caseId: string, ...connectors: string[]) {
    return (await ok(operator.post(`cases/${caseId}/quotes`, { connectors }))).outcomes;
  }

  async function firstQuote(caseId: string, name: string) {
    await saveCargo(caseId, parcel);
    const [{ optionIds }] = await getQuotes(caseId, name);
    return (await world.readCase(caseId)).options.find(({ id }) => id === optionIds[0]);
  }

  function rigged(double, connect, own) {
    const name = `carrier-${world.connectors.length}`;
    // Earlier tests' carriers are still watched, but need not be asked before each later send.
    for (const earlier of world.connectors) delete earlier.findsByReference;
    world.connectors.push(connect(name));
    doubles.push(double);
    const rig = {
      ...double,
      name,
      work: world.work,
      offer: (caseId) => firstQuote(caseId, name),
      ...own(name),
    };

    async function approve(caseId: string, optionId: string) {
      const card = await world.propose(caseId, optionId);
      const { booking } = await ok(world.decide(card, "approve", manager));
      return { card, bookingId: booking.id, read: () => world.readBooking(booking.id) };
    }
    /** A late shipment with this carrier's first quote approved. Nothing is sent until `work`. */
    async function approved() {
      const { caseId } = await world.lateShipment();
      const option = await rig.offer(caseId);
      return { caseId, option, ...(await approve(caseId, option.id)) };
    }
    async function booked() {
      const story = await approved();
      await rig.work(1);
      return story;
    }
    async function approveCancellation(bookingId: string) {
      const path = `bookings/${bookingId}/cancellation-proposals`;
      const card = await ok(operator.post(path, { reason: "No longer needed." }));
      await ok(world.decide(card, "approve", manager));
    }
    return { ...rig, approve, approved, booked, approveCancellation };
  }

  async function http(settings = {}) {
    const ledger = new Ledger(world.clock.read);
    const kinds = { "/quotes": "quote", "/bookings": "book", "/cancellations": "cancel" };
    const kindOf = ({ method, url }) => (method === "GET" ? "lookup" : kinds[url.pathname]);
    const double = await serveDouble(kindOf, (request, how) => ledger.handle(request, how));
    const secret = "made-up-bridge-token";
    const headers = { Authorization: `Bearer ${secret}` };
    const all = { url: double.url, headers, lookup: true, quotes: true, ...settings };

    return rigged(
      double,
      (name) => httpConnector(name, all),
      () => ({
        secret,
        held: () =>
          ledger.bookings
            .filter(({ status }) => status === "booked")
            .map((each) => each.bookingReference),
        reverse: () => Object.assign(ledger.bookings[0], { status: "cancelled" }),
      }),
    );
  }

  async function easypost(settings = {}) {
    const double = await startEasyPost(world.day);
    const isLive = ({ refund_status }) => !["submitted", "refunded"].includes(refund_status);

    return rigged(
      double,
      (name) => easyPostConnector(name, { ...double.settings, ...settings }),
      () => ({
        secret: apiKey,
        held: () =>
          double
            .purchases()
            .filter(isLive)
            .map(({ id }) => id),
        reverse: () => Object.assign(double.purchases()[0], { refund_status: "submitted" }),
      }),
    );
  }

  async function dcsa(settings = {}, accepts = undefined) {
    const double = await startDcsaCarrier(accepts);

    return rigged(
      double,
      (name) => dcsaConnector(name, { ...double.settings, ...settings }),
      (name) => {
        const notify = (body: string, headers = signed(body)) =>
          caller(world.url).post(`connectors/${name}/v2/booking-notifications`, body, headers);
        return {
          secret: consumerKey,
          notify,
          held: () =>
            double.bookings
              .filter(({ bookingStatus }) => bookingStatus === "CONFIRMED")
              .map((each) => each.carrierBookingReference),
          reverse: () => Object.assign(double.bookings[0], { bookingStatus: "DECLINED" }),
          async offer(caseId: string) {
            await saveCargo(caseId, container);
            return world.quote(caseId, name, { mode: "ocean", quoteId: "QT-2027-0042" });
          },
          /** After each second the carrier decides what it has taken, and says so. */
          async work(seconds = 0) {
            await world.work();
            for (let passed = 0; passed < seconds; passed += 1) {
              for (const booking of double.decide()) await ok(notify(notificationOf(booking)));
              await world.work(1);
            }
          },
        };
      },
    );
  }

  /** Lets so much time pass at once, and does what has fallen due. */
  async function later(ms: number) {
    world.clock.advance(ms);
    await world.work();
  }

  const evidenceOn = async (caseId: string) => (await world.readCase(caseId)).evidence;
  const saidOn = async (caseId: string) => (await evidenceOn(caseId)).map(({ text }) => text);

  return { world, rigs: { http, easypost, dcsa }, saveCargo, getQuotes, later, evidenceOn, saidOn };
}
