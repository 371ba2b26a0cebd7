// Where programs may be, as pure functions of a machine, so that every system's rules are tested on any.
import * as path from "node:path";

export interface Machine {
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
  home: string;
  workspace: string[];
  /** The names in a folder, or none if it cannot be listed. */
  list: (folder: string) => string[];
}

const PYTHON = /^python(3(\.\d+)?)?(\.exe)?$/i;

/** Every Python worth trying, best first, each with how it was found. */
export function pythonCandidates(machine: Machine): { file: string; how: string }[] {
  const { join } = rules(machine);
  const within = (folders: string[], how: string) =>
    folders.flatMap((folder) => byVersion(machine.list(folder)).map((name) => ({ file: join(folder, name), how })));
  const found = [
    ...within(pathFolders(machine), "on PATH"),
    ...(machine.platform === "win32" ? onPath(machine, "py").map((file) => ({ file, how: "the py launcher" })) : []),
    ...within(uvFolders(machine), "installed by uv"),
    ...within(usualFolders(machine), "in a usual folder"),
  ].filter(({ file }, index, all) => all.findIndex((other) => other.file === file) === index);

  // Apple's stub opens an installer, and the Store's may be no more than an advertisement.
  const isApples = (file: string) => machine.platform === "darwin" && file === "/usr/bin/python3";
  const isStores = (file: string) => /\\WindowsApps\\/i.test(file);
  const usable = found.filter(({ file }) => !isApples(file) && !isSuppliedByWorkspace(machine, file));
  return [...usable.filter(({ file }) => !isStores(file)), ...usable.filter(({ file }) => isStores(file))];
}

/** Where a program is on PATH or in the folders that installers use, leaving out any copy that the workspace holds. */
export function onPath(machine: Machine, name: string): string[] {
  const { join } = rules(machine);
  const names = machine.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  const usual = [join(machine.home, ".local", "bin"), ...(machine.platform === "win32" ? [] : UNIX_FOLDERS)];
  return [...new Set([...pathFolders(machine), ...usual])]
    .flatMap((folder) => {
      const present = machine.list(folder).map((file) => (machine.platform === "win32" ? file.toLowerCase() : file));
      return names.filter((file) => present.includes(file)).map((file) => join(folder, file));
    })
    .filter((file) => !isSuppliedByWorkspace(machine, file));
}

export function isSuppliedByWorkspace(machine: Machine, file: string): boolean {
  const { relative, isAbsolute, sep } = rules(machine);
  const holds = (folder: string, inner: string) => {
    const way = relative(folder, inner);
    return way.split(sep)[0] !== ".." && !isAbsolute(way);
  };
  // A window on the home folder, or above it, holds the user's own programs.
  return machine.workspace.some((folder) => holds(folder, file) && !holds(folder, machine.home));
}

const UNIX_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/usr/bin"];

/** Its functions use no `this`, though they are declared as methods. */
type Rules = { [Name in keyof path.PlatformPath]: path.PlatformPath[Name] };

function rules(machine: Machine): Rules {
  return machine.platform === "win32" ? path.win32 : path.posix;
}

function pathFolders(machine: Machine): string[] {
  const { delimiter, isAbsolute } = rules(machine);
  const folders = (machine.env.PATH ?? machine.env.Path ?? "").split(delimiter);
  return folders.map((folder) => folder.replace(/^"|"$/g, "")).filter((folder) => isAbsolute(folder));
}

function byVersion(names: string[]): string[] {
  const rank = (name: string) => Number(/^python3\.(\d+)/i.exec(name)?.[1] ?? (/^python3/i.test(name) ? 101 : 100));
  return names.filter((name) => PYTHON.test(name) && rank(name) >= 11).sort((a, b) => rank(b) - rank(a));
}

/** The folders of programs under a folder that has one installation for each version, newest first. */
function installations(machine: Machine, parent: string | undefined): string[] {
  if (!parent) return [];
  const names = machine.list(parent).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return names.map((name) => rules(machine).join(parent, name, machine.platform === "win32" ? "" : "bin"));
}

function uvFolders(machine: Machine): string[] {
  const { env, home, platform } = machine;
  const { join } = rules(machine);
  const data = platform === "win32" ? env.APPDATA : (env.XDG_DATA_HOME ?? join(home, ".local", "share"));
  return installations(machine, env.UV_PYTHON_INSTALL_DIR ?? (data && join(data, "uv", "python")));
}

function usualFolders(machine: Machine): string[] {
  const { env, home, platform } = machine;
  const { join } = rules(machine);
  const conda = ["miniforge3", "miniconda3", "anaconda3"].map((name) => join(home, name));
  if (platform === "win32") {
    return [
      ...installations(machine, env.LOCALAPPDATA && join(env.LOCALAPPDATA, "Programs", "Python")),
      ...installations(machine, env.ProgramFiles).filter((folder) => /\\Python\d+$/i.test(folder)),
      ...conda,
    ];
  }
  return [
    join(home, ".local", "bin"),
    ...UNIX_FOLDERS,
    ...installations(machine, platform === "darwin" ? "/Library/Frameworks/Python.framework/Versions" : undefined),
    ...installations(machine, join(home, ".pyenv", "versions")),
    ...conda.map((folder) => join(folder, "bin")),
  ];
}
