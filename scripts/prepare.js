// npm runs this on every install. Only a package needs a build: `npm pack`, or an install from a git URL.
import { build, install } from "./setup.js";

const { npm_command: command, INIT_CWD: calledFrom } = process.env;
if (command === "pack" || command === "publish" || calledFrom !== process.cwd()) {
  install();
  build();
}
