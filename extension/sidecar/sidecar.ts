import { type ChildProcess, spawn } from "node:child_process";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { messageOf, showFailure } from "../notices";
import type { Health } from "../shared/messages";
import { type Notifications, type Options, PREFIX, type Requests } from "../shared/protocol";
import { findPython, ISOLATED } from "./python";

const PIN = "pinned";
const PING_MS = 2500;
const MISSED_PINGS = 4;
const CRASHES = { most: 5, withinMs: 60_000 };
const TIMEOUT_MS = { usual: 120_000, long: 1_800_000 };
const LONG: (keyof Requests)[] = ["search", "export", "diagnose"];

/** The Python process: starts it, keeps it alive, and carries typed messages to and from it. */
export class Sidecar {
  health: Health = { state: "starting" };
  private readonly healthChanged = new vscode.EventEmitter<Health>();
  readonly onHealth = this.healthChanged.event;
  private readonly notified = new vscode.EventEmitter<[string, unknown]>();
  private client: LanguageClient | undefined;
  private child: ChildProcess | undefined;
  private restarts = Promise.resolve();
  private crashes: number[] = [];
  private missed = 0;
  private readonly heartbeat = setInterval(() => this.ping(), PING_MS);

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    context.subscriptions.push(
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

  /** One at a time, so that two quick changes of a setting leave one process. */
  restart(): Promise<void> {
    return (this.restarts = this.restarts.then(async () => {
      this.setHealth({ state: "starting" });
      await this.stop();
      this.crashes = [];
      try {
        this.client = this.newClient(await findPython(this.context.extensionPath, this.log));
        await this.client.start();
      } catch (error) {
        this.fail(messageOf(error));
      }
    }));
  }

  async dispose(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.stop();
  }

  private async stop(): Promise<void> {
    const { client, child } = this;
    this.client = this.child = undefined;
    if (client?.isRunning()) await client.dispose(1000).catch(() => undefined);
    child?.kill("SIGKILL");
  }

  private newClient(python: string): LanguageClient {
    const launch = () => {
      const options = { cwd: this.context.extensionPath, windowsHide: true };
      this.child = spawn(python, [...ISOLATED, this.context.asAbsolutePath("server/launch.py")], options);
      this.child.on("error", (error) => this.fail(`Python cannot be started: ${error.message}`));
      return Promise.resolve(this.child);
    };
    // At the log level Trace the client would write whole messages, and so transcript text, to the log.
    const silent = Object.create(this.log, {
      logLevel: { value: vscode.LogLevel.Off },
      onDidChangeLogLevel: { value: new vscode.EventEmitter().event },
    }) as vscode.LogOutputChannel;
    const client: LanguageClient = new LanguageClient("sessionOutline", "Claude Session Outline", launch, {
      outputChannel: this.log,
      traceOutputChannel: silent,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => this.options(),
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: this.client === client ? this.crashed() : CloseAction.DoNotRestart, handled: true }),
      },
    });
    for (const name of ["change", "sessionsChanged", "attention", "wait", "hits"] satisfies (keyof Notifications)[]) {
      client.onNotification(PREFIX + name, (params: unknown) => this.notified.fire([name, params]));
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running && this.client === client) this.setHealth({ state: "running" });
    });
    return client;
  }

  private crashed(): CloseAction {
    this.child?.kill("SIGKILL");
    this.crashes = [...this.crashes, Date.now()].filter((time) => Date.now() - time < CRASHES.withinMs);
    if (this.health.state !== "running" || this.crashes.length > CRASHES.most) {
      this.fail("The sidecar stops again and again. The log has the cause.");
      return CloseAction.DoNotRestart;
    }
    this.setHealth({ state: "starting" });
    return CloseAction.Restart;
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
    if (this.health.state === "failed") return;
    this.log.error(reason);
    this.setHealth({ state: "failed", reason });
    void showFailure(reason, { "Open Settings": "openSettings", "Try Again": "restart", "Show Logs": "showLogs" });
  }

  private setHealth(health: Health): void {
    this.missed = 0;
    this.healthChanged.fire((this.health = health));
  }

  private async running(): Promise<LanguageClient> {
    while (this.health.state === "starting") {
      await new Promise<void>((resolve) => {
        const listener = this.onHealth(() => {
          listener.dispose();
          resolve();
        });
      });
    }
    if (this.health.state === "failed") throw new Error(this.health.reason);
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
