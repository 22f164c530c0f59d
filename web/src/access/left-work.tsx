import { Alert, NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { counted } from "../ui/format.ts";
import { useColleagues } from "./absence.tsx";

/** Asks who takes the cases of somebody who stops working on them, and says whose deputy they are. */
export function useLeftWork(leaver: Schemas["User"], isLeaving: boolean) {
  const [heirId, setHeirId] = useInputState("");
  const others = useColleagues()?.filter(({ id }) => id !== leaver.id) ?? [];
  const { data: open } = useQuery({
    queryKey: ["cases", "owned-by", leaver.id],
    queryFn: () => answerOf(api.GET("/api/v1/users/{id}/cases", byId(leaver.id))),
    enabled: isLeaving,
  });
  const uncovered = others.filter(({ deputyId }) => deputyId === leaver.id).map(({ name }) => name);

  const choice = isLeaving && (
    <>
      {open && open.total > 0 && (
        <NativeSelect
          label={`Who takes their ${counted(open.total, "unfinished case")}?`}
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
  return { choice, heirId: (isLeaving && heirId) || undefined };
}
