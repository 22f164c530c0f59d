import { Alert } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { caseQuery } from "../api/queries.ts";
import { formatMoney } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";

/** Warns whoever proposes or approves a booking for a case that an approved plan left waiting. */
export function BesidePlanNote({ caseId }: { caseId: string }) {
  const plan = useQuery({ ...caseQuery(caseId), refetchInterval: false }).data?.leftOutOfPlan;
  if (!plan) return null;
  return (
    <Alert color="orange" py="xs" role="note">
      The approved{" "}
      <TextLink to="/plans/$id" params={{ id: plan.id }} underline="always" c="inherit">
        rescue plan
      </TextLink>{" "}
      books nothing for this case. Booking it is on top of the plan's {formatMoney(plan.total)}.
    </Alert>
  );
}
