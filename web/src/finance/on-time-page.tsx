import { NativeSelect, Paper } from "@mantine/core";
import { IconClockCheck } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { ExportButton } from "./export-button.tsx";
import { chosenAmong, type OnTimeFilters } from "./filters.ts";
import { Breakdown, type Dimension, dimensions, Trend } from "./on-time-sections.tsx";
import { PeriodPicker } from "./period-picker.tsx";
import { formatRate } from "./wording.ts";

function useOnTime(by: Dimension | "month", narrowing: Omit<OnTimeFilters, "by"> = {}) {
  const query = { ...narrowing, by, limit: 1000 };
  return useQuery({
    queryKey: ["reports", "on-time", query],
    queryFn: () => answerOf(api.GET("/api/v1/reports/on-time", { params: { query } })),
    placeholderData: keepPreviousData,
    // Each reading adds up every line, so turning back to the tab does not ask again at once.
    staleTime: 30_000,
  });
}

function useNames(by: Dimension | "month"): string[] {
  return useOnTime(by).data?.groups.flatMap(({ name }) => name ?? []) ?? [];
}

export function OnTimePage() {
  const filters = useSearch({ from: "/desk/on-time" });
  const navigate = useNavigate();
  const { by: wanted, ...narrowing } = filters;
  const by = chosenAmong(dimensions, wanted);
  const trend = useOnTime("month", narrowing);
  const breakdown = useOnTime(by, narrowing);
  const months = useNames("month");
  const change = (changes: OnTimeFilters) =>
    void navigate({ to: "/on-time", search: { ...filters, ...changes } });

  return (
    <Page
      title="On time"
      description="Each line against its own promise, once it is delivered or that promise has passed."
      actions={
        <>
          <Narrowing by="mode" value={filters.mode} onChange={(mode) => change({ mode })} />
          <Narrowing
            by="carrier"
            value={filters.carrier}
            onChange={(carrier) => change({ carrier })}
          />
          <PeriodPicker filters={filters} months={months} onChange={change} />
        </>
      }
    >
      <Loaded query={trend}>
        {({ total, groups }) =>
          total.lines === 0 ? (
            <NoLines isFiltered={Object.values(narrowing).some(Boolean)} />
          ) : (
            <>
              <Totals {...total} />
              <Trend months={groups} />
              <Breakdown
                by={by}
                query={breakdown}
                onChange={(chosen) => change({ by: chosen })}
                exportButton={
                  <ExportButton
                    name={`on-time-by-${by}`}
                    download={(separator) =>
                      answerOf(
                        api.GET("/api/v1/reports/on-time.csv", {
                          params: { query: { ...narrowing, by, separator } },
                          parseAs: "blob",
                        }),
                      )
                    }
                  />
                }
              />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

interface NarrowingProps {
  by: "mode" | "carrier";
  value: string | undefined;
  onChange(value: string | undefined): void;
}

function Narrowing({ by, value, onChange }: NarrowingProps) {
  const names = [...new Set([...useNames(by), value ?? []].flat())].sort();
  if (names.length === 0) return null;
  return (
    <NativeSelect
      aria-label={`Only this ${by}`}
      maw={200}
      data={[{ value: "", label: `Any ${by}` }, ...names]}
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}

function Totals({
  onTimeRate,
  lines,
  late,
  overdue,
  averageDaysLate,
}: Schemas["OnTimeReport"]["total"]) {
  return (
    <Paper p="md">
      <Facts tiles>
        <Fact label="On time">{formatRate(onTimeRate)}</Fact>
        <Fact label="Lines">{formatCount(lines)}</Fact>
        <Fact label="Late" note={overdue > 0 && `${formatCount(overdue)} still not delivered`}>
          {formatCount(late)}
        </Fact>
        <Fact label="Days late, on average" note="Of those delivered late">
          {averageDaysLate?.toFixed(1)}
        </Fact>
      </Facts>
    </Paper>
  );
}

function NoLines({ isFiltered }: { isFiltered: boolean }) {
  return (
    <Paper>
      <EmptyState
        icon={IconClockCheck}
        title={isFiltered ? "No line matches" : "Nothing has come due yet"}
      >
        {isFiltered
          ? "Try other months, or any mode and carrier."
          : "Import past shipments with their delivery dates, and this shows who keeps promises. They open no cases."}
      </EmptyState>
    </Paper>
  );
}
