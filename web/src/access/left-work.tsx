import { Alert, NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { counted } from "../ui/format.ts";
import { useColleagues } from "./absence.tsx";

function openCasesOf(owner: string, cursor?: string) {
  const query = { owner, needsAttention: "true", limit: 100, cursor } as const;
  return answerOf(api.GET("/api/v1/cases", { params: { query } }));
}

async function giveCases(fromId: string, ownerId: string, cursor?: string): Promise<void> {
  const { items, nextCursor } = await openCasesOf(fromId, cursor);
  // The list also holds the cases of whoever they stand in for, and those keep their owner.
  const cases = items.filter(({ owner }) => owner?.id === fromId).map(({ id }) => ({ id }));
  if (cases.length > 0) {
    await answerOf(api.POST("/api/v1/cases/assignments", { body: { cases, ownerId } }));
  }
  if (nextCursor) await giveCases(fromId, ownerId, nextCursor);
}

/** Asks who takes the cases of somebody who stops working on them, and says whose deputy they are. */
export function useLeftWork(leaver: Schemas["User"], isLeaving: boolean) {
  const [heirId, setHeirId] = useInputState("");
  const others = useColleagues()?.filter(({ id }) => id !== leaver.id) ?? [];
  const { data: open } = useQuery({
    queryKey: ["cases", "owned-by", leaver.id],
    queryFn: () => openCasesOf(leaver.id),
    enabled: isLeaving,
  });
  const uncovered = others.filter(({ deputyId }) => deputyId === leaver.id).map(({ name }) => name);

  const choice = isLeaving && (
    <>
      {open && open.total > 0 && (
        <NativeSelect
          label={`Who takes their ${counted(open.total, "open case")}?`}
          data={[
            { value: "", label: "Nobody yet: list them under “No owner”" },
            ...others.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value={heirId}
          onChange={setHeirId}
        />
      )}
      {uncovered.length > 0 && (
        <Alert color="orange" py="xs" role="note">
          {leaver.name} is the deputy of {new Intl.ListFormat("en-GB").format(uncovered)}. Name
          another under “Deputy and days away”, or nobody covers for them.
        </Alert>
      )}
    </>
  );
  const handOver = async () => {
    if (isLeaving && heirId) await giveCases(leaver.id, heirId);
  };
  return { choice, handOver };
}
