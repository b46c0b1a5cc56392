// The main job with the server that the package carries, on the example notes. scripts/try_release.py runs this.
import { inOneWindow, programs, putOnPath, python, step, user, withShellOnly } from "./steps.mjs";
import { sees } from "./window.mjs";

inOneWindow(() => {
  withShellOnly();
  putOnPath(python, "python3");
  return { file: "garden.md", path: programs };
});

step("it installs its server", async () => {
  await user.told(/Install it into a private Python environment/, "Install");
  await sees(user.status, /^Remind$/m, 4);
});

step("a search opens a note, which has its backlinks", async () => {
  await user.run("Remind: Search Notes");
  await user.enter(/^Search Notes/, "when do we water the tomatoes");
  await sees(user.place, ["tomatoes.md", 12]);
  await user.run("View: Show Remind");
  await user.unfoldOnly("Backlinks");
  await sees(() => user.rows("Backlinks"), /garden\.md/);
});

step("the history is that of the home folder", async () => {
  await user.unfoldOnly("Snapshots");
  await sees(() => user.rows("Snapshots"), new RegExp(process.env.SNAPSHOT));
});
