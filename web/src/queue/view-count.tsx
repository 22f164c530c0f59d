import { Badge } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../api/client.ts";
import { formatCount } from "../ui/format.ts";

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
