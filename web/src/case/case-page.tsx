import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { caseQuery } from "../api/queries.ts";
import { StatusBadge } from "../queue/stage.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";

export function CasePage() {
  const { id } = useParams({ from: "/desk/cases/$id" });
  return (
    <Loaded query={useQuery(caseQuery(id))}>
      {(shown) => (
        <Page title={shown.id} badges={<StatusBadge {...shown} />}>
          {shown.recommendation.reason}
        </Page>
      )}
    </Loaded>
  );
}
