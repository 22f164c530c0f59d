import { Badge, Progress, SimpleGrid, Text } from "@mantine/core";
import { useMe, useWorkspace } from "../api/queries.ts";
import { ClaimTerms } from "../claims/claim-terms.tsx";
import { Tariffs } from "../free-time/tariffs.tsx";
import { ItemDefaults } from "../freight/item-defaults.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";
import { Page } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { LatenessCosts } from "./lateness-costs.tsx";
import { OnwardTimes } from "./onward-times.tsx";
import { PolicyModal } from "./policy-modal.tsx";
import { Sending } from "./sending.tsx";
import { type Policy, ratesOf, termsOf } from "./terms.ts";
import { Versions } from "./versions.tsx";

const asMonth = new Intl.DateTimeFormat("en-GB", {
  month: "long",
  year: "numeric",
  timeZone: "UTC",
});

export function PolicyPage() {
  const { policy } = useWorkspace();
  const mayChange = useMe().may("administer");
  const terms = termsOf(policy);
  const term = (label: keyof typeof terms, note: string) => (
    <Fact label={label} note={note}>
      {terms[label]}
    </Fact>
  );

  return (
    <Page
      title="Policy"
      badges={<Badge>Version {policy.version}</Badge>}
      description="Who may spend how much. Only an admin can change that."
      actions={
        mayChange && (
          <ModalButton label="Change the policy" variant="filled">
            {(close) => <PolicyModal policy={policy} onClose={close} />}
          </ModalButton>
        )
      }
    >
      <Section
        title="Approval"
        description="Limits count all spend on a shipment, so splitting a purchase does not get round them."
      >
        <Facts tiles>
          {term("Operator limit", "Operators approve up to this.")}
          {term("Absolute cap", "Managers and admins approve up to this, and nobody above it.")}
          {term("Plan cap", "The most that one rescue plan may come to.")}
          {term("Two-person rule", "When on, a proposer cannot approve above the operator limit.")}
          {term("Price tolerance", "A carrier's price that differs by more goes to a manager.")}
          {term(
            "Deputy after",
            "An approval that waits longer, or whose quote is running out, goes to the approver's deputy.",
          )}
        </Facts>
      </Section>

      <SimpleGrid cols={{ base: 1, md: 3 }}>
        <Budget />
        <Rates policy={policy} />
        <Section title="Assumed if a quote does not say">
          <Facts>
            <Fact label="Valid for">{terms["Default quote validity"]}</Fact>
            <Fact label="ETA confidence">{Math.round(policy.defaultConfidence * 100)}%</Fact>
          </Facts>
        </Section>
      </SimpleGrid>

      <LatenessCosts policy={policy} />
      <Tariffs />
      <ClaimTerms />
      <OnwardTimes />
      <ItemDefaults />
      <Sending />
      <Versions />
    </Page>
  );
}

function Budget() {
  const { policy, month, monthSpend } = useWorkspace();
  const { monthlyBudget } = policy;
  const spent = Number(monthSpend.amount);
  const budget = Number(monthlyBudget?.amount);
  const percent = spent >= budget ? 100 : (100 * spent) / budget;

  return (
    <Section title={`Budget for ${asMonth.format(new Date(month))}`}>
      <Facts>
        <Fact label="Spent or held">{formatMoney(monthSpend)}</Fact>
        <Fact label="Budget">{termsOf(policy)["Monthly budget"]}</Fact>
      </Facts>
      {monthlyBudget && (
        <Progress
          mt="sm"
          aria-label="Budget used"
          value={percent}
          color={percent < 100 ? "brand" : "red"}
        />
      )}
    </Section>
  );
}

function Rates({ policy }: { policy: Policy }) {
  const rates = Object.entries(ratesOf(policy));
  return (
    <Section title="Exchange rates">
      {rates.length === 0 ? (
        <Text size="sm" c="dimmed">
          There are none, so only quotes in {policy.currency} can be approved.
        </Text>
      ) : (
        <Facts>
          {rates.map(([unit, worth]) => (
            <Fact key={unit} label={unit}>
              {worth}
            </Fact>
          ))}
        </Facts>
      )}
    </Section>
  );
}
