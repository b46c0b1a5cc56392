// Rename Symbol: a refusal is final, and an undo is on disk.
import {
  type Disposable,
  type TextDocumentChangeEvent,
  TextDocumentChangeReason,
  Uri,
  WorkspaceEdit,
  workspace,
} from "vscode";
import {
  type LanguageClient,
  RenameFile,
  type RenameMiddleware,
  RenameRequest,
  type WorkspaceEdit as ServerEdit,
} from "vscode-languageclient/node";
import { replaced } from "./edits";
import { messageOf, warn } from "./messages";

const WIKI_LINK = /\[\[[^\]\n]*\]\]/;
const MOST_REMEMBERED = 20;

interface EditedNote {
  before: string;
  after: string;
  isMoved: boolean;
  isUndone: boolean;
}

/**
 * VS Code saves the notes that a rename edits, but not when it undoes or redoes that. It does move the file at once,
 * so the links on disk would be broken. This saves each note that is back at the text that it had on either side.
 */
export class SavedRenames implements Disposable {
  /** For each of the latest renames, the notes that it edits, by URI. */
  private renames: Map<string, EditedNote>[] = [];
  private readonly listener = workspace.onDidChangeTextDocument((event) => this.saveAfterUndo(event));

  /** Call before VS Code applies the edit. */
  async remember(edit: WorkspaceEdit, { documentChanges = [] }: ServerEdit): Promise<void> {
    if (documentChanges.length < 2 || !workspace.getConfiguration("files.refactoring").get("autoSave")) {
      return; // VS Code saves no such rename either.
    }
    const moved = documentChanges.filter(RenameFile.is).map(({ oldUri }) => Uri.parse(oldUri).toString());
    const notes = new Map<string, EditedNote>();
    await Promise.allSettled(
      edit.entries().map(async ([uri, edits]) => {
        const document = await workspace.openTextDocument(uri);
        const before = document.getText();
        const replacements = edits.map(({ range, newText }) => ({
          start: document.offsetAt(range.start),
          end: document.offsetAt(range.end),
          text: newText,
        }));
        const after = replaced(before, replacements);
        notes.set(uri.toString(), { before, after, isMoved: moved.includes(uri.toString()), isUndone: false });
      }),
    );
    this.renames = [...this.renames, notes].slice(-MOST_REMEMBERED);
  }

  dispose(): void {
    this.listener.dispose();
  }

  private saveAfterUndo({ document, reason }: TextDocumentChangeEvent): void {
    if (reason === undefined) {
      return;
    }
    const isUndo = reason === TextDocumentChangeReason.Undo;
    for (const notes of this.renames) {
      const note = notes.get(document.uri.toString());
      if (note && note.isUndone !== isUndo && document.getText() === (isUndo ? note.before : note.after)) {
        note.isUndone = isUndo;
        // A redo moves a note straight after editing it, and a save could then bring back the old name.
        if (isUndo || !note.isMoved) {
          void document.save();
        }
      }
    }
  }
}

/** After an error, VS Code would go on to its own rename, which knows no wiki links. */
export function finalRenames(currentClient: () => LanguageClient, saved: SavedRenames): RenameMiddleware {
  return {
    prepareRename: async (document, position, token, next) => {
      try {
        return await next(document, position, token);
      } catch (error) {
        // Claiming the link keeps it from VS Code. The rename itself then says why it cannot be done.
        const link = document.getWordRangeAtPosition(position, WIKI_LINK);
        if (!link) {
          throw error;
        }
        return link;
      }
    },
    // Not through `next`, which would only log the refusal.
    provideRenameEdits: async (document, position, newName, token) => {
      const client = currentClient();
      try {
        const params = { ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position), newName };
        const edit = await client.sendRequest(RenameRequest.type, params, token);
        if (!edit) {
          return new WorkspaceEdit();
        }
        const converted = await client.protocol2CodeConverter.asWorkspaceEdit(edit, token);
        await saved.remember(converted, edit);
        if (!client.validateWorkspaceEdit(edit)) {
          throw new Error("the notes changed meanwhile, so nothing was renamed");
        }
        return converted;
      } catch (error) {
        if (!token.isCancellationRequested) {
          void warn(messageOf(error));
        }
        return new WorkspaceEdit();
      }
    },
  };
}
