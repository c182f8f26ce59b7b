import {
  Chart,
  type ChartDataset,
  Filler,
  Legend,
  LinearScale,
  LineElement,
  LogarithmicScale,
  PointElement,
  type PointStyle,
  type ScaleOptions,
  ScatterController,
} from "chart.js";
import { byId, color, make } from "./dom";

Chart.register(
  ScatterController,
  LineElement,
  PointElement,
  LinearScale,
  LogarithmicScale,
  Filler,
  Legend,
);
Chart.defaults.font.family = "system-ui, sans-serif";

export interface XY {
  x: number | null;
  y: number | null;
}

export interface Series {
  /** In the legend, if it has one. */
  label?: string;
  points: XY[];
  color: string;
  marker?: PointStyle;
  hollow?: boolean;
  line?: "solid" | "dashed" | "steps";
  /** Shades down to the axis, or to the next series. */
  fill?: "start" | "+1";
}

export interface Axis {
  title: string;
  format: (value: number) => string;
  log?: boolean;
  min?: number;
  max?: number;
  step?: number;
}

export interface Drawing {
  caption: string;
  x: Axis;
  y: Axis;
  series: Series[];
  /** The points that answer to the pointer, by distance along x alone or in the plane. */
  targets: XY[];
  byX?: boolean;
  describe: (index: number) => string[];
  pick?: (index: number) => void;
}

function dataset(series: Series, drawing: Drawing): ChartDataset<"scatter"> {
  const fits = (value: number | null, axis: Axis) => value !== null && (!axis.log || value > 0);
  const ink = color(series.color);
  const radius = series.line ? 3 : series.hollow ? 11 : series.marker === "rect" ? 9 : 6;
  return {
    label: series.label ?? "",
    data: series.points.filter((p) => fits(p.x, drawing.x) && fits(p.y, drawing.y)) as {
      x: number;
      y: number;
    }[],
    showLine: Boolean(series.line || !series.marker),
    borderJoinStyle: "round",
    stepped: series.line === "steps",
    borderDash: series.line === "dashed" ? [5, 4] : [],
    borderWidth: series.line === "dashed" ? 1.2 : series.line || series.hollow ? 2 : 0,
    borderColor: ink,
    backgroundColor: series.hollow ? "transparent" : series.fill ? `${ink}26` : ink,
    fill: series.fill ?? false,
    pointStyle: series.marker ?? (series.line ? "line" : "rect"),
    pointRadius: series.marker ? radius : 0,
    clip: series.marker && !series.line ? 12 : 2,
    order: series.line || !series.marker ? 2 : series.marker === "rect" ? 1 : 0,
  };
}

function scale(axis: Axis): ScaleOptions<"linear" | "logarithmic"> {
  const muted = color("muted");
  return {
    type: axis.log ? "logarithmic" : "linear",
    min: axis.min,
    max: axis.max,
    title: { display: true, text: axis.title, color: muted },
    grid: { color: color("rule"), borderColor: color("rule"), tickLength: 4 },
    ticks: {
      color: muted,
      maxRotation: 0,
      padding: 4,
      autoSkipPadding: 14,
      includeBounds: false,

      callback: (value) => axis.format(Number(value)),
    },
    afterBuildTicks: (built) => {
      if (axis.step && !axis.log) {
        const first = Math.ceil(built.min / axis.step);
        const step = axis.step;
        built.ticks = Array.from(
          { length: Math.floor(built.max / step + 1e-9) - first + 1 },
          (_, i) => ({ value: (first + i) * step }),
        );
      }
      if (!axis.log) return;
      const leading = built.max / built.min > 200 ? /^1e/ : /^[125]e/;
      built.ticks = built.ticks.filter((tick) =>
        leading.test(Number(tick.value.toPrecision(6)).toExponential()),
      );
    },
  } as ScaleOptions<"linear">;
}

/** One figure: a chart with a tooltip, or the reason why there is none. */
export class Plot {
  private readonly caption = make("figcaption");
  private readonly why = make("p", { className: "why" });
  private readonly tip = make("div", { className: "tip" });
  private readonly canvas = make("canvas", { role: "img" });
  private readonly frame = make("div", { className: "canvas" }, this.canvas, this.tip);
  private readonly chart: Chart<"scatter">;
  private drawing: Drawing | undefined;

  constructor(id: string) {
    byId(id).append(this.caption, this.frame, this.why);
    this.chart = new Chart(this.canvas, {
      type: "scatter",
      data: { datasets: [] },
      options: { maintainAspectRatio: false },
    });
    this.canvas.onpointermove = this.canvas.onpointerdown = (event) => this.point(event);
    this.canvas.onpointerleave = () => this.tip.replaceChildren();
  }

  explain(reason: string): void {
    this.drawing = undefined;
    this.caption.textContent = "";
    this.why.textContent = reason.replaceAll("`", "");
    [this.frame.hidden, this.why.hidden] = [true, false];
  }

  draw(drawing: Drawing): void {
    this.drawing = drawing;
    this.caption.textContent = drawing.caption;
    this.canvas.ariaLabel = `${drawing.y.title} against ${drawing.x.title}. ${drawing.caption}`;
    this.canvas.className = drawing.pick ? "draggable" : "";
    [this.frame.hidden, this.why.hidden] = [false, true];
    this.chart.data.datasets = drawing.series
      .map((series) => dataset(series, drawing))
      .filter((set) => set.data.length > 0);
    this.chart.options = {
      animation: false,
      events: [],
      maintainAspectRatio: false,
      layout: { padding: { top: 8, right: 10 } },
      scales: { x: scale(drawing.x), y: scale(drawing.y) },
      plugins: {
        legend: {
          position: "bottom",
          labels: {
            color: color("muted"),
            usePointStyle: true,
            boxWidth: 8,
            boxHeight: 8,
            padding: 8,
            filter: (item) => item.text !== "",
          },
        },
      },
    };
    this.chart.update();
  }

  private point(event: PointerEvent): void {
    const { drawing } = this;
    const { x, y } = this.chart.scales;
    if (!drawing || !x || !y) return;
    let nearest = { index: -1, distance: Number.POSITIVE_INFINITY };
    drawing.targets.forEach((target, index) => {
      if (target.x === null || target.y === null || target.x < x.min || target.x > x.max) return;
      const down = drawing.byX ? 0 : y.getPixelForValue(target.y) - event.offsetY;
      const distance = Math.hypot(x.getPixelForValue(target.x) - event.offsetX, down);
      if (distance < nearest.distance) nearest = { index, distance };
    });
    if (nearest.index < 0) return;
    this.tip.textContent = drawing.describe(nearest.index).join("\n");
    const left =
      event.offsetX > this.frame.clientWidth / 2
        ? event.offsetX - 14 - this.tip.offsetWidth
        : event.offsetX + 14;
    Object.assign(this.tip.style, {
      left: `${Math.max(left, 0)}px`,
      top: `${event.offsetY + 12}px`,
    });
    if (event.type === "pointerdown") this.canvas.setPointerCapture(event.pointerId);
    if (event.buttons === 1) drawing.pick?.(nearest.index);
  }
}
