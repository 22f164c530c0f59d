import { changeRole, setDisabled } from "../../src/access/users.ts";
import { recordShipments } from "../../src/desk/shipments/record-shipments.ts";
import { reportNews } from "../../src/desk/shipments/report-news.ts";
import { pauseSending } from "../../src/desk/workspace/pause.ts";
import { changePolicy } from "../../src/desk/workspace/policy.ts";
import type { PolicyTerms } from "../../src/domain/decision/policy.ts";
import { dayMs, minuteMs, plusMs, secondMs } from "../../src/domain/time.ts";
import { type Consignment, type Person, type Scene, shipmentUnits, stated } from "./scene.ts";

/** Pulls away one of the things that an approval rests on. Rights and sending come back later. */
export async function changeSomething(scene: Scene, consignment: Consignment, approver: Person) {
  const change = scene.chronicle.dice.pick([
    () => moveEta(scene, consignment),
    () => redirect(scene, consignment),
    () => reviseLimits(scene),
    () => demote(scene, approver),
    () => disable(scene, approver),
    () => pause(scene),
  ]);
  await change();
}

export function shipmentOf({ reference, destination }: Omit<Consignment, "caseId">) {
  const lines = [{ units: shipmentUnits, promisedBy: stated("2027-02-10") }];
  return { reference, destination, lines, eta: stated("2027-02-20") };
}

async function moveEta({ services, cast, chronicle }: Scene, consignment: Consignment) {
  consignment.edition += 1;
  const eta = stated(plusMs("2027-02-20", consignment.edition * dayMs).slice(0, 10));
  await reportNews(services, cast.admin, consignment.reference, { eta });
  chronicle.happens("ETA changes", cast.admin.name, consignment.reference);
}

async function redirect({ services, cast, chronicle }: Scene, consignment: Consignment) {
  consignment.edition += 1;
  consignment.destination = `Depot ${consignment.edition}`;
  await recordShipments(services, cast.admin, [shipmentOf(consignment)]);
  chronicle.happens("destination changes", cast.admin.name, consignment.reference);
}

export async function enact(scene: Scene, changes: Partial<PolicyTerms>): Promise<void> {
  const { version, ...terms } = scene.policy;
  scene.policy = await changePolicy(
    scene.services,
    scene.cast.admin,
    { ...terms, ...changes },
    version,
  );
  scene.chronicle.note(scene.cast.admin.name, `enacts ${JSON.stringify(changes)}`);
}

async function reviseLimits(scene: Scene): Promise<void> {
  const before = scene.policy.version;
  const changes = scene.chronicle.dice.pick<Partial<PolicyTerms>>([
    { operatorLimitMinor: 2_000_00 },
    { absoluteCapMinor: 6_000_00 },
    { monthlyBudgetMinor: 5_000_00 },
    { costTolerancePercent: 5 },
    { twoPersonRule: false },
  ]);
  await enact(scene, changes);
  if (scene.policy.version > before) scene.chronicle.count("policy changes");
}

function aWhile({ chronicle }: Scene): Promise<void> {
  return chronicle.timeline.sleep(chronicle.dice.duration(secondMs, 2 * minuteMs));
}

async function demote(scene: Scene, person: Person): Promise<void> {
  const { services, cast, chronicle } = scene;
  const usual = person === cast.operator ? "operator" : "manager";
  const lesser = chronicle.dice.pick(
    usual === "manager" ? (["operator", "viewer"] as const) : (["viewer"] as const),
  );

  person.role = (await changeRole(services, cast.admin, person.id, lesser)).role;
  chronicle.happens("approver's role changes", person.name, lesser);
  await aWhile(scene);
  person.role = (await changeRole(services, cast.admin, person.id, usual)).role;
  chronicle.note(person.name, `is ${usual} again`);
}

async function disable(scene: Scene, person: Person): Promise<void> {
  const { services, cast, chronicle } = scene;
  person.disabled = (await setDisabled(services, cast.admin, person.id, true)).disabled;
  chronicle.happens("approver is disabled", person.name);
  await aWhile(scene);
  person.disabled = (await setDisabled(services, cast.admin, person.id, false)).disabled;
  chronicle.note(person.name, "is enabled again");
}

async function pause(scene: Scene): Promise<void> {
  const { services, cast, chronicle } = scene;
  await pauseSending(services, cast.admin, { paused: true });
  scene.isPaused = true;
  chronicle.happens("sending is paused", cast.admin.name);
  await aWhile(scene);
  await pauseSending(services, cast.admin, { paused: false });
  scene.isPaused = false;
  chronicle.note(cast.admin.name, "resumes sending");
  await scene.look();
}
