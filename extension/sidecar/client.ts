import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

/** The language client for one process. It never restarts it, and never shows a message: `Sidecar` does both. */
export class Client extends LanguageClient {
  constructor(child: ChildProcess, log: vscode.LogOutputChannel, options: () => unknown, closed: () => void) {
    // At the log level Trace the client would write whole messages, and so transcript text, to the log.
    const silent = Object.create(log, {
      logLevel: { value: vscode.LogLevel.Off },
      onDidChangeLogLevel: { value: new vscode.EventEmitter().event },
    }) as vscode.LogOutputChannel;
    super("sessionOutline", "Claude Session Outline", () => Promise.resolve(child), {
      outputChannel: log,
      traceOutputChannel: silent,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: options,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          closed();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
  }

  /** Some errors ask for a notification whatever the options say. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export function isConnectionLost(error: unknown): boolean {
  const codes: number[] = [
    ErrorCodes.PendingResponseRejected,
    ErrorCodes.ConnectionInactive,
    ErrorCodes.MessageWriteError,
  ];
  return error instanceof ResponseError && codes.includes(error.code);
}
