// Telling and asking. Whatever passes through here may hold the words of a note.
import { window } from "vscode";
import { ResponseError } from "vscode-languageclient";
import { plain, sentence } from "./words";

/** Ends a command. With no message it ends quietly, as when a question is dismissed. */
export class Stop extends Error {}

export function stop(message = ""): never {
  throw new Stop(message);
}

/** The name that the server gave a refusal, such as `git-checkout`. */
export function refusalOf(error: unknown): string | undefined {
  return error instanceof ResponseError ? error.data?.code : undefined;
}

export function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

export function tell<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
  return window.showInformationMessage(plain(message), ...choices);
}

export function warn<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
  return window.showWarningMessage(plain(message), ...choices);
}

/** For what needs no answer, and shows in the editor anyway. */
export function mention(message: string): void {
  window.setStatusBarMessage(plain(message), 8000);
}

/** Says that a change is done, unless it waits for a save. The server then says so itself, and names the notes. */
export function report(done: string, { unsaved = [] }: { unsaved?: string[] }): void {
  mention(unsaved.length ? "The change is not saved yet" : done);
}

/** Dismissing the box ends the command, unless the answer `isOptional` and is merely empty. */
export async function askFor(title: string, placeHolder: string, isOptional = false): Promise<string> {
  const answer = (await window.showInputBox({ title, placeHolder, ignoreFocusOut: true }))?.trim();
  return answer || (isOptional && answer === "" ? answer : stop());
}

export async function confirm(message: string, detail: string, yes: string): Promise<void> {
  if ((await window.showWarningMessage(plain(message), { modal: true, detail: plain(detail) }, yes)) !== yes) {
    stop();
  }
}

/** Runs what a person asked for, and tells them why if it does not finish. */
export async function attempt(flow: () => unknown): Promise<void> {
  try {
    await flow();
  } catch (error) {
    if (!(error instanceof Stop)) {
      void warn(messageOf(error));
    } else if (error.message) {
      void tell(error.message);
    }
  }
}
