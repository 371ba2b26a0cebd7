// Locks the dependencies of pyproject.toml in requirements/. With --python, also the newest bundled interpreter.
import { bundle, ensure, inEnvironment, install, makeEnvironment, PIP, run, setUpPython } from "./setup.mjs";

ensure(".cache/uv", [], () => {
  makeEnvironment(".cache/uv");
  install(inEnvironment("python", ".cache/uv"), [...PIP, "uv"]);
});
const compile = ["pip", "compile", "pyproject.toml", "--universal", "--python-version=3.11", "--generate-hashes"];
const plain = ["--quiet", "--no-header", "--no-annotate"];
const uv = inEnvironment("uv", ".cache/uv");
run(uv, [...compile, ...plain, "--output-file=requirements/bundle.txt"]);
run(uv, [...compile, ...plain, "--group=dev", "--constraint=requirements/bundle.txt", "-o", "requirements/dev.txt"]);
setUpPython();
if (process.argv.includes("--python")) bundle("lock");
