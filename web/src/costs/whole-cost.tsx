import { Alert, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconCoins } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { ChartSection } from "../finance/chart-section.tsx";
import { figure } from "../finance/figure.tsx";
import type { FilterProps, FinanceFilters } from "../finance/filters.ts";
import { formatIn, formatMonth, sizeOf } from "../finance/wording.ts";
import { DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { counted, formatCount, formatMoney, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import { CostGroups, figureColumns } from "./cost-groups.tsx";
import { listedMoney, shareOf } from "./wording.ts";

type Period = Pick<FinanceFilters, "from" | "to">;

interface ReportProps {
  report: Schemas["CostReport"];
  period: Period;
}

export function useCostReport(query: Period, enabled = true) {
  return useQuery({
    queryKey: ["reports", "costs", query],
    queryFn: () => answerOf(api.GET("/api/v1/reports/costs", { params: { query } })),
    placeholderData: keepPreviousData,
    enabled,
  });
}

export function WholeCost({ filters, onChange }: FilterProps<FinanceFilters>) {
  const period = { from: filters.from, to: filters.to };
  return (
    <Loaded query={useCostReport(period)}>
      {(report) => (
        <Stack>
          <LeftOut report={report} period={period} />
          {report.months.length === 0 ? (
            <Paper>
              <EmptyState icon={IconCoins} title="No exception has a cost in these months">
                Expedites, demurrage, detention and lateness penalties are added up here.
              </EmptyState>
            </Paper>
          ) : (
            <>
              <Totals report={report} period={period} />
              <SimpleGrid cols={{ base: 1, lg: 2 }}>
                <Months {...report} />
                <Stack miw={0}>
                  <Bearers report={report} period={period} />
                  <Arrivals report={report} period={period} />
                </Stack>
              </SimpleGrid>
              <CostGroups report={report} filters={filters} onChange={onChange} />
            </>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function ListLink({ children, ...search }: FinanceFilters & { children: ReactNode }) {
  return (
    <TextLink to="/finance" search={{ ...search, tab: "list" }} underline="always">
      {children}
    </TextLink>
  );
}

function Totals({ report, period }: ReportProps) {
  const { total, workedOut, expedites, containerCharges, penalties, recovered } = report;
  const note = workedOut.count > 0 && (
    <ListLink {...period} only="worked_out">
      {formatMoney(workedOut.amount)} of penalties and container charges is estimated
    </ListLink>
  );
  return (
    <Paper p="md">
      <Facts tiles>
        <Fact label="Whole cost" note={note}>
          {formatMoney(total)}
        </Fact>
        <Fact label="Expedites">{formatMoney(expedites)}</Fact>
        <Fact label="Demurrage and detention">{formatMoney(containerCharges)}</Fact>
        <Fact label="Lateness penalties">{formatMoney(penalties)}</Fact>
        <Fact label="Less recovered">{formatMoney(recovered)}</Fact>
      </Facts>
    </Paper>
  );
}

/** What the figures do not hold, and what would put that right. */
function LeftOut({ report, period }: ReportProps) {
  const { apart, unpriced, byEarlierPolicy } = report;
  const mayReprice = useMe().may("manage");
  if (apart.length + unpriced + byEarlierPolicy === 0) return null;
  return (
    <Alert color={apart.length + unpriced > 0 ? "yellow" : "gray"} role="note">
      <Stack gap={6}>
        {apart.length > 0 && (
          <Text size="sm">
            <ListLink {...period} only="no_rate">
              {listedMoney(apart)}
            </ListLink>{" "}
            is in no total, because the policy had no exchange rate for it.
          </Text>
        )}
        {unpriced > 0 && (
          <Text size="sm">
            The penalty is not known for{" "}
            <ListLink {...period} only="unpriced">
              {formatCount(unpriced)} late {unpriced === 1 ? "delivery" : "deliveries"}
            </ListLink>
            . It takes a cost of lateness, on the line or in the policy.
          </Text>
        )}
        {byEarlierPolicy > 0 && (
          <Group justify="space-between" gap="xs">
            <Text size="sm" flex="1 1 300px">
              Past months keep the policy that they had. Today's would work out{" "}
              {counted(byEarlierPolicy, "cost")} on other terms
              {mayReprice ? "." : ", if a manager asks for that here."}
            </Text>
            {mayReprice && (
              <ModalButton label="Use today's policy" size="xs">
                {(close) => <RepriceModal report={report} period={period} onClose={close} />}
              </ModalButton>
            )}
          </Group>
        )}
      </Stack>
    </Alert>
  );
}

function RepriceModal({ report, period, onClose }: ReportProps & { onClose(): void }) {
  const body = { ...period, policyVersion: report.policyVersion };
  const reprice = useAction(() => answerOf(api.POST("/api/v1/reports/costs/repricing", { body })), {
    onDone: onClose,
  });
  const from = period.from ? formatMonth(period.from) : "the start";
  const to = period.to ? formatMonth(period.to) : "date";
  return (
    <FormModal
      title="Work these months out again"
      intro={`From ${from} to ${to}, costs will go by today's costs of lateness and exchange rates. Figures that you have already reported may change, and the old ones cannot be brought back, so export them first. Expedites and payments on claims stay as they are.`}
      submitLabel="Work them out again"
      action={reprice}
      onSubmit={reprice.mutate}
      onClose={onClose}
    />
  );
}

const chartedMonthsMax = 24;

function Months({ months, total: { currency } }: Schemas["CostReport"]) {
  const points = months.slice(-chartedMonthsMax).map((month) => ({
    name: formatMonth(month.month),
    expedites: sizeOf(month.expedites),
    containerCharges: sizeOf(month.containerCharges),
    penalties: sizeOf(month.penalties),
    recovered: 0 - sizeOf(month.recovered),
  }));
  return (
    <ChartSection
      title="Whole cost by month"
      description={`In ${currency}. Money recovered counts in the month in which it came.`}
      chart={{ kind: "costs", points, height: 380, format: formatIn(currency) }}
    >
      <DataTable
        label="Whole cost by month"
        rows={months.toReversed()}
        keyOf={({ month }) => month}
        pageSize={12}
        minWidth={640}
        columns={[{ title: "Month", cell: ({ month }) => formatMonth(month) }, ...figureColumns]}
      />
    </ChartSection>
  );
}

function Bearers({ report: { shares, others, surplus }, period }: ReportProps) {
  const share = shareOf(others.recovered, others.cost);
  const sentences = [
    share
      ? `Others should bear ${formatMoney(others.cost)}, and ${share} of it has been recovered so far. Unless somebody chose who pays, that is assumed from the cause, and is neither claimed nor agreed.`
      : "Nobody else should bear any of it.",
    sizeOf(surplus) > 0 && `${formatMoney(surplus)} more came back, such as for damaged goods.`,
  ];
  return (
    <Section flush title="Who should bear it" description={sentences.filter(Boolean).join(" ")}>
      <DataTable
        label="Who should bear it"
        rows={shares.filter(({ cost }) => sizeOf(cost) !== 0)}
        keyOf={({ bearer }) => bearer}
        minWidth={0}
        columns={[
          { title: "Who", cell: ({ bearer }) => words(bearer) },
          { title: "Cost", align: "right", cell: ({ cost }) => figure(cost) },
          { title: "Recovered", align: "right", cell: ({ recovered }) => figure(recovered) },
          {
            title: "Not recovered",
            align: "right",
            cell: ({ bearer, outstanding }) =>
              sizeOf(outstanding) > 0 ? (
                <ListLink {...period} only="outstanding" by="bearer" name={bearer}>
                  {figure(outstanding)}
                </ListLink>
              ) : (
                figure(outstanding)
              ),
          },
        ]}
      />
    </Section>
  );
}

function Arrivals({ report: { arrivals }, period }: ReportProps) {
  const { inTime, late, notKnown } = arrivals;
  if (inTime.count + late.count + notKnown.count === 0) return null;
  const fact = (label: string, { count, amount }: typeof late, only?: string) => (
    <Fact label={label} note={count > 0 && formatMoney(amount)}>
      {count > 0 && only ? (
        <ListLink {...period} only={only}>
          {counted(count, "expedite")}
        </ListLink>
      ) : (
        counted(count, "expedite")
      )}
    </Fact>
  );
  return (
    <Section title="Did the expedites arrive in time?">
      <Facts tiles>
        {fact("In time", inTime)}
        {fact("Came late", late, "late_expedites")}
        {fact("No arrival yet", notKnown, "unconfirmed_expedites")}
      </Facts>
    </Section>
  );
}
