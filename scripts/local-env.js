// Loaded ahead of `npm start` and `npm run dev`. What the shell has set wins over the file.
import { existsSync } from "node:fs";

if (existsSync(".env.local")) process.loadEnvFile(".env.local");
process.env.SCX_DATA_DIR ||= "data";
