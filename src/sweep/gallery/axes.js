// The axes of a plot, and their labels.

// Maps runs to pixels between `start` and `end`: in equal bands, one for each level, or to scale.
function axisOf(column, isBanded, isLogarithmic, start, end, spacing) {
  const length = Math.abs(end - start);
  if (isBanded || column.isText) {
    const { levels, ranks } = column;
    const at = (rank) => start + ((rank + 0.5) / levels.length) * (end - start);
    const every = Math.ceil((levels.length * spacing) / length);
    const label = (level) => (typeof level === "number" ? String(Number(level.toPrecision(4))) : level);
    const ticks = levels.flatMap((level, rank) => (rank % every ? [] : [[at(rank), label(level)]]));
    return { column, at, of: (run) => at(ranks[run]), ticks, band: length / levels.length, room: (length * every) / levels.length };
  }
  if (isLogarithmic) return logarithmicAxis(column, start, end, spacing);
  const { numbers, extent } = column;
  const padding = (extent[1] - extent[0]) * 0.03 || Math.abs(extent[0]) || 1;
  const [low, high] = [extent[0] - padding, extent[1] + padding];
  const at = (value) => start + ((value - low) / (high - low)) * (end - start);
  const rough = ((high - low) * spacing * 1.3) / length;
  const step = [1, 2, 5, 10].map((times) => times * 10 ** Math.floor(Math.log10(rough))).find((step) => step >= rough);
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, nth) => (first + nth) * step);
  const ticks = values.map((value) => [at(value), String(Number(value.toPrecision(10)))]);
  return { column, at, of: (run) => at(numbers[run]), ticks, room: spacing * 1.3 };
}

function drawText(context, text, x, y, align, room) {
  let fitted = text.slice(0, 200);
  while (fitted.length > 2 && context.measureText(fitted).width > room) fitted = `${fitted.slice(0, -2)}…`;
  Object.assign(context, { fillStyle: "#939db0", textAlign: align, textBaseline: "middle" });
  context.fillText(fitted, x, y);
}

function drawAxes(context, box, across, up) {
  for (const [x, label] of across.ticks) {
    context.fillStyle = "#262c38";
    if (!up.band) context.fillRect(Math.round(x), box.top, 1, box.bottom - box.top);
    drawText(context, label, x, box.bottom + 12, "center", across.room - 4);
  }
  for (const [y, label] of up.ticks) {
    context.fillStyle = "#262c38";
    if (!up.band) context.fillRect(box.left, Math.round(y), box.right - box.left, 1);
    drawText(context, label, box.left - 7, y, "right", box.left - 24);
  }
  drawText(context, across.column.label, (box.left + box.right) / 2, box.bottom + 32, "center", box.right - box.left);
  context.save();
  context.rotate(-Math.PI / 2);
  drawText(context, up.column.label, -(box.top + box.bottom) / 2, 8, "center", box.bottom - box.top);
  context.restore();
}

// Values that are not above 0 have no place on it.
function logarithmicAxis(column, start, end, spacing) {
  const powers = column.numbers.map((number) => (number > 0 ? Math.log10(number) : NaN));
  const [least, most] = powers.some((power) => !Number.isNaN(power)) ? extentOf(powers) : [0, 1];
  const padding = (most - least) * 0.03 || 0.5;
  const [low, high] = [least - padding, most + padding];
  const at = (value) => (value > 0 ? start + ((Math.log10(value) - low) / (high - low)) * (end - start) : NaN);
  const decade = Math.abs(end - start) / (high - low);
  const multiples = decade > 20 * spacing ? [1, 2, 3, 4, 5, 6, 7, 8, 9] : decade > 4 * spacing ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; power += Math.ceil(spacing / decade)) {
    const values = multiples.map((times) => Number(`${times}e${power}`));
    const inside = values.filter((value) => Math.log10(value) >= low && Math.log10(value) <= high);
    ticks.push(...inside.map((value) => [at(value), String(value)]));
  }
  return { column, at, of: (run) => at(column.numbers[run]), ticks, room: spacing * 1.3 };
}
