import { showChoosers } from "./choosers";
import { showCurves } from "./curves";
import { Cuts } from "./cuts";
import { byId } from "./dom";
import { time } from "./format";
import { showDelays, showEvents, showFlagged } from "./history";
import { showRunbooks } from "./runbooks";
import { openSource } from "./source";
import { choose, chosenCosts, chosenNumber, type Selection, select } from "./state";
import { absence, showNotes, showStatus, showTiles } from "./summary";
import type { Answer, Trails } from "./types";
import { showWhatIf } from "./what_if";

const REFRESH_MS = 5000;
const source = openSource(byId("document").textContent ?? "");
const ofFile = source.saved?.monitors.length === 0;

// A single evaluated file has an answer, but no monitor to select from.
let selection: Selection | undefined;
let answer: Answer | undefined = ofFile ? source.saved?.answers[0] : undefined;
let trails: Trails = {};
let refusal = "";
let failure = "";
let latestLoad = 0;

function drawQuality(): void {
  const cuts =
    answer && answer.curve.threshold.length > 0 ? new Cuts(answer, chosenCosts()) : undefined;
  showTiles(cuts, selection);
  showNotes(cuts, selection, cuts || !selection ? "" : refusal || absence(selection));
  byId("quality").hidden = !cuts;
  if (!cuts) return;
  const threshold = chosenNumber("threshold");
  const tried = threshold === null ? undefined : cuts.at(threshold);
  const pick = (picked: number) => {
    choose("threshold", picked);
    drawQuality();
  };
  const reprice = () => {
    drawQuality();
    void load();
  };
  showWhatIf(cuts, tried ?? cuts.deployed ?? cuts.at(0.5), !ofFile, drawQuality, reprice);
  showCurves({ cuts, tried, pick });
}

function draw(): void {
  const monitor = selection?.monitor;
  showStatus(monitor, source.saved?.warnings ?? [], failure);
  const subject = [source.saved?.title, monitor && `as of ${time(monitor.clock)} UTC`];
  byId("subject").textContent = subject.filter(Boolean).join(", ");
  document.title = `${source.saved?.title ?? monitor?.name ?? ""} · cutoffd`;
  byId("monitor-only").hidden = byId("delays").hidden = !selection;
  drawQuality();
  if (!selection) return;
  showFlagged(selection, trails[selection.point]);
  showDelays(selection.monitor);
  showEvents(selection.monitor);
  showRunbooks();
}

async function load(): Promise<void> {
  const own = ++latestLoad;
  try {
    const monitors = await source.monitors();
    if (monitors.length === 0 || own !== latestLoad) return;
    const next = select(monitors);
    const { monitor, view, point, segment } = next;
    let refused = "";
    const refuse = (error: Error) => {
      refused = error.message;
      return undefined;
    };
    const loaded = await Promise.all([
      view?.events
        ? source.answer(monitor.name, view, point, chosenCosts()).catch(refuse)
        : undefined,
      source.trails(monitor.name, segment),
    ]);
    if (own !== latestLoad) return;
    [selection, [answer, trails], refusal, failure] = [next, loaded, refused, ""];
    showChoosers(monitors, next, load);
  } catch (error) {
    failure = `cutoffd did not answer: ${(error as Error).message}`;
  }
  draw();
}

async function keepLoading(): Promise<void> {
  if (!document.hidden || !selection) await load();
  if (!source.saved) setTimeout(keepLoading, REFRESH_MS);
}

byId("log").onchange = () => {
  choose("log", Number(byId<HTMLInputElement>("log").checked));
  drawQuality();
};
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
draw();
void keepLoading();
