import { join } from "node:path";

// What any Next page costs, for the size of Inspectdeck's pages to be set beside.
const config = {
  turbopack: { root: join(import.meta.dirname, "../..") },
  agentRules: false,
  experimental: { agentUpgrade: false },
};

export default config;
