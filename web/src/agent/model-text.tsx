import { Box } from "@mantine/core";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import classes from "./agent.module.css";

/** No link, image, heading or checkbox: nothing that loads, leads away or looks like our own. */
const allowedElements =
  "p strong em del code pre ul ol li br blockquote table thead tbody tr th td".split(" ");

/** A model's words. HTML in them is shown as the text that it is. */
export function ModelText({ children }: { children: string }) {
  return (
    <Box className={classes.modelText} dir="auto">
      <Markdown remarkPlugins={[remarkGfm]} allowedElements={allowedElements} unwrapDisallowed>
        {children}
      </Markdown>
    </Box>
  );
}
