import { workspace } from "vscode";

const SERVER_SECTIONS = ["display", "diagnostics"];

/** The server's settings that the person has set. A default would outrank the workspace's own config.json. */
export function serverSettings(): Record<string, Record<string, unknown>> {
  const settings = workspace.getConfiguration("remind");
  const chosenIn = (section: string) => {
    const found = settings.inspect<object>(section);
    return { ...found?.globalValue, ...found?.workspaceValue };
  };
  return Object.fromEntries(SERVER_SECTIONS.map((section) => [section, chosenIn(section)]));
}
