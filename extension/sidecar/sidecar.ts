import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { messageOf, Outage, showFailure } from "../notices";
import type { Health } from "../shared/messages";
import { type Act, type Memory, type Notifications, type Options, PREFIX, type Requests } from "../shared/protocol";
import { Client, isConnectionLost } from "./client";
import { lookOutForPython } from "./lookout";
import { settingsOfSidecar } from "./options";
import {
  bundledPython,
  complaintAboutSetting,
  findPython,
  ISOLATED,
  NoPythonError,
  openPythonDownloads,
  probe,
} from "./python";

const PIN = "pinned";
const MEMORY = "memory";
const START_MS = 60_000;
const EXIT_MS = 500;
const KILLS = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"];
const PING_MS = 2500;
const MISSED_PINGS = 4;
const CRASHES = { most: 5, withinMs: 60_000 };
const TIMEOUT_MS = { usual: 120_000, long: 1_800_000 };
const LONG: (keyof Requests)[] = ["search", "export", "diagnose"];

/** How often a request is sent, if the sidecar stops each time before it answers. */
const TRIES = 3;
const NOTIFICATIONS: (keyof Notifications)[] = [
  "change",
  "sessionsChanged",
  "board",
  "attention",
  "wait",
  "finished",
  "expiring",
  "remember",
  "hits",
];

const CANNOT_START = "The sidecar cannot start. The log has the cause. If files are missing, reinstall the extension.";

/** The process was killed while it started, which says nothing against the next one. */
class KilledError extends Error {}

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
  private shown: Act | undefined;
  private isDisposed = false;
  private readonly heartbeat = setInterval(() => this.ping(), PING_MS);

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    context.subscriptions.push(
      vscode.commands.registerCommand("sessionOutline.installPython", openPythonDownloads),
      this.on("remember", (memory) => void context.workspaceState.update(MEMORY, memory)),
      this.on("attention", ({ shown }) => (this.shown = shown ? { session: shown, at: Date.now() } : undefined)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.configure()),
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
    const answer = this.send(method, params, token) as Promise<Requests[M][1]>;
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

  /** As `pin`, but a sidebar that follows goes on doing so. */
  async show(session: string): Promise<void> {
    await this.context.workspaceState.update(PIN, (await this.ask("show", { session })) ?? undefined);
  }

  restart(): Promise<void> {
    const complaint = complaintAboutSetting();
    if (complaint) void showFailure(complaint, { "Open Settings": "openSettings" }, "pythonPath");
    this.crashes = [];
    return this.startAgain();
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    clearInterval(this.heartbeat);
    this.endOutage();
    await this.stop();
  }

  private async send(method: keyof Requests, params: unknown, token?: vscode.CancellationToken): Promise<unknown> {
    for (let tries = 1; ; tries++) {
      const client = await this.running();
      try {
        return await client.sendRequest(PREFIX + method, params, ...(token ? [token] : []));
      } catch (error) {
        if (!isConnectionLost(error) && client.isRunning()) throw error;
        // A search has streamed some of its hits already.
        if (tries === TRIES || method === "search")
          throw new Error("the sidecar stopped before it answered", { cause: error });
        if (this.client === client) this.crashed();
      }
    }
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
        // If it runs, another Python would do no better. The system can kill one that it does not let run.
        if (await probe(bundled, extensionPath)) throw error;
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
    for (const name of NOTIFICATIONS) {
      client.onNotification(PREFIX + name, (params: unknown) => this.notified.fire([name, params]));
    }
    const ended = once(child, "exit").then(() => Promise.reject(new Error("the process ended")));
    const deadline = setTimeout(() => child.kill("SIGKILL"), START_MS);
    try {
      await Promise.race([client.start(), ended]);
      if (!client.isRunning()) throw new Error("the connection was closed");
      this.client = client;
    } catch (error) {
      // The connection closes a moment before the end of the process is known.
      await Promise.race([ended.catch(() => undefined), delay(EXIT_MS)]);
      const wasKilled = !child.killed && KILLS.includes(child.signalCode ?? "");
      child.kill("SIGKILL");
      throw wasKilled ? new KilledError("the process was killed") : error;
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
      if (error instanceof KilledError || this.crashes.length) this.crashed();
      else this.fail(CANNOT_START);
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
    if (this.shown && this.health.state === "running") this.shown.at = Date.now();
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
    const stored = this.context.workspaceState;
    const [pinned, memory] = [stored.get<string>(PIN) ?? null, stored.get<Memory>(MEMORY)];
    return { ...settingsOfSidecar(), pinned, memory, shown: this.shown };
  }
}
