import type { ReactNode } from "react";
import classes from "./facts.module.css";

/** A list of `Fact`s: labels on the left or, as `tiles`, above large figures. */
export function Facts({ tiles, children }: { tiles?: boolean; children: ReactNode }) {
  return <dl className={tiles ? classes.tiles : classes.rows}>{children}</dl>;
}

interface FactProps {
  label: string;
  /** A small line under the value. */
  note?: ReactNode;
  children: ReactNode;
}

/** A fact with no value is not shown. */
export function Fact({ label, note, children }: FactProps) {
  if (!children && children !== 0) return null;
  return (
    <div className={classes.fact}>
      <dt>{label}</dt>
      <dd>
        {children}
        {note && <small>{note}</small>}
      </dd>
    </div>
  );
}
