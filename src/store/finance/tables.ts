export type FinanceTables = Record<never, never>;
