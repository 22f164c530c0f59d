import { Autocomplete } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../../api/client.ts";
import type { QuoteForm } from "./quote-form.ts";

/** Choosing a recent provider also brings back the mode and currency of their last quote. */
export function ProviderInput({ form }: { form: QuoteForm }) {
  const { data } = useQuery({
    queryKey: ["providers"],
    queryFn: () => answerOf(api.GET("/api/v1/providers")),
  });
  const recent = data?.items ?? [];

  function recall(name: string) {
    const last = recent.find((provider) => provider.name === name);
    if (!last) return;
    form.setValues(({ price }) => ({
      mode: last.mode,
      // An amount that is already typed keeps its currency.
      price: price?.amount ? price : { amount: "", currency: last.currency },
    }));
  }

  return (
    <Autocomplete
      label="Provider"
      placeholder={recent.length > 0 ? "Type, or ↓ for recent ones" : undefined}
      required
      data-autofocus
      data={recent.map(({ name }) => name)}
      limit={6}
      openOnFocus={false}
      comboboxProps={{ keepMounted: false }}
      onOptionSubmit={recall}
      {...form.getInputProps("provider")}
    />
  );
}
