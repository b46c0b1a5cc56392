// How times, counts and the text of notes read on the screen.
import type { Node, Place } from "./protocol";
import type { StandingLabels, WordEdit } from "./verbs";

const LONGEST_NAME = 32;

/** That of numbers and dates. Until it is set, the system's is used. */
let language: string | undefined;

export function setLanguage(tag: string): void {
  language = tag;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString(language)} ${noun}${number === 1 ? "" : "s"}`;
}

export function time(seconds: number): string {
  const then = new Date(seconds * 1000);
  const now = new Date();
  const clock = then.toLocaleTimeString(language, { timeStyle: "short" });
  const yesterday = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1);
  if (then.toDateString() === now.toDateString()) {
    return `today ${clock}`;
  }
  if (then.toDateString() === yesterday.toDateString()) {
    return `yesterday ${clock}`;
  }
  return `${then.toLocaleDateString(language, { dateStyle: "medium" })} ${clock}`;
}

export function heat(node: { temperature: number; pinned?: boolean }): string {
  return node.pinned ? "pinned" : `${node.temperature.toFixed(2)}°`;
}

export function place({ file, line }: Place): string {
  return line ? `${file}:${line}` : file;
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

export function folderName(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf("/"), 0));
}

export function shorten(text: string, most: number): string {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

export function editInWords({ removed, added }: Pick<WordEdit, "removed" | "added">): string {
  return [removed, added].flatMap((words) => (words ? shorten(words, removed && added ? 40 : 120) : [])).join(" → ");
}

/** Why an episode may not hold any more. Nothing for a current one. */
export function standing(item: StandingLabels): string {
  return item.standing ? { replaced: "replaced", earlier: "outdated" }[item.standing] : "";
}

export function facts(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Each note's name, after as many of its folders as it takes to tell it from the others. */
export function distinctNames(notes: { file: string; name: string }[]): string[] {
  const ending = ({ file, name }: (typeof notes)[number], folders: number) =>
    [...file.split("/").slice(-1 - folders, -1), shorten(name, LONGEST_NAME)].join("/");
  const names = notes.map((note) => ending(note, 0));
  const deepest = notes.reduce((most, note) => Math.max(most, note.file.split("/").length), 0);
  for (let folders = 1; folders <= deepest; folders++) {
    const uses = new Map<string, number>();
    for (const name of names) {
      uses.set(name.toLowerCase(), (uses.get(name.toLowerCase()) ?? 0) + 1);
    }
    notes.forEach((note, at) => {
      if (uses.get(names[at]?.toLowerCase() ?? "") !== 1) {
        names[at] = folders < deepest ? ending(note, folders) : note.file;
      }
    });
  }
  return names;
}

export function quoted(node: Pick<Node, "label">): string {
  return `“${shorten(node.label, 40)}”`;
}

export function sentence(text: string): string {
  // A first word such as remind-ls or plan.md is a name, and keeps its case.
  return (
    text.replace(/^[a-z]+(?=[ ,:;])/, (word) => word.charAt(0).toUpperCase() + word.slice(1)) +
    (/[.?…]$/.test(text) ? "" : ".")
  );
}

/** VS Code draws `$(name)` as an icon, and in messages `[text](command:…)` as a link. A note's words must be neither. */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}
