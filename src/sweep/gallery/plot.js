// Two settings make a heat map. Anything else is a scatter plot, with lines for the means over a setting.

const MOST_RULES_ON_AN_AXIS = 64;
const MARGIN = { left: 74, right: 92, top: 14, bottom: 42 };
const RAMP = [[38, 26, 84], [52, 88, 148], [33, 148, 141], [104, 204, 92], [250, 232, 70]];

function rampColor(share) {
  const at = Math.min(1, Math.max(0, share || 0)) * (RAMP.length - 1);
  const [from, to] = [RAMP[Math.floor(at)], RAMP[Math.ceil(at)]];
  return `rgb(${from.map((part, channel) => Math.round(part + (to[channel] - part) * (at % 1)))})`;
}

function drawLegend(context, box, color, [low, high]) {
  const [left, room] = [box.right + 14, MARGIN.right - 32];
  if (color === classColumn) {
    CLASSES.map((_, index) => index).filter((index) => classOf.includes(index)).forEach((index, line) => {
      context.fillStyle = CLASS_COLORS[index];
      context.fillRect(left, box.top + 18 * line, 10, 10);
      drawText(context, CLASSES[index], left + 16, box.top + 18 * line + 5, "left", room);
    });
  } else if (low <= high) {
    for (let y = box.top; y < box.bottom; y++) {
      context.fillStyle = rampColor((box.bottom - y) / (box.bottom - box.top));
      context.fillRect(left, y, 10, 1.5);
    }
    drawText(context, brief(high), left + 16, box.top + 5, "left", room);
    drawText(context, brief((low + high) / 2), left + 16, (box.top + box.bottom) / 2, "left", room);
    drawText(context, brief(low), left + 16, box.bottom - 5, "left", room);
  }
}

function groupedBy(runs, keyOf) {
  const groups = new Map();
  for (const run of runs) {
    const key = keyOf(run);
    if (groups.has(key)) groups.get(key).push(run);
    else groups.set(key, [run]);
  }
  return groups;
}

function meanOf(runs, { numbers }) {
  const known = runs.filter((run) => !Number.isNaN(numbers[run]));
  return known.reduce((sum, run) => sum + numbers[run], 0) / known.length;
}

const commonestClass = (runs) => [...groupedBy(runs, (run) => classOf[run])].sort((a, b) => b[1].length - a[1].length)[0][0];

// Like drawScatter, it returns the colours' extent, and a way to find what is under the pointer.
function drawHeatMap(context, runs, across, up, color) {
  const groups = groupedBy(runs, (run) => up.column.ranks[run] * across.column.levels.length + across.column.ranks[run]);
  const cells = [...groups.values()].map((runs) => ({
    runs,
    x: across.of(runs[0]),
    y: up.of(runs[0]),
    value: color === classColumn ? commonestClass(runs) : meanOf(runs, color),
  }));
  const [low, high] = extentOf(cells.map((cell) => cell.value));
  const gap = Math.min(across.band, up.band) > 8 ? 1 : -0.5;
  for (const { x, y, value } of cells.filter((cell) => !Number.isNaN(cell.value))) {
    context.fillStyle = color === classColumn ? CLASS_COLORS[value] : rampColor((value - low) / (high - low));
    context.fillRect(x - across.band / 2, y - up.band / 2, across.band - gap, up.band - gap);
  }
  const find = (x, y) => {
    const cell = cells.find((cell) => Math.abs(cell.x - x) <= across.band / 2 && Math.abs(cell.y - y) <= up.band / 2);
    if (!cell) return undefined;
    const [run] = cell.runs;
    const value = color === classColumn ? CLASSES[cell.value] : `${color.label} ${brief(cell.value)}`;
    const over = cell.runs.length > 1 ? `, over ${brief(cell.runs.length)} runs` : "";
    return { run, lines: [...[across, up].map(({ column }) => `${column.label}=${column.text(run)}`), value + over] };
  };
  return { extent: [low, high], find };
}

function drawScatter(context, runs, across, up, color, isFaint) {
  const SHADES = 32;
  const [low, high] = color.extent;
  const shadeOf = (run) => Math.round((SHADES * (color.numbers[run] - low)) / (high - low || 1));
  const groups = groupedBy(runs, color === classColumn ? (run) => classOf[run] : shadeOf);
  const size = runs.length > 20000 ? 1.5 : runs.length > 1000 || isFaint ? 3 : 7;
  context.globalAlpha = isFaint ? 0.35 : size > 3 ? 0.85 : 0.6;
  // The rarest go on top.
  for (const [shade, group] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    context.fillStyle = color === classColumn ? CLASS_COLORS[shade] : Number.isNaN(shade) ? "#4a5262" : rampColor(shade / SHADES);
    const covered = new Set();
    for (const run of group) {
      const [x, y] = [across.of(run), up.of(run)];
      const pixel = Math.round(x) * 4096 + Math.round(y);
      if (covered.has(pixel)) continue;
      covered.add(pixel);
      if (size <= 3) {
        context.fillRect(x - size / 2, y - size / 2, size, size);
      } else {
        context.beginPath();
        context.arc(x, y, size / 2, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }
  context.globalAlpha = 1;
  const find = (x, y) => {
    let [run, least] = [undefined, 12 * 12];
    for (const other of runs) {
      const distance = (across.of(other) - x) ** 2 + (up.of(other) - y) ** 2;
      if (distance < least) [run, least] = [other, distance];
    }
    if (run === undefined) return undefined;
    const told = [across.column, up.column].filter((column) => column.kind === "measure");
    return { run, lines: [...namesOf(run), ...told.map((column) => `${column.label} ${column.text(run)}`)] };
  };
  return { extent: color.extent, find };
}

function buildPlot() {
  const canvas = byId("plot");
  const hasFewRules = about.variesRule && new Set(rows.slice(0, 20000).map((row) => row[RULE])).size <= MOST_RULES_ON_AN_AXIS;
  const inputs = [...settings, ...(hasFewRules ? [ruleColumn] : [])].filter(varies);
  byId("plot-panel").hidden = measures.length === 0;
  if (measures.length === 0) return () => {};
  for (const id of ["x", "y"]) fillSelect(id, [...inputs, ...measures], (change) => view.set(change));
  fillSelect("color", [classColumn, ...measures], (change) => view.set(change));
  fillSelect("lines", [ALL_RUNS, ...inputs], (change) => view.set(change));
  for (const id of ["logx", "logy"]) byId(id).onchange = (event) => view.set({ [id]: Number(event.target.checked) });

  const chosen = () => {
    const [first, second] = settings.some(varies) ? inputs : [columnOf("density"), columnOf("activity")];
    // A measurement over a few values of a second key reads best as lines.
    const suitsLines = about.means.length > 0 && second?.kind === "setting" && second.levels.length <= LINE_COLORS.length;
    const [x, y] = [view.column("x", first), view.column("y", suitsLines ? mainResult : second ?? mainResult)];
    const isHeatMap = x.kind === "setting" && y.kind === "setting";
    const other = inputs.find((column) => column !== x && column.levels.length <= LINE_COLORS.length) ?? ALL_RUNS;
    const lines = view.get("lines") === ALL_RUNS.key ? ALL_RUNS : view.column("lines", other);
    const isLogarithmic = (id, column) => view.number(id, Number(about.logarithmic.includes(column.key))) === 1;
    const [logx, logy] = [isLogarithmic("logx", x), isLogarithmic("logy", y)];
    return { x, y, isHeatMap, lines, logx, logy, color: view.column("color", isHeatMap ? mainResult : classColumn) };
  };
  const draw = remembering(
    () => [filtersInForce(), ["x", "y", "color", "lines", "logx", "logy"].map((id) => view.get(id)), canvas.clientWidth, devicePixelRatio],
    () => {
      const { x, y, color, lines, logx, logy, isHeatMap } = chosen();
      for (const [id, column] of Object.entries({ x, y, color, lines })) byId(id).value = column.key;
      for (const [id, checked] of Object.entries({ logx, logy })) byId(id).checked = checked;
      byId("logx").parentElement.hidden = isHeatMap || x.isText;
      byId("logy").parentElement.hidden = isHeatMap || y.isText;
      byId("lines").parentElement.hidden = !hasMeanLine(x, y) || inputs.length < 2;
      const summary = color === classColumn ? "the commonest class" : "the mean";
      const hint = isHeatMap ? `Each cell shows ${summary}. ` : hasMeanLine(x, y) ? "Means, with their standard errors. " : "";
      byId("plot-hint").textContent = `${hint}Click to open a run.`;
      canvas.dataset.kind = isHeatMap ? "heat map" : "scatter";

      const context = Object.assign(contextOf(canvas), { font: "11px system-ui, sans-serif" });
      const left = y.isText ? MARGIN.left + 50 : MARGIN.left;
      const box = { left, top: MARGIN.top, right: canvas.clientWidth - MARGIN.right, bottom: canvas.clientHeight - MARGIN.bottom };
      if (box.right <= box.left) return () => undefined;
      const across = axisOf(x, isHeatMap, logx, box.left, box.right, x.isText ? 80 : 52);
      const up = axisOf(y, isHeatMap, logy, box.bottom, box.top, isHeatMap ? 16 : 26);
      const runs = shownRuns().filter((run) => !Number.isNaN(across.of(run) + up.of(run)));
      drawAxes(context, box, across, up);
      const { extent, find } = (isHeatMap ? drawHeatMap : drawScatter)(context, runs, across, up, color, hasMeanLine(x, y));
      const means = hasMeanLine(x, y) ? meanLines(shownRuns(), x, y, lines) : [];
      canvas.dataset.lines = JSON.stringify(means);
      drawMeanLines(context, means, across, up);
      if (means.length > 1) drawLineLegend(context, box, means, lines);
      else drawLegend(context, box, color, extent);
      return find;
    },
  );

  const tooltip = byId("tooltip");
  const under = (event) => draw()(event.offsetX, event.offsetY);
  canvas.onpointermove = (event) => {
    const found = under(event);
    tooltip.hidden = !found;
    canvas.style.cursor = found ? "pointer" : "";
    if (!found) return;
    tooltip.replaceChildren(pictureOf(found.run), found.lines.join("\n"));
    tooltip.style.left = `${Math.min(event.x + 16, innerWidth - tooltip.offsetWidth - 20)}px`;
    tooltip.style.top = `${Math.min(event.y + 16, innerHeight - tooltip.offsetHeight - 4)}px`;
  };
  canvas.onpointerleave = () => (tooltip.hidden = true);
  canvas.onclick = (event) => {
    const found = under(event);
    if (found) openRun(found.run);
  };
  byId("plot-panel").ontoggle = draw;
  return draw;
}
