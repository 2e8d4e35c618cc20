// The means over the seeds as lines with error bars: one for each value of a second setting.

const LINE_COLORS = ["#e4e8ef", "#58a6ff", "#f0883e", "#3fcf9a", "#e58bff", "#f2d84b", "#ff7b8a", "#6fe3e8"];
const ALL_RUNS = { key: "(all)", label: "all runs" };

const hasMeanLine = (x, y) => x.kind === "setting" && y.kind === "measure";

// Each line has a name and its points: the place across, the mean, and its standard error or null.
function meanLines(runs, x, y, split) {
  const inOrder = (groups) => [...groups].sort((a, b) => a[0] - b[0]);
  const known = runs.filter((run) => !Number.isNaN(x.numbers[run] + y.numbers[run]));
  const pointOf = ([place, group]) => {
    const mean = meanOf(group, y);
    const squares = group.reduce((sum, run) => sum + (y.numbers[run] - mean) ** 2, 0);
    return [place, mean, group.length > 1 ? Math.sqrt(squares / (group.length - 1) / group.length) : null];
  };
  return inOrder(groupedBy(known, (run) => split.ranks?.[run] ?? 0)).map(([, group]) => ({
    name: split.text?.(group[0]) ?? split.label,
    points: inOrder(groupedBy(group, (run) => x.numbers[run])).map(pointOf),
  }));
}

const lineColor = (index, count) => (count > LINE_COLORS.length ? rampColor(0.25 + (0.75 * index) / (count - 1)) : LINE_COLORS[index]);

function drawMeanLines(context, lines, across, up) {
  lines.forEach(({ points }, index) => {
    const color = lineColor(index, lines.length);
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 1.5, lineJoin: "round" }).beginPath();
    if (!across.column.isText) for (const [place, mean] of points) context.lineTo(across.at(place), up.at(mean));
    for (const [place, mean, error] of points) {
      const x = across.at(place);
      context.fillRect(x - 2.5, up.at(mean) - 2.5, 5, 5);
      if (!error) continue;
      // On a logarithmic axis a bar that reaches 0 has no lower end.
      const ends = [up.at(mean + error), up.at(mean - error) || up.at(mean)];
      for (const y of ends) context.fillRect(x - 4, y - 0.75, 8, 1.5);
      context.fillRect(x - 0.75, ends[0], 1.5, ends[1] - ends[0]);
    }
    context.stroke();
  });
}

function drawLineLegend(context, box, lines, split) {
  const [left, room] = [box.right + 14, MARGIN.right - 32];
  drawText(context, split.label, left, box.top + 5, "left", room + 16);
  const every = Math.ceil((lines.length * 18) / (box.bottom - box.top - 18));
  lines.forEach(({ name }, index) => {
    if (index % every) return;
    const y = box.top + 5 + 18 * (index / every + 1);
    context.fillStyle = lineColor(index, lines.length);
    context.fillRect(left, y - 1.5, 12, 3);
    drawText(context, name, left + 16, y, "left", room);
  });
}
