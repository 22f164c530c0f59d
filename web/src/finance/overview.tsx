import { Box, Paper, SimpleGrid, Stack } from "@mantine/core";
import { IconCoins } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatCount, formatMoney, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";
import type { FinanceFilters } from "./filters.ts";
import { heightOfBars, LazyChart } from "./lazy-chart.tsx";
import { Budget, SpendBy } from "./spend-charts.tsx";
import { formatIn, formatMonth, sizeOf } from "./wording.ts";

interface OverviewProps {
  report: Schemas["SpendReport"];
  period: Pick<FinanceFilters, "from" | "to">;
}

export function Overview({ report, period }: OverviewProps) {
  if (report.recoveries === 0) {
    return (
      <Paper>
        <EmptyState
          icon={IconCoins}
          title={
            period.from || period.to
              ? "Nothing was approved in these months"
              : "Nothing has been spent yet"
          }
        >
          Once a recovery is approved, its money is followed here from the quote to the invoice.
        </EmptyState>
      </Paper>
    );
  }
  const byCause = report.byCause.map((group) => ({ ...group, name: words(group.name ?? "") }));
  return (
    <Stack>
      <Paper p="md">
        <Totals {...report} />
      </Paper>
      <SimpleGrid cols={{ base: 1, lg: 2 }}>
        <Budget months={report.months} currency={report.spent.currency} />
        <Stack miw={0}>
          <ToCheck report={report} period={period} />
          <LossAvoided {...report.estimatedLossAvoided} />
        </Stack>
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, lg: 3 }}>
        <SpendBy subject="cause" groups={byCause} />
        <SpendBy subject="forwarder or carrier" groups={report.byCarrier} />
        <SpendBy subject="customer" groups={report.byCustomer} />
      </SimpleGrid>
    </Stack>
  );
}

function Totals({ spent, held, recoveries, promises, months }: Schemas["SpendReport"]) {
  const delivered = promises.kept + promises.missed;
  const { left, budget, month = "" } = months.at(-1) ?? {};
  const isOver = left && sizeOf(left) < 0;
  return (
    <Facts tiles>
      <Fact label="Spent on expedites" note={`So far, on ${counted(recoveries, "approval")}`}>
        {formatMoney(spent)}
      </Fact>
      <Fact label="Set aside" note="Until a confirmation, a refund or an invoice comes">
        {formatMoney(held)}
      </Fact>
      {left && budget && (
        <Fact
          label={`${isOver ? "Over budget" : "Budget left"}, ${formatMonth(month)}`}
          note={`Of ${formatMoney(budget)}`}
        >
          {formatMoney({ ...left, amount: left.amount.replace("-", "") })}
        </Fact>
      )}
      <Fact label="Promises kept" note="Counted on delivery">
        {delivered > 0
          ? `${formatCount(promises.kept)} of ${formatCount(delivered)}`
          : "Not known yet"}
      </Fact>
    </Facts>
  );
}

function ToCheck({ report: { differing, notInvoiced, unmatchedInvoices }, period }: OverviewProps) {
  const link = (count: number, noun: string, search: FinanceFilters) =>
    count === 0 ? (
      "None"
    ) : (
      <TextLink to="/finance" search={{ ...period, ...search }}>
        {counted(count, noun)}
      </TextLink>
    );
  return (
    <Section title="Invoices to check">
      <Facts tiles>
        <Fact
          label="Differences"
          note={sizeOf(differing.overBy) > 0 && `${formatMoney(differing.overBy)} over`}
        >
          {link(differing.recoveries, "booking", { tab: "recoveries", invoicing: "differs" })}
        </Fact>
        <Fact
          label="Not yet invoiced"
          note={notInvoiced.recoveries > 0 && formatMoney(notInvoiced.amount)}
        >
          {link(notInvoiced.recoveries, "booking", {
            tab: "recoveries",
            invoicing: "not_invoiced",
          })}
        </Fact>
        <Fact label="Unmatched">{link(unmatchedInvoices, "invoice", { tab: "invoices" })}</Fact>
      </Facts>
    </Section>
  );
}

function LossAvoided(estimate: Schemas["SpendReport"]["estimatedLossAvoided"]) {
  const { amount, spent, recoveries, recoveriesWithoutEstimate } = estimate;
  return (
    <Section
      title="Loss avoided (estimate)"
      description="What lateness was expected to cost at each approval. Orders that are not booked, or came late, are left out."
    >
      <Facts tiles>
        <Fact label="Estimated" note={recoveries > 0 && `By ${counted(recoveries, "booking")}`}>
          {recoveries > 0 ? formatMoney(amount) : "No estimate"}
        </Fact>
        <Fact label="Spent to avoid it">{recoveries > 0 && formatMoney(spent)}</Fact>
        <Fact label="With no estimate" note="No cost of lateness was known">
          {recoveriesWithoutEstimate > 0 && counted(recoveriesWithoutEstimate, "booking")}
        </Fact>
      </Facts>
      {recoveries > 0 && (
        <Box mx="-md" mb="-md" mt="sm">
          <LazyChart
            label="The estimate against what was spent, as a chart of the figures above."
            kind="benefit"
            points={[
              { name: "Loss avoided", avoided: sizeOf(amount) },
              { name: "Spent", spent: sizeOf(spent) },
            ]}
            height={heightOfBars(2)}
            format={formatIn(amount.currency)}
          />
        </Box>
      )}
    </Section>
  );
}
