// Makes a refused rename final. After an error, VS Code would go on to its own rename, which knows no wiki links.
import { WorkspaceEdit } from "vscode";
import { type LanguageClient, type RenameMiddleware, RenameRequest } from "vscode-languageclient/node";
import { messageOf, warn } from "./messages";

const WIKI_LINK = /\[\[[^\]\n]*\]\]/;

export function finalRenames(currentClient: () => LanguageClient): RenameMiddleware {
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
        if (edit && !client.validateWorkspaceEdit(edit)) {
          throw new Error("the notes changed meanwhile, so nothing was renamed");
        }
        return (await client.protocol2CodeConverter.asWorkspaceEdit(edit, token)) ?? new WorkspaceEdit();
      } catch (error) {
        if (!token.isCancellationRequested) {
          void warn(messageOf(error));
        }
        return new WorkspaceEdit();
      }
    },
  };
}
