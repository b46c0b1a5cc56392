// The running server: starting it, calling its commands, and hearing what has changed.
import { homedir } from "node:os";
import {
  CodeActionTriggerKind,
  commands,
  type Disposable,
  EventEmitter,
  type ExtensionContext,
  type FileRenameEvent,
  MarkdownString,
  window,
  workspace,
} from "vscode";
import {
  type ClientCapabilities,
  DidRenameFilesNotification,
  ExecuteCommandRequest,
  LanguageClient,
  Message,
  State,
} from "vscode-languageclient/node";
import { followDisk } from "./disk";
import { PrivateCopy } from "./installing";
import { attempt, messageOf, Stop, stop, tell, warn } from "./messages";
import { paced } from "./pacing";
import { withFittedPicture } from "./pictures";
import { configuredProgram, onPath } from "./program";
import type { Arguments, Results, Workspace } from "./protocol";
import { finalRenames, SavedRenames } from "./renaming";
import { rootHolding } from "./roots";
import { serverSettings } from "./settings";
import type { Thresholds } from "./verbs";
import { plain } from "./words";

export type Phase = "idle" | "starting" | "running" | "missing" | "failed";
// biome-ignore lint/suspicious/noExplicitAny: each command's argument has a shape of its own.
export type Handler = (argument: any) => unknown;

export const NOTES = [
  { scheme: "file", language: "markdown" },
  { scheme: "untitled", language: "markdown" },
  { scheme: "file", pattern: "**/*.mdx" }, // It has a language only where another extension gives it one.
];

class Client extends LanguageClient {
  protected override fillInitializeParams(params: Parameters<LanguageClient["fillInitializeParams"]>[0]): void {
    super.fillInitializeParams(params);
    const capabilities: ClientCapabilities = params.capabilities;
    capabilities.experimental = {
      remind: { changed: true, hidesIds: true, indexing: true, looks: true, ownOutline: true, reloads: true },
    };
  }
}

/** VS Code itself shows some refusals, such as a rename's, and they quote the names of notes. */
function withPlainError(message: Message): Message {
  if (Message.isResponse(message) && message.error) {
    message.error.message = plain(message.error.message);
  }
  return message;
}

export class Server implements Disposable {
  readonly log = window.createOutputChannel("Remind", { log: true });
  /** Lenses and code actions that this editor shows better than the protocol can, by the server's command. */
  readonly takenOver = new Map<string, Handler>();
  /** Those of the workspaces that are being compiled, by name. */
  readonly indexing = new Map<string, { done: number; total: number }>();
  phase: Phase = "idle";
  failure = "";
  program?: string;
  workspaces: Workspace[] = [];

  private readonly changed = new EventEmitter<void>();
  private readonly statusChanged = new EventEmitter<void>();
  /** Nodes, heat or history may be different, whoever changed them. */
  readonly onDidChange = this.changed.event;
  readonly onDidChangeStatus = this.statusChanged.event;

  private readonly copy: PrivateCopy;
  private readonly renames = new SavedRenames();
  private client?: Client;
  private started = Promise.resolve();

  constructor(context: ExtensionContext) {
    this.copy = new PrivateCopy(context, this.log);
  }

  /** Starts it, or starts it again. With `install`, the private copy is made if no other is found. */
  start(install = false): Promise<void> {
    if (this.phase === "idle") {
      this.enter("starting");
    }
    this.started = this.started.then(async () => {
      await this.stop();
      this.enter("starting");
      try {
        this.program = configuredProgram() ?? onPath("remind-ls") ?? (await this.privateProgram(install));
        this.program ? await this.launch(this.program) : this.offerToInstall();
      } catch (error) {
        error instanceof Stop ? this.enter("missing") : this.fail(messageOf(error));
      }
    });
    return this.started;
  }

  /** Starts it, unless that has been done or tried. */
  wake(): Promise<void> {
    return this.phase === "idle" ? this.start() : this.started;
  }

  /** The server then mends the links, however long it has yet to take over its first compile. */
  async reportMoves(moves: FileRenameEvent["files"]): Promise<void> {
    await this.wake();
    if (!this.client || this.phase !== "running") {
      stop("remind-ls is not running, so links to what was moved were not mended.");
    }
    const files = moves.map(({ oldUri, newUri }) => ({ oldUri: oldUri.toString(), newUri: newUri.toString() }));
    await this.client.sendNotification(DidRenameFilesNotification.type, { files });
  }

  async call<Name extends keyof Results>(name: Name, argument: Arguments[Name]): Promise<Results[Name]> {
    await this.wake();
    if (!this.client || this.phase !== "running") {
      stop(this.failure || "remind-ls is not running. Click Remind in the status bar to see why.");
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command: `remind.${name}`, arguments: [argument] });
  }

  /** For what is drawn unasked, where a failure only means that there is nothing to draw. */
  async peek<Name extends keyof Results>(name: Name, argument: Arguments[Name]): Promise<Results[Name] | undefined> {
    try {
      return await this.call(name, argument);
    } catch (error) {
      this.log.debug(`${name}: ${messageOf(error)}`);
      return undefined;
    }
  }

  thresholds(uri: string): Thresholds {
    const holding = rootHolding(this.workspaces, uri, (root) => root.uri);
    return (holding ?? this.workspaces[0])?.thresholds ?? { cold: 0.1, hot: 0.5 };
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose(10_000).catch((error) => this.log.warn(messageOf(error)));
  }

  dispose(): void {
    this.renames.dispose();
    this.log.dispose();
  }

  private async privateProgram(install: boolean): Promise<string | undefined> {
    if (!this.copy.isCurrent && (install || this.copy.wasInstalled)) {
      await this.copy.install();
    }
    return this.copy.isCurrent ? this.copy.program : undefined;
  }

  private offerToInstall(): void {
    this.enter("missing");
    const offer = "Remind needs its server, remind-ls. Install it into a private Python environment?";
    void attempt(async () => {
      const answer = await tell(offer, "Install", "Set Its Path");
      await (answer === "Install" ? this.start(true) : answer && openSetting());
    });
  }

  private async launch(command: string): Promise<void> {
    this.log.info(`Starting ${command}`);
    const client: Client = new Client(
      "remind",
      "Remind",
      { command, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: NOTES,
        outputChannel: this.log,
        initializationOptions: serverSettings,
        initializationFailedHandler: () => false,
        connectionOptions: { messageStrategy: { handleMessage: (message, next) => next(withPlainError(message)) } },
        middleware: {
          ...finalRenames(() => client, this.renames),
          workspace: {
            configuration: ({ items }) => items.map(serverSettings),
            didRenameFiles: async () => {}, // `reportMoves` does this, also for moves made before the server ran.
          },
          // Every block has actions, so without this a light bulb would cover text wherever the cursor rests.
          provideCodeActions: (document, range, context, token, next) => {
            const isIdle = context.triggerKind === CodeActionTriggerKind.Automatic && range.isEmpty;
            return isIdle && !context.diagnostics.length ? [] : next(document, range, context, token);
          },
          provideHover: async (document, position, token, next) => {
            const hover = await next(document, position, token);
            const [first] = hover?.contents ?? [];
            if (hover?.range && first instanceof MarkdownString) {
              first.value = withFittedPicture(first.value, document.getText(hover.range), document.uri.toString());
            }
            return hover;
          },
          executeCommand: (name, args, next) => {
            const handler = this.takenOver.get(name);
            return attempt(() => (handler ? handler(args[0]) : next(name, args)));
          },
        },
      },
    );
    followDisk(client);
    client.onNotification("remind/changed", this.refresh);
    client.onNotification("remind/indexing", ({ name, done, total }) => {
      done < total ? this.indexing.set(name, { done, total }) : this.indexing.delete(name);
      this.statusChanged.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (this.client === client) {
        this.failure = newState === State.Stopped ? "remind-ls has stopped." : "";
        this.enter(newState === State.Running ? "running" : newState === State.Starting ? "starting" : "failed");
      }
    });
    this.client = client;
    await client.start();
  }

  /** Call when a setting changes. */
  sendSettings(): void {
    if (this.phase === "running") {
      void this.client?.sendNotification("workspace/didChangeConfiguration", {
        settings: { remind: serverSettings() },
      });
    }
  }

  async readStatus(): Promise<void> {
    this.workspaces = (await this.peek("editor.status", {}))?.workspaces ?? [];
  }

  private readonly refresh = paced(150, async () => {
    await this.readStatus();
    const isReady = this.phase === "running" && this.workspaces.every((one) => one.ready);
    void commands.executeCommand("setContext", "remind.ready", isReady);
    this.statusChanged.fire();
    this.changed.fire();
  });

  private enter(phase: Phase): void {
    this.phase = phase;
    this.failure = phase === "failed" ? this.failure : "";
    this.indexing.clear();
    void commands.executeCommand("setContext", "remind.phase", phase);
    this.statusChanged.fire();
    this.refresh();
  }

  private fail(message: string): void {
    this.failure = message;
    this.enter("failed");
    this.log.error(message);
    void warn(message, "Show the Log", "Set Its Path").then((answer) =>
      answer === "Show the Log" ? this.log.show() : answer && openSetting(),
    );
  }
}

export function openSetting(): Thenable<unknown> {
  return commands.executeCommand("workbench.action.openSettings", "remind.path");
}

export function followSettings(server: Server): Disposable[] {
  return [
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("remind.path") && server.phase !== "idle") {
        void server.start();
      } else if (event.affectsConfiguration("remind")) {
        server.sendSettings();
      }
    }),
    workspace.onDidGrantWorkspaceTrust(
      () => server.phase !== "idle" && workspace.getConfiguration("remind").get("path") && server.start(),
    ),
  ];
}
