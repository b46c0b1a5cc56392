// Finds the server: the setting, then PATH, then the private copy.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { workspace } from "vscode";

export const EXECUTABLE_SUFFIX = process.platform === "win32" ? ".exe" : "";

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over, since they could lead into the folder that is open. */
export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name + EXECUTABLE_SUFFIX)).find(isExecutable);
}

/** The program that `remind.path` names. A setting that leads nowhere is an error, not a reason to run another. */
export function configuredProgram(): string | undefined {
  const settings = workspace.getConfiguration("remind");
  const given = workspace.isTrusted ? settings.get("path") : settings.inspect("path")?.globalValue;
  if (typeof given !== "string" || !given.trim()) {
    return undefined;
  }
  const name = given.trim().replace(/^~(?=[\\/])/, homedir);
  const isBare = !/[\\/]/.test(name);
  const root = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  if (!isBare && !isAbsolute(name) && !root) {
    throw new Error(`The setting remind.path is relative (${given}), which needs a trusted folder`);
  }
  const path = isAbsolute(name) ? name : join(root ?? "", name);
  const found = isBare ? onPath(name.replace(/\.exe$/i, "")) : [path, path + EXECUTABLE_SUFFIX].find(isExecutable);
  if (!found) {
    throw new Error(`The setting remind.path names ${given}, which is not a program`);
  }
  return found;
}
