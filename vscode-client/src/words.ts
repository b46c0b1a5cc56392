// How times, counts and the text of notes read on the screen.
import type { Node, Place } from "./protocol";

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
