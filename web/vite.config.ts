import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

/** Left to itself, the bundler makes a file of each icon, and a page then takes sixty requests. */
const shared = {
  name: "shared",
  test: /web[\\/]src|@mantine[\\/](?!charts)|@tabler|@tanstack/,
  minShareCount: 2,
};

export default defineConfig({
  plugins: [react()],
  envDir: false,
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { output: { codeSplitting: { groups: [shared] } } },
  },
});
