import { notifications } from "@mantine/notifications";
import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";

export type Action<Input, Result = unknown> = UseMutationResult<Result, Error, Input>;

interface ActionOptions<Result> {
  onDone?(result: Result): unknown;
  /** A lone button sets this, since it has no form to show a refusal in. */
  toastRefusal?: boolean;
}

/** An action is never repeated by itself, and every query is read again whatever its outcome. */
export function useAction<Result, Input = void>(
  write: (input: Input) => Promise<Result>,
  { onDone, toastRefusal }: ActionOptions<Result> = {},
): Action<Input, Result> {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: write,
    async onSuccess(result) {
      await onDone?.(result);
      await queries.invalidateQueries();
    },
    onError({ message }) {
      if (toastRefusal) notifications.show({ color: "red", message, autoClose: 10_000 });
      void queries.invalidateQueries();
    },
  });
}
