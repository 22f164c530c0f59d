import { Badge, Paper, Tabs } from "@mantine/core";
import { IconCircleCheck, IconSearchOff } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { answerOf, api } from "../api/client.ts";
import { live, useMe } from "../api/queries.ts";
import { ExportButton } from "../finance/export-button.tsx";
import { SavedViews } from "../find/saved-views.tsx";
import { whatSearchFinds } from "../find/wording.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { byCursor, LoadMore } from "../ui/load-more.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { BulkBar } from "./bulk-bar.tsx";
import { FilterBar } from "./filter-bar.tsx";
import { type Filters, queryFor, viewOf, views } from "./filters.ts";
import { rememberFilters } from "./queue-link.tsx";
import classes from "./queue-table.module.css";
import { QueueTable } from "./queue-table.tsx";

export function QueuePage() {
  const filters = useSearch({ from: "/desk/" });
  const navigate = useNavigate();
  const [chosenIds, setChosenIds] = useState<string[]>([]);
  useEffect(() => rememberFilters(filters), [filters]);

  const query = queryFor(filters);
  const list = useInfiniteQuery({
    queryKey: ["queue", query],
    queryFn: ({ pageParam: cursor }) =>
      answerOf(api.GET("/api/v1/cases", { params: { query: { ...query, cursor } } })),
    placeholderData: keepPreviousData,
    ...byCursor,
    ...live,
  });
  const rows = list.data?.pages.flatMap(({ items }) => items) ?? [];
  const total = list.data?.pages[0]?.total;

  function open(search: Filters) {
    setChosenIds([]);
    void navigate({ to: "/", search });
  }
  function change(changes: Filters) {
    setChosenIds([]);
    void navigate({ to: "/", search: { ...filters, ...changes }, replace: "search" in changes });
  }

  const download = (separator: "comma" | "semicolon") =>
    answerOf(
      api.GET("/api/v1/reports/cases.csv", {
        params: { query: { ...query, separator } },
        parseAs: "blob",
      }),
    );

  return (
    <Page
      title="Queue"
      description={
        filters.incident && total !== undefined
          ? `One incident: ${formatCount(total)} aboard ${filters.incident}. Each is still booked separately.`
          : orderInWords(filters)
      }
      actions={
        <>
          <SavedViews list="queue" filters={filters} onOpen={open} />
          <ExportButton name="cases" download={download} />
        </>
      }
    >
      <Tabs value={viewOf(filters)} onChange={(view) => change({ view: view ?? undefined })}>
        <Tabs.List mb="sm" className={classes.views}>
          {Object.entries(views).map(([view, { label, query }]) => (
            <Tabs.Tab key={view} value={view}>
              {label} {["open", "approvals", "mine"].includes(view) && <ViewCount query={query} />}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={viewOf(filters)}>
          <Paper>
            <FilterBar filters={filters} onChange={change} />
            <Loaded query={list}>
              {() =>
                rows.length === 0 ? (
                  <Nothing filters={filters} />
                ) : (
                  <QueueTable
                    list={JSON.stringify(query)}
                    isFresh={list.isFetchedAfterMount && !list.isPlaceholderData}
                    rows={rows}
                    chosenIds={chosenIds}
                    onChoose={setChosenIds}
                    sort={filters.sort}
                    onSort={(sort) => change({ sort })}
                  />
                )
              }
            </Loaded>
            <LoadMore list={list} />
          </Paper>
        </Tabs.Panel>
      </Tabs>
      <BulkBar
        cases={rows.filter(({ id, standsFor }) => chosenIds.includes(id) && !standsFor)}
        onDone={() => setChosenIds([])}
      />
    </Page>
  );
}

function Nothing({ filters }: { filters: Filters }) {
  const me = useMe();
  const { view: _, sort: __, ...narrowing } = filters;
  if (Object.values(narrowing).some(Boolean)) {
    const widen = (
      <ButtonLink to="/" search={{ ...filters, view: "all" }} variant="default">
        Look in all cases
      </ButtonLink>
    );
    return (
      <EmptyState
        icon={IconSearchOff}
        title="No case matches"
        action={viewOf(filters) !== "all" && widen}
      >
        {whatSearchFinds}
      </EmptyState>
    );
  }
  const isMain = viewOf(filters) === "open";
  return (
    <EmptyState
      icon={IconCircleCheck}
      title={isMain ? "Nothing needs attention" : "Nothing here"}
      action={
        isMain && me.may("contribute") && <ButtonLink to="/imports">Bring in a file</ButtonLink>
      }
    >
      A case opens when a shipment's ETA passes its promise, or an exception is reported.
    </EmptyState>
  );
}

export function ViewCount({ query }: { query: object }) {
  const { data } = useQuery({
    queryKey: ["queue", "count", query],
    queryFn: () =>
      answerOf(api.GET("/api/v1/cases", { params: { query: { ...query, limit: 1 } } })),
    refetchInterval: 5000,
  });
  if (!data?.total) return null;
  return (
    <Badge component="span" size="sm" color="gray" ml={2}>
      {formatCount(data.total)}
      {!data.totalIsExact && "+"}
    </Badge>
  );
}

function orderInWords(filters: Filters): string {
  if (filters.sort) return "Sorted as you chose. The most urgent cases may not be on top.";
  return viewOf(filters) === "claims"
    ? "A row shows its case's most urgent step, and its claim's deadline once that is known."
    : "Unconfirmed bookings first, then free time and claims, then what ends today. A vessel is one row.";
}
