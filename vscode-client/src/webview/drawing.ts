// Paints the graph: links, then notes in their colours, then as many names as fit.
import { STEPS } from "../palette";
import type { NoteHeat } from "../protocol";

export interface Dot extends NoteHeat {
  id: string;
  /** Its name, with folders if another note has the same. */
  label: string;
  colour: string;
  radius: number;
  neighbours: Set<Dot>;
  x?: number;
  y?: number;
}

/** Where a name was painted, in the graph's coordinates. */
export interface Label {
  dot: Dot;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Scene {
  /** The best linked first. */
  dots: Dot[];
  links: { source: Dot; target: Dot }[];
  /** Those of the last painting. */
  labels: Label[];
  centre?: Dot;
  focus?: Dot;
  isSettling: boolean;
}

const MOST_LABELS = 70;
const MOST_LINKS_WHILE_SETTLING = 3000;
/** Where thousands of links cross they add up to this, so it must leave dots and names readable in any theme. */
const LINK_COLOUR = "#8c8c8c";
const FONT_SIZE = 12;

export function themeValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--vscode-${name.replace(".", "-")}`);
}

/** On the screen a dot stays large enough to see and to hit. */
export function radiusAt(dot: Dot, scale: number): number {
  return Math.min(Math.max(dot.radius, dot.radius / Math.sqrt(scale), 1.2 / scale), (3 * dot.radius) / scale);
}

export function paint(context: CanvasRenderingContext2D, scale: number, scene: Scene): void {
  const { dots, links, focus, centre } = scene;
  const inverse = context.getTransform().inverse();
  const start = inverse.transformPoint({ x: 0, y: 0 });
  const end = inverse.transformPoint({ x: context.canvas.width, y: context.canvas.height });
  const isSeen = ({ x = 0, y = 0 }: Dot) => x >= start.x && x <= end.x && y >= start.y && y <= end.y;
  const seen = dots.filter(isSeen);
  const near = focus ? [focus, ...dots.filter((dot) => focus.neighbours.has(dot))] : [];

  const strokeLinks = (some: Scene["links"], colour: string, alpha: number) => {
    Object.assign(context, { strokeStyle: colour, globalAlpha: alpha, lineWidth: 1 / scale / devicePixelRatio });
    // Short paths, because the cost of filling one grows faster than its length.
    for (const { source, target } of some) {
      context.beginPath();
      context.moveTo(source.x ?? 0, source.y ?? 0);
      context.lineTo(target.x ?? 0, target.y ?? 0);
      context.stroke();
    }
  };
  const fillDots = (some: Dot[], alpha: number) => {
    context.globalAlpha = alpha;
    for (const { id } of STEPS) {
      context.fillStyle = themeValue(id);
      for (const dot of some.filter((one) => one.colour === id)) {
        circle(context, dot, radiusAt(dot, scale));
        context.fill();
      }
    }
  };

  context.save();
  const visible = links.filter(({ source, target }) => isSeen(source) || isSeen(target));
  if (!scene.isSettling || visible.length <= MOST_LINKS_WHILE_SETTLING) {
    const alpha = Math.max(Math.min(0.6, 8 / Math.sqrt(visible.length)), 0.05);
    strokeLinks(visible, LINK_COLOUR, focus ? alpha / 2 : alpha);
  }
  fillDots(seen, focus ? 0.3 : 1);
  strokeLinks(
    links.filter(({ source, target }) => source === focus || target === focus),
    themeValue("textLink.foreground"),
    0.8,
  );
  fillDots(near, 1);
  const marked = focus ?? centre;
  if (marked) {
    Object.assign(context, { strokeStyle: themeValue("foreground"), lineWidth: 1.5 / scale });
    circle(context, marked, radiusAt(marked, scale) + 3 / scale);
    context.stroke();
  }
  const named = focus ? near.filter(isSeen) : [...(centre && isSeen(centre) ? [centre] : []), ...seen];
  scene.labels = label(context, scale, named, [start.x, end.x]);
  context.restore();
}

function circle(context: CanvasRenderingContext2D, { x = 0, y = 0 }: Dot, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Names as many as fit without overlapping, the first ones first. */
function label(
  context: CanvasRenderingContext2D,
  scale: number,
  dots: Dot[],
  [left, right]: [number, number],
): Label[] {
  Object.assign(context, {
    font: `${FONT_SIZE}px ${themeValue("font-family")}`,
    textAlign: "center",
    textBaseline: "top",
    lineJoin: "round",
    lineWidth: 3,
    fillStyle: themeValue("foreground"),
    strokeStyle: themeValue("editor.background"),
  });
  context.scale(1 / scale, 1 / scale);
  const gap = dots.length > MOST_LABELS ? 14 : 2;
  const taken: { dot: Dot; x: number; y: number; width: number }[] = [];
  for (const dot of dots.slice(0, MOST_LABELS * 5)) {
    const { width } = context.measureText(dot.label);
    const x = Math.min(Math.max((dot.x ?? 0) * scale, left * scale + width / 2 + 4), right * scale - width / 2 - 4);
    const y = ((dot.y ?? 0) + radiusAt(dot, scale)) * scale + 4;
    const overlaps = (other: (typeof taken)[number]) =>
      Math.abs(other.x - x) < (other.width + width) / 2 + gap && Math.abs(other.y - y) < FONT_SIZE + gap;
    if (taken.length < MOST_LABELS && !taken.some(overlaps)) {
      taken.push({ dot, x, y, width });
      context.strokeText(dot.label, x, y);
      context.fillText(dot.label, x, y);
    }
  }
  return taken.map(({ dot, x, y, width }) => ({
    dot,
    left: (x - width / 2) / scale,
    right: (x + width / 2) / scale,
    top: y / scale,
    bottom: (y + FONT_SIZE) / scale,
  }));
}
