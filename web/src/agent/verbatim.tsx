import { Code } from "@mantine/core";
import classes from "./agent.module.css";

/** Control and formatting characters, but for tab and newline. They can hide or reorder text. */
const unseen = /[^\P{Cc}\t\n]|\p{Cf}/gu;

/** Every character of it, wrapped and never scrolled, so that none is out of sight. */
export function Verbatim({ children: text }: { children: string }) {
  return (
    <Code block className={classes.verbatim}>
      {text.replace(unseen, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}
    </Code>
  );
}
