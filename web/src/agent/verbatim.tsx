import { Code } from "@mantine/core";
import classes from "./agent.module.css";

/** These characters can hide or reorder text, so they are shown as escapes. */
const unseen = /[^\P{Cc}\t\n]|\p{Cf}/gu;

/** The text wraps and never scrolls, so that no part of it is out of sight. */
export function Verbatim({ children: text }: { children: string }) {
  return (
    <Code block className={classes.verbatim}>
      {text.replace(unseen, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}
    </Code>
  );
}
