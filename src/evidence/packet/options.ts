import type { Assessment } from "../../domain/decision/assessment.ts";
import type { Option } from "../../domain/decision/option.ts";
import type { Audit } from "../bundle/format.ts";
import type { History } from "../bundle/history.ts";
import { amount, inert, stated, table, time } from "./markdown.ts";

const formula =
  "A score is 50 for keeping the promise, plus up to 20 for cover, 20 for cost and 10 for " +
  "confidence. Net benefit is the loss avoided, less the cost. Waiting is always an alternative.";

export function optionsSection({ outlook, madeAt }: Audit, { records }: History): string[] {
  if (records.options.length === 0) return ["## Options", "No quote has been entered."];

  // Cards that were presented on the same grounds share one table.
  const cardsByVerdicts = new Map<string, string[]>();
  for (const { id, grounds } of records.proposals) {
    if (!grounds) continue;
    const verdicts = verdictsIn(grounds.assessment);
    cardsByVerdicts.set(verdicts, [...(cardsByVerdicts.get(verdicts) ?? []), inert(id)]);
  }
  const weighings = [...cardsByVerdicts].flatMap(([verdicts, cards]) => [
    `### As weighed for ${cards.join(" and ")}`,
    verdicts,
  ]);
  if (outlook) weighings.push(`### As of ${time(madeAt)}`, verdictsIn(outlook.assessment));

  return [
    "## Options",
    table(
      ["Option", "What", "Units", "Cost", "ETA", "Quote", "Quote expires"],
      records.options.map(quoteRow),
    ),
    formula,
    ...weighings,
  ];
}

function quoteRow(option: Option) {
  const what = `${inert(option.mode)}, by ${inert(option.provider)}`;
  const isAssumed = option.assumed.includes("expiresAt");
  return [
    inert(option.id),
    option.description ? `${inert(option.description)} (${what})` : what,
    option.unitsProtected,
    amount(option.cost),
    stated(option.eta),
    `${inert(option.quoteId)}, version ${option.quoteVersion}`,
    `${time(option.expiresAt)}${isAssumed ? " (assumed)" : ""}`,
  ];
}

function verdictsIn({ options, recommendation, lossOfWaiting }: Assessment): string {
  const rows = options.map(
    ({ id, score, scoreParts: parts, netBenefit, eligible, lostBecause }) => {
      const loss = `${eligible ? "" : "Ineligible. "}${inert(lostBecause)}`;
      return [
        inert(id),
        `${score} (${[parts.promise, parts.coverage, parts.cost, parts.confidence].join(" + ")})`,
        amount(netBenefit),
        lostBecause ? loss : "**Recommended**",
      ];
    },
  );
  return [
    table(["Option", "Score", "Net benefit", "Result"], rows),
    `Recommendation: **${inert(recommendation.action)}**. ${inert(recommendation.reason)} ` +
      `Cost of waiting: ${amount(lossOfWaiting)}.`,
  ].join("\n\n");
}
