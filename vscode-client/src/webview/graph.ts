// The link graph's page. force-graph lays the notes out, and handles panning and zooming.
import ForceGraph from "force-graph";
import type { FromPage, Kept, ToPage } from "../graph";
import { STEPS, stepOf } from "../palette";
import type { Graph } from "../protocol";
import { distinctNames } from "../words";
import { type Dot, paint, radiusAt, type Scene } from "./drawing";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void; setState(state: Kept): void };

const editor = acquireVsCodeApi();
const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const [holder, caption] = [element("graph"), element("caption")];
const [reach, find] = [element<HTMLSelectElement>("reach"), element<HTMLInputElement>("find")];
const scene: Scene = { dots: [], links: [], labels: [], isSettling: false };
let shape = "";
let summary = "";
/** Until the person moves the view, it keeps every note in sight. */
let isFitting = true;

const graph = new ForceGraph<Dot>(holder)
  .nodeVisibility(false)
  .linkVisibility(false)
  .enablePointerInteraction(false) // That would paint everything a second time, to find what is under the pointer.
  .maxZoom(8)
  .d3AlphaMin(0.02)
  .d3AlphaDecay(0.04)
  .cooldownTime(60_000)
  .onRenderFramePost((context, scale) => paint(context, scale, scene))
  .onEngineTick(fit)
  .onEngineStop(() => {
    scene.isSettling = false;
    holder.ariaBusy = `${!shape}`;
    fit();
    redraw();
  });
graph.d3Force("charge")?.strength(-60).theta(1.2);
// Without a pull to the middle, notes that have no links drift out of sight.
graph.d3Force("gravity", (alpha) => {
  for (const dot of scene.dots as (Dot & { vx: number; vy: number })[]) {
    dot.vx -= (dot.x ?? 0) * alpha * 0.08;
    dot.vy -= (dot.y ?? 0) * alpha * 0.08;
  }
});

function redraw(): void {
  graph.nodeRelSize(graph.nodeRelSize()); // Setting any property asks for a frame.
}

function fit(): void {
  if (isFitting && scene.dots.length) {
    const [xs, ys] = [scene.dots.map((dot) => dot.x ?? 0), scene.dots.map((dot) => dot.y ?? 0)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const scale = Math.min((graph.width() - 130) / (right - left + 1), (graph.height() - 70) / (bottom - top + 1), 4);
    graph.centerAt((left + right) / 2, (top + bottom) / 2).zoom(Math.max(scale, 0.01));
  }
}

function show({ notes, links, centre, thresholds }: Graph): void {
  const earlier = new Map(scene.dots.map((dot) => [dot.id, dot]));
  const names = distinctNames(notes);
  const dots = notes.map((note, at): Dot => {
    const dot = earlier.get(note.uri) ?? { id: note.uri, radius: 0, neighbours: new Set<Dot>() };
    return Object.assign(dot, note, { label: names[at] ?? note.name, colour: stepOf(note.temperature, thresholds).id });
  });
  scene.centre = dots[centre ?? -1];
  summary = `${count(notes.length, "note")} · ${count(links.length, "link")}`;
  const newShape = JSON.stringify([dots.map((dot) => dot.id), links]);
  if (newShape !== shape) {
    // A change of heat alone leaves every note where it is.
    isFitting ||= Math.abs(dots.length - earlier.size) > 1 || centre !== null;
    shape = newShape;
    scene.links = (links as [number, number][]).map(([source, target]) => ({
      source: dots[source] as Dot,
      target: dots[target] as Dot,
    }));
    for (const dot of dots) {
      dot.neighbours.clear();
    }
    for (const { source, target } of scene.links) {
      source.neighbours.add(target);
      target.neighbours.add(source);
    }
    for (const dot of dots) {
      dot.radius = Math.min(2 + Math.sqrt(dot.neighbours.size) / 2, 14);
    }
    scene.dots = dots.toSorted((a, b) => b.neighbours.size - a.neighbours.size);
    [scene.isSettling, holder.ariaBusy] = [true, "true"];
    graph.d3Force("charge")?.strength(dots.length < 100 ? -200 : -60);
    graph.graphData({ nodes: scene.dots, links: scene.links });
  }
  focusOn(scene.dots.find((dot) => dot === scene.focus));
}

function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function focusOn(dot: Dot | undefined): void {
  scene.focus = dot;
  caption.textContent = dot
    ? `${dot.file} · ${dot.temperature.toFixed(2)}° · linked with ${count(dot.neighbours.size, "note")}`
    : summary;
  redraw();
}

function dotAt(event: MouseEvent): Dot | undefined {
  const { x, y } = graph.screen2GraphCoords(event.offsetX, event.offsetY);
  const scale = graph.zoom();
  const named = scene.labels.find(
    (label) => x >= label.left && x <= label.right && y >= label.top && y <= label.bottom,
  );
  if (named) {
    return named.dot; // Names are painted over the dots.
  }
  let [nearest, least]: [Dot | undefined, number] = [undefined, 6 / scale];
  for (const dot of scene.dots) {
    const distance = Math.hypot((dot.x ?? 0) - x, (dot.y ?? 0) - y) - radiusAt(dot, scale);
    if (distance < least) {
      [nearest, least] = [dot, distance];
    }
  }
  return nearest;
}

function openNote(dot: Dot | undefined): void {
  if (dot) {
    editor.postMessage({ open: dot.uri });
  }
}

holder.addEventListener("click", (event) => openNote(dotAt(event))); // No click follows a drag.
holder.addEventListener("pointerleave", () => focusOn(undefined));
holder.addEventListener("pointermove", (event) => {
  isFitting &&= !event.buttons;
  const dot = event.buttons ? scene.focus : dotAt(event);
  holder.classList.toggle("pointing", Boolean(dot));
  if (dot !== scene.focus) {
    focusOn(dot);
  }
});
holder.addEventListener(
  "wheel",
  () => {
    isFitting = false;
  },
  { capture: true, passive: true },
);
reach.addEventListener("change", () => editor.postMessage({ reach: Number(reach.value) }));
find.addEventListener("keydown", ({ key }) => key === "Enter" && openNote(scene.focus));
find.addEventListener("input", () => {
  const words = find.value.trim().toLowerCase();
  const matches = words ? scene.dots.filter((dot) => dot.file.toLowerCase().includes(words)) : [];
  const found = matches.find((dot) => dot.name.toLowerCase() === words) ?? matches[0];
  focusOn(found);
  if (found) {
    isFitting = false;
    graph.centerAt(found.x, found.y).zoom(Math.max(graph.zoom(), 1));
  } else if (words) {
    caption.textContent = "No note here has that name";
  }
});
element("fit").addEventListener("click", () => {
  isFitting = true;
  fit();
});

for (const { name, id } of STEPS) {
  const key = Object.assign(document.createElement("span"), { textContent: name });
  key.style.setProperty("--colour", `var(--vscode-${id.replace(".", "-")})`);
  element("legend").append(key);
}
new ResizeObserver(() => {
  graph.width(holder.clientWidth).height(holder.clientHeight);
  fit();
}).observe(holder);
new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ["style"] }); // A new theme.

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  reach.value = `${data.reach}`;
  editor.setState({ reach: data.reach, file: data.file });
  show(data.graph ?? { notes: [], links: [], centre: null, thresholds: { cold: 0, hot: 1 } });
  if (data.problem) {
    caption.textContent = summary = data.problem;
  }
});
editor.postMessage({ ready: true });
