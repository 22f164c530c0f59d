import type { Connector, QuoteAnswer } from "../../domain/booking/connector.ts";
import { unknownCauseWording } from "../../domain/booking/wording.ts";
import { quotedEvidence, statedEvidence } from "../../domain/case/evidence.ts";
import type { Change } from "../../domain/case/shipment-record.ts";
import { type Cargo, stillDescribes } from "../../domain/decision/cargo.ts";
import { termsOf } from "../../domain/decision/option.ts";
import { type Intake, optionsFromQuotes } from "../../domain/decision/quote-intake.ts";
import { amountRefusal, type Exchange } from "../../domain/money.ts";
import { type Actor, actorOnRecord } from "../../domain/roles.ts";
import { counted, type UntrustedText } from "../../domain/text.ts";
import { commit } from "../commit.ts";
import { withShipment } from "../context.ts";
import type { CaseServices } from "../services.ts";
import { situationOf } from "../situation.ts";
import { cargoFor, cargoOn } from "./cargo.ts";

export const outcomeStatuses = [
  "quoted",
  "declined",
  "no_answer",
  "needs_cargo",
  "discarded",
] as const;

/** What came of asking one connector. */
export interface Outcome {
  connector: string;
  status: (typeof outcomeStatuses)[number];
  message: string;
  optionIds: string[];
  carrierText: string | null;
}

export function outcome(
  { profile }: Connector,
  status: Outcome["status"],
  message: string,
): Outcome {
  return { connector: profile.name, status, message, optionIds: [], carrierText: null };
}

interface Asked {
  connector: Connector;
  cargo: Cargo;
  answer: QuoteAnswer;
}

/** Every answer is kept as evidence, since an auditor will ask which carriers were tried. */
export function recordQuotes(services: CaseServices, actor: Actor, caseId: string, asked: Asked) {
  const { connector, cargo } = asked;
  const { name } = connector.profile;

  return withShipment(services, { kind: "case", id: caseId }, async (locked): Promise<Outcome> => {
    const situation = situationOf(locked, caseId, 0);
    if (situation.case.status === "closed" || !stillDescribes(cargo, cargoOn(situation.case))) {
      return outcome(
        connector,
        "discarded",
        "The case changed while it was being asked. Ask again.",
      );
    }

    const answer = withinLimit(asked.answer, situation.policy);
    const offered = (answer.kind === "quoted" ? answer.quotes : []).map((quote) => ({
      ...quote,
      connector: name,
      cargo: cargoFor(connector, cargo),
    }));
    const intake = optionsFromQuotes(offered, situation, services.timeZone);
    const message = summaryOf(answer, intake);
    const said = wordsIn(answer);

    const additions = intake.added.map(
      ({ option, note }): Change => ({
        type: "option.added",
        option,
        evidence: [
          statedEvidence("carrier_data", name, `${option.id} was quoted: ${termsOf(option)}.`),
          ...(note ? [quotedEvidence(option.provider, note)] : []),
        ],
      }),
    );
    const withdrawals = intake.restated.map(({ option, by }): Change => {
      const reason = `${by} came under the same quote number.`;
      const withdrawn = { by: actorOnRecord(actor), at: locked.now, reason, replacedBy: by };
      const evidence = [statedEvidence("system", name, `${option.id} is withdrawn: ${reason}`)];
      return { type: "option.withdrawn", option: { ...option, withdrawn }, evidence };
    });
    const evidence = [
      statedEvidence("system", name, `${actor.name} asked for quotes. ${message}`),
      ...(said ? [quotedEvidence(name, said)] : []),
    ];
    await commit(locked, actor.id, [
      { type: "case.noted", evidence },
      ...additions,
      ...withdrawals,
    ]);

    return {
      ...outcome(connector, answer.kind, message),
      optionIds: intake.added.map(({ option }) => option.id),
      carrierText: said?.untrusted ?? null,
    };
  });
}

/** A price that is past the limit, once added up or converted, counts as one that cannot be read. */
function withinLimit(answer: QuoteAnswer, exchange: Exchange): QuoteAnswer {
  if (answer.kind !== "quoted") return answer;
  const quotes = answer.quotes.filter(({ cost }) => !amountRefusal(cost, exchange, "cost"));
  return {
    ...answer,
    quotes,
    unreadable: answer.unreadable + answer.quotes.length - quotes.length,
  };
}

function wordsIn(answer: QuoteAnswer): UntrustedText | null {
  if (answer.kind === "no_answer") return null;
  return answer.kind === "quoted" ? answer.remark : answer.reason;
}

function summaryOf(answer: QuoteAnswer, { added, known, leftOut }: Intake): string {
  if (answer.kind === "no_answer") return unknownCauseWording[answer.cause];
  if (answer.kind === "declined") return "It declined to quote.";

  const sentences = [
    added.length > 0 && `It gave ${counted(added.length, "new quote")}.`,
    known > 0 && `It repeated ${counted(known, "quote")}.`,
    leftOut > 0 && `The case has no room for ${counted(leftOut, "more quote")}.`,
    answer.unreadable > 0 && `${counted(answer.unreadable, "quote")} could not be read.`,
  ];
  return sentences.filter(Boolean).join(" ") || "It has nothing to offer.";
}
