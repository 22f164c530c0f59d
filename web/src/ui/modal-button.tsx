import { Button, type ButtonProps } from "@mantine/core";
import { useDisclosure, useFocusReturn } from "@mantine/hooks";
import type { ReactNode } from "react";

interface ModalButtonProps extends Omit<ButtonProps, "children"> {
  label: string;
  children(close: () => void): ReactNode;
}

/** The modal is made anew on each press, so a form never opens with old answers in it. */
export function ModalButton({ label, children, ...button }: ModalButtonProps) {
  const [opened, { open, close }] = useDisclosure();
  useFocusReturn({ opened });
  return (
    <>
      <Button variant="default" {...button} onClick={open}>
        {label}
      </Button>
      {opened && children(close)}
    </>
  );
}
