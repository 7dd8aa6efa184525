import {
  CodeActionKind,
  commands,
  type Diagnostic,
  type ExtensionContext,
  env,
  languages,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { commandIn } from "../../../src/assistant/acp/command-list.js";
import { Assistant, type Bookmark, type Request } from "./assistant.js";
import { Buffers } from "./buffers.js";
import { inFront, problemRequest, quickFixes, selectionRequest } from "./editor-requests.js";
import type { FromPanel, Status } from "./messages.js";
import { chooseModel, chosenModel, forgetKey, modelLaunch } from "./model-choice.js";
import { openOutput, serveOutput } from "./output-view.js";
import { PANEL_ID, Panel } from "./panel.js";
import { Questions } from "./questions.js";
import { Review } from "./review.js";
import { Timeline } from "./timeline.js";
import { openPlace, shortPath } from "./workspace-paths.js";

const SET_UP = {
  trust: "workbench.trust.manage",
  folder: "vscode.openFolder",
  model: "forge.chooseModel",
};
const BOOKMARK = "conversation.v1";
/** A webview's own state is saved too late for a reload in a browser. */
const UNSENT = "unsent.v1";

export function activate(context: ExtensionContext): void {
  const { secrets, workspaceState } = context;
  const timeline = new Timeline(shortPath);
  const questions = new Questions(timeline);
  // In mid-review, a file would cover the diffs that the user is reading.
  const buffers = new Buffers(() => panel.hasFocus && questions.all.length === 0);
  const script = context.asAbsolutePath("server/dist/forge.js");
  const launch = async () => ({ script, ...(await modelLaunch(secrets)) });
  const assistant = new Assistant({ timeline, questions, buffers, launch });
  const folder = (): string => projectFolder(assistant);
  const status = (): Status => ({
    needs: missing(),
    busy: assistant.busy,
    model: chosenModel().agent,
    inFront: inFront(folder())?.label,
    wait: assistant.wait,
    offers: timeline.offers,
  });
  const panel: Panel = new Panel(Uri.joinPath(context.extensionUri, "media"), timeline, status);
  const review = new Review(questions, panel);
  let restored: Promise<void> | undefined;

  /** Brings the conversation back after a reload, when it is first needed. */
  async function restore(): Promise<void> {
    if (missing()) return;
    const bookmark = workspaceState.get<Bookmark>(BOOKMARK);
    const isOpen = bookmark !== undefined && openFolders().includes(bookmark.folder);
    restored ??= isOpen ? assistant.resume(bookmark) : Promise.resolve();
    await restored;
  }

  /** Every request passes here, since a hidden command can still be called. */
  async function send(make: () => Request | undefined | Promise<Request | undefined>): Promise<void> {
    if (missing() === "model") await chooseModel(secrets);
    if (missing()) return panel.reveal({ focus: true });
    if (assistant.busy) {
      void window.showInformationMessage("Forge is still at work. Answer its draft, or stop it first.");
      return;
    }
    const request = await make();
    if (!request) return;
    await Promise.all([restore(), panel.reveal({ focus: false })]);
    void assistant.send(request);
  }

  async function openEarlier(): Promise<void> {
    if (missing()) return panel.reveal({ focus: true });
    await restore();
    const choices = (await assistant.stored(folder())).map(({ sessionId, title, updatedAt }) => ({
      bookmark: { folder: folder(), sessionId },
      label: title ?? sessionId,
      description: updatedAt ? new Date(updatedAt).toLocaleString() : undefined,
    }));
    const placeHolder =
      choices.length > 0 ? "Go on with a conversation" : "This folder has no conversations yet";
    const chosen = await window.showQuickPick(choices, { placeHolder });
    if (chosen) await Promise.all([assistant.resume(chosen.bookmark), panel.reveal({ focus: true })]);
  }

  /** Without the list there are only no links and no choices for `@`. A server that can't start is reported on a message. */
  async function listFiles(): Promise<void> {
    if (!missing()) panel.showFiles(await assistant.files(folder()).catch(() => []));
  }

  function hear(message: FromPanel): unknown {
    switch (message.type) {
      case "ready":
        panel.showUnsent(workspaceState.get(UNSENT, ""));
        return restore();
      case "unsent":
        return workspaceState.update(UNSENT, message.text);
      case "send": {
        const command = commandIn(message.text);
        if (command?.name === "clear" && command.argument === "") return assistant.reset();
        const block = message.withInFront && !command ? inFront(folder())?.block() : undefined;
        return send(() => ({ folder: folder(), text: message.text, attached: block ? [block] : [] }));
      }
      case "reply":
        return message.ids.map((id) => questions.reply(id, message.reply));
      case "open-diff":
        return review.openDiffs(message.ids);
      case "open-output":
        return openOutput(message.id, message.kind);
      case "open-file":
        return openPlace(folder(), message.place);
      case "copy":
        return env.clipboard.writeText(message.text);
      case "list-files":
        return restore().then(listFiles);
      case "stop":
        return assistant.stop();
      case "retry":
        return missing() ?? assistant.retry();
      case "choose-model":
      case "set-up":
        return commands.executeCommand(SET_UP[missing() ?? "model"]);
    }
  }

  function settingsChanged(): void {
    if (assistant.busy) timeline.add({ type: "notice", text: "The model was changed, which ends the turn." });
    assistant.stop();
    assistant.disconnect();
    panel.showStatus();
  }

  panel.on("message", hear);
  questions.on("agreed", (edit) => buffers.expect(edit));
  assistant.on("bookmark", (bookmark) => void workspaceState.update(BOOKMARK, bookmark));
  assistant.on("changed", () => {
    void commands.executeCommand("setContext", "forge.busy", assistant.busy);
    panel.showStatus();
    if (assistant.busy) return;
    buffers.forgetAgreed();
    if (assistant.isConnected) void listFiles();
  });

  const handlers = {
    open: () => panel.reveal({ focus: true }),
    editSelection: () => send(() => window.activeTextEditor && selectionRequest(window.activeTextEditor)),
    fixProblem: (document: TextDocument, problem: Diagnostic) =>
      send(() => problemRequest(document, problem)),
    accept: (from: unknown) => review.answer("accept", from),
    reject: (from: unknown) => review.answer("reject", from),
    openDiff: (id: number) => review.openDiffs([id]),
    stop: () => assistant.stop(),
    newConversation: () => assistant.reset(),
    openEarlier,
    chooseModel: () => chooseModel(secrets),
    forgetKey: () => forgetKey(secrets),
  };

  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, handler]) => commands.registerCommand(`forge.${name}`, handler)),
    window.registerWebviewViewProvider(PANEL_ID, panel, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    languages.registerCodeActionsProvider({ scheme: "file" }, quickFixes, {
      providedCodeActionKinds: [CodeActionKind.QuickFix],
    }),
    review.register(),
    serveOutput(timeline),
    ...buffers.watch((path) => assistant.filesChanged([path])),
    window.onDidChangeActiveTextEditor(() => panel.showStatus()),
    window.onDidChangeTextEditorSelection(() => panel.showStatus()),
    workspace.onDidGrantWorkspaceTrust(() => panel.showStatus()),
    workspace.onDidChangeWorkspaceFolders(() => panel.showStatus()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("forge") && settingsChanged()),
    secrets.onDidChange(settingsChanged),
    { dispose: () => assistant.disconnect() },
  );
}

function missing(): Status["needs"] {
  if (!workspace.isTrusted) return "trust";
  if (openFolders().length === 0) return "folder";
  return chosenModel().agent === "" ? "model" : undefined;
}

function openFolders(): string[] {
  return workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
}

/** Of several folders, a conversation keeps to the one whose file was in front when it began. */
function projectFolder({ folder }: Assistant): string {
  const open = openFolders();
  const document = window.activeTextEditor?.document;
  const ofDocument = document && workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
  return open.find((path) => path === folder) ?? ofDocument ?? open[0] ?? "";
}
