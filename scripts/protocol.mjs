import { python, run, setUpPython } from "./setup.mjs";

setUpPython();
run(python, ["scripts/protocol.py", "extension/shared/protocol.ts"]);
