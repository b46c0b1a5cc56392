/** Replaces the text between two offsets. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** Every offset is one in the original text, and the replacements do not overlap. */
export function replaced(original: string, replacements: Replacement[]): string {
  let result = "";
  let copiedUpTo = 0;
  for (const { start, end, text } of replacements.toSorted((first, second) => first.start - second.start)) {
    result += original.slice(copiedUpTo, start) + text;
    copiedUpTo = end;
  }
  return result + original.slice(copiedUpTo);
}
