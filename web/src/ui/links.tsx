import { Anchor, type AnchorProps, Button, type ButtonProps } from "@mantine/core";
import { createLink } from "@tanstack/react-router";
import type { Ref } from "react";

type WithRef<Props> = Props & { ref?: Ref<HTMLAnchorElement> };

export const TextLink = createLink((props: WithRef<AnchorProps>) => <Anchor inherit {...props} />);

export const ButtonLink = createLink((props: WithRef<ButtonProps>) => (
  <Button component="a" {...props} />
));
