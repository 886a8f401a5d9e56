import { writeFileSync } from "node:fs";
import { findingsPage } from "./findings-page";

writeFileSync("docs/findings.md", await findingsPage());
