import { type CSSVariablesResolver, createTheme } from "@mantine/core";

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.5rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  primaryColor: "brand",
  primaryShade: { light: 7, dark: 7 },
  colors: {
    // biome-ignore format: a scale reads best on few lines
    brand: [
      "#eef2ff", "#dde4fd", "#b9c7f8", "#93a8f3", "#728dee",
      "#5574e8", "#4060de", "#2f4fd0", "#2642b4", "#1d3594",
    ],
    // biome-ignore format: a scale reads best on few lines
    dark: [
      "#e3e7ef", "#c3cad8", "#a3adc0", "#7d889e", "#343c4d",
      "#29303f", "#1f2531", "#181d27", "#11151c", "#0b0e13",
    ],
  },
  components: {
    // An open list takes the first Escape from its dialog, even an empty list that nobody can see.
    Autocomplete: { defaultProps: { openOnFocus: false } },
    Badge: {
      defaultProps: { variant: "light", radius: "sm" },
      styles: {
        root: {
          textTransform: "none",
          letterSpacing: 0,
          fontWeight: 600,
          minWidth: "var(--badge-min-width, max-content)",
        },
      },
    },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Paper: { defaultProps: { withBorder: true } },
  },
});

/** Mantine's own greys and tints are too faint for small text. These reach 4.5 to 1. */
export const colors: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--canvas": "#f5f6fa",
    "--mantine-color-text": "#161b26",
    "--mantine-color-dimmed": "#586174",
    "--mantine-color-placeholder": "#697285",
    "--mantine-color-error": "#b42318",
    "--mantine-color-red-filled": "#c62828",
    "--mantine-color-red-filled-hover": "#a91f1f",
    "--mantine-color-red-text": "#b42318",
    "--mantine-color-red-light-color": "#a11b12",
    "--mantine-color-teal-text": "#06684b",
    "--mantine-color-teal-light-color": "#055a41",
    "--mantine-color-green-light-color": "#1b6329",
    "--mantine-color-yellow-text": "#7a4a00",
    "--mantine-color-yellow-light-color": "#6b4100",
    "--mantine-color-orange-light-color": "#8f3405",
  },
  dark: {
    "--canvas": "var(--mantine-color-dark-8)",
    "--mantine-color-placeholder": "#939eb3",
    "--mantine-color-error": "#ff9c94",
    "--mantine-color-anchor": "var(--mantine-color-brand-3)",
    "--mantine-color-red-filled": "#c62828",
    "--mantine-color-red-filled-hover": "#a91f1f",
    "--mantine-color-yellow-light": "#3d2f0c",
    "--mantine-color-yellow-light-color": "#ffe08a",
  },
});
