import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./load.mjs";

const { paced } = await load("pacing");

test("requests that come together run the job once", async () => {
  let runs = 0;
  const ask = paced(0, async () => runs++);
  await Promise.all([ask(), ask(), ask()]);
  assert.equal(runs, 1);
});

test("requests during a run make one more run, after it", async () => {
  const events = [];
  const ask = paced(0, async () => {
    events.push("start");
    if (events.length === 1) {
      await Promise.all([ask(), ask()]);
    }
    events.push("end");
  });
  await ask();
  assert.deepEqual(events, ["start", "end", "start", "end"]);
});

test("a job that has failed can be asked for again", async () => {
  let runs = 0;
  const ask = paced(0, async () => {
    if (++runs === 1) {
      throw new Error("the server has stopped");
    }
  });
  await assert.rejects(ask());
  await ask();
  assert.equal(runs, 2);
});
