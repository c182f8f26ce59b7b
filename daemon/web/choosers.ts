import { byId, make } from "./dom";
import { BASES, COSTS, choose, type Selection } from "./state";
import type { Monitor } from "./types";

function chooser(name: string, values: string[], value: string, changed: () => void): void {
  if (!byId(name)) {
    const onchange = () => {
      choose(name, byId<HTMLSelectElement>(name).value);
      if (name === "monitor" || name === "point")
        for (const own of ["threshold", ...COSTS]) choose(own, null);
      changed();
    };
    byId("choosers").append(
      make(
        "label",
        {},
        name.replace(/^./, (c) => c.toUpperCase()),
        make("select", { id: name, onchange }),
      ),
    );
  }
  const list = byId<HTMLSelectElement>(name);
  if (JSON.stringify([...list.options].map((option) => option.value)) !== JSON.stringify(values)) {
    list.replaceChildren(...values.map((text) => make("option", { value: text }, text)));
  }
  list.value = value;
  list.disabled = values.length === 0;
}

export function showChoosers(monitors: Monitor[], selection: Selection, changed: () => void): void {
  const { monitor } = selection;
  chooser(
    "monitor",
    monitors.map((m) => m.name),
    monitor.name,
    changed,
  );
  chooser("segment", monitor.segments, selection.segment, changed);
  chooser("window", monitor.windows, selection.window, changed);
  chooser("basis", BASES, selection.basis, changed);
  chooser("point", Object.keys(monitor.points), selection.point, changed);
}
