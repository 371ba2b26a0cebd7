import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as vscode from "vscode";
import { messageOf, Outage } from "../notices";
import type { Health } from "../shared/messages";
import { type Notifications, type Options, PREFIX, type Requests } from "../shared/protocol";
import { Client } from "./client";
import { lookOutForPython } from "./lookout";
import { bundledPython, findPython, ISOLATED, NoPythonError, openPythonDownloads, probe } from "./python";

const PIN = "pinned";
const START_MS = 60_000;
const PING_MS = 2500;
const MISSED_PINGS = 4;
const CRASHES = { most: 5, withinMs: 60_000 };
const TIMEOUT_MS = { usual: 120_000, long: 1_800_000 };
const LONG: (keyof Requests)[] = ["search", "export", "diagnose"];

const CANNOT_START = "The sidecar cannot start. The log has the cause. If files are missing, reinstall the extension.";

/** The Python process: starts it, keeps it alive, and carries typed messages to and from it. */
export class Sidecar {
  health: Health = { state: "starting" };
  private readonly healthChanged = new vscode.EventEmitter<Health>();
  readonly onHealth = this.healthChanged.event;
  private readonly notified = new vscode.EventEmitter<[string, unknown]>();
  private client: Client | undefined;
  private child: ChildProcess | undefined;
  private outage: Outage | undefined;
  private lookout: vscode.Disposable | undefined;
  private restarts = Promise.resolve();
  private crashes: number[] = [];
  private missed = 0;
  private isDisposed = false;
  private readonly heartbeat = setInterval(() => this.ping(), PING_MS);

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    context.subscriptions.push(
      vscode.commands.registerCommand("sessionOutline.installPython", openPythonDownloads),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.configure()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("sessionOutline.pythonPath")) void this.restart();
        else if (event.affectsConfiguration("sessionOutline")) this.configure();
      }),
    );
  }

  async ask<M extends keyof Requests>(
    method: M,
    params: Requests[M][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[M][1]> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const wait = LONG.includes(method) ? TIMEOUT_MS.long : TIMEOUT_MS.usual;
      timer = setTimeout(() => reject(new Error("the sidecar did not answer in time")), wait);
    });
    const answer = this.running().then((client) =>
      client.sendRequest<Requests[M][1]>(PREFIX + method, params, ...(token ? [token] : [])),
    );
    return Promise.race([answer, late]).finally(() => clearTimeout(timer));
  }

  /** For state that is sent again after every restart, so that a failure to send it loses nothing. */
  tell<M extends keyof Requests>(method: M, params: Requests[M][0]): void {
    if (this.health.state === "running")
      this.ask(method, params).catch((error: unknown) => this.log.warn(`${method} failed: ${messageOf(error)}`));
  }

  on<N extends keyof Notifications>(name: N, listener: (params: Notifications[N]) => void): vscode.Disposable {
    return this.notified.event(([method, params]) => {
      if (method === name) listener(params as Notifications[N]);
    });
  }

  async pin(session: string | null): Promise<void> {
    await this.context.workspaceState.update(PIN, session ?? undefined);
    await this.ask("pin", { session });
  }

  restart(): Promise<void> {
    this.crashes = [];
    return this.startAgain();
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    clearInterval(this.heartbeat);
    this.endOutage();
    await this.stop();
  }

  /** One at a time, so that two quick changes of a setting leave one process. */
  private startAgain(): Promise<void> {
    if (this.health.state === "starting") this.child?.kill("SIGKILL"); // A start that hangs must not hold up its cure.
    const restart = this.restarts.then(async () => {
      const isLatest = () => this.restarts === restart && !this.isDisposed;
      if (!isLatest()) return;
      this.endOutage();
      this.setHealth({ state: "starting" });
      await this.stop();
      try {
        await this.start();
        this.setHealth({ state: "running" });
      } catch (error) {
        if (isLatest()) this.couldNotStart(error);
      }
    });
    this.restarts = restart;
    return restart;
  }

  private async start(): Promise<void> {
    const { extensionPath } = this.context;
    const bundled = bundledPython(extensionPath, this.log);
    if (bundled) {
      try {
        return await this.connect(bundled);
      } catch (error) {
        if (await probe(bundled, extensionPath)) throw error; // It runs, so another Python would do no better.
        this.log.warn(`Python: the bundled one does not run on this machine: ${messageOf(error)}`);
      }
    }
    await this.connect(await findPython(extensionPath, this.log));
  }

  private async connect(python: string): Promise<void> {
    if (this.isDisposed) throw new Error("the window is closing");
    const options = { cwd: this.context.extensionPath, windowsHide: true };
    const child = spawn(python, [...ISOLATED, this.context.asAbsolutePath("server/launch.py")], options);
    await once(child, "spawn");
    this.child = child;
    const closed = () => {
      if (this.client === client) this.crashed();
    };
    const client: Client = new Client(child, this.log, () => this.options(), closed);
    for (const name of ["change", "sessionsChanged", "attention", "wait", "hits"] satisfies (keyof Notifications)[]) {
      client.onNotification(PREFIX + name, (params: unknown) => this.notified.fire([name, params]));
    }
    const ended = once(child, "exit").then(() => Promise.reject(new Error("the process ended")));
    const deadline = setTimeout(() => child.kill("SIGKILL"), START_MS);
    try {
      await Promise.race([client.start(), ended]);
      if (!client.isRunning()) throw new Error("the connection was closed");
      this.client = client;
    } catch (error) {
      child.kill("SIGKILL");
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }

  private async stop(): Promise<void> {
    const { client, child } = this;
    this.client = this.child = undefined;
    if (client?.isRunning()) await client.dispose(1000).catch(() => undefined);
    child?.kill("SIGKILL");
  }

  private couldNotStart(error: unknown): void {
    if (error instanceof NoPythonError) {
      this.fail(error.message);
      this.lookout = lookOutForPython(this.context.extensionPath, () => void this.restart());
    } else {
      this.log.error(`Starting the sidecar failed: ${messageOf(error)}`);
      this.fail(CANNOT_START);
    }
  }

  private crashed(): void {
    this.client = undefined;
    this.child?.kill("SIGKILL");
    this.crashes = [...this.crashes, Date.now()].filter((time) => Date.now() - time < CRASHES.withinMs);
    if (this.crashes.length > CRASHES.most) this.fail("The sidecar stops again and again. The log has the cause.");
    else void this.startAgain();
  }

  private ping(): void {
    if (this.health.state !== "running") return;
    if (++this.missed > MISSED_PINGS) {
      this.log.warn("The sidecar has stopped answering, and is being restarted.");
      this.child?.kill("SIGKILL");
    } else
      this.ask("ping", {}).then(
        () => (this.missed = 0),
        () => undefined,
      );
  }

  private fail(reason: string): void {
    this.log.error(reason);
    this.outage = Outage.begin(reason);
    this.setHealth({ state: "failed", reason });
  }

  private endOutage(): void {
    this.outage?.dispose();
    this.lookout?.dispose();
    this.outage = this.lookout = undefined;
  }

  private setHealth(health: Health): void {
    this.missed = 0;
    this.healthChanged.fire((this.health = health));
  }

  private async running(): Promise<Client> {
    while (this.health.state === "starting") {
      await new Promise<void>((resolve) => {
        const listener = this.onHealth(() => {
          listener.dispose();
          resolve();
        });
      });
    }
    if (this.outage) throw this.outage;
    if (!this.client) throw new Error("the sidecar has stopped");
    return this.client;
  }

  private configure(): void {
    this.running()
      .then((client) => client.sendNotification("workspace/didChangeConfiguration", { settings: this.options() }))
      .catch(() => undefined);
  }

  private options(): Options {
    const settings = vscode.workspace.getConfiguration("sessionOutline");
    return {
      sources: settings.get("sources"),
      locations: settings.get("locations"),
      previousPaths: settings.get("previousPaths"),
      trusted: vscode.workspace.isTrusted,
      pinned: this.context.workspaceState.get<string>(PIN) ?? null,
    };
  }
}
