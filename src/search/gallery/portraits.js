// Objects in motion. A spaceship stays in the middle while the grid slides past it.

const haul = JSON.parse(document.getElementById("haul").textContent);
const FRAME_MS = 110;

// The cells of a frame as [x, y, state]. Its code has a layer for each bit of the state.
function cellsOf([left, top, code]) {
  const states = new Map();
  code.split("_").forEach((layer, plane) => {
    layer.split(/(?<!(?:^|[^y])(?:yy)*y)z/).forEach((strip, number) => {
      let x = 0;
      for (const [token] of strip.matchAll(/y.|./g)) {
        const digit = Number.parseInt(token.at(-1), 36);
        if (token.length > 1 || digit > 31) {
          x += token.length > 1 ? 4 + digit : digit - 30;
          continue;
        }
        for (let row = 0; row < 5; row++) {
          const place = `${left + x},${top + 5 * number + row}`;
          if ((digit >> row) & 1) states.set(place, (states.get(place) ?? 0) | (1 << plane));
        }
        x++;
      }
    });
  });
  return [...states].map(([place, state]) => [...place.split(",").map(Number), state]);
}

const playing = new Map();
const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) playing.get(target) && (playing.get(target).isSeen = isIntersecting);
});

function portraitOf(portrait, side) {
  const canvas = Object.assign(document.createElement("canvas"), { className: "picture", width: side, height: side });
  if (!portrait?.frames.length) return canvas;
  const [shear, pitch] = haul.rowOffset;
  const count = portrait.frames.length;
  const drift = (time) => portrait.displacement.map((way) => (way * time) / count);
  const placed = (x, y, time) => [x - drift(time)[0] - shear * (y - drift(time)[1]), (y - drift(time)[1]) * pitch];
  const frames = portrait.frames.map((frame, time) => cellsOf(frame).map(([x, y, state]) => [...placed(x, y, time), state]));
  const ends = (axis) => frames.flat().reduce(([low, high], cell) => [Math.min(low, cell[axis]), Math.max(high, cell[axis] + 1)], [Infinity, -Infinity]);
  const [across, down] = [ends(0), ends(1)];
  const zoom = side / Math.max(12, across[1] - across[0] + 4, down[1] - down[0] + 4);
  const corner = [across, down].map(([low, high]) => side / 2 - ((low + high) / 2) * zoom);
  const context = canvas.getContext("2d");

  function draw(time) {
    context.fillStyle = `rgb(${haul.colors[0]})`;
    context.fillRect(0, 0, side, side);
    context.fillStyle = "#8884";
    for (const axis of zoom >= 6 && pitch === 1 ? [0, 1] : []) {
      for (let at = (corner[axis] - drift(time)[axis] * zoom) % zoom; at < side; at += zoom) {
        context.fillRect(...(axis ? [0, at, side, 1] : [at, 0, 1, side]));
      }
    }
    const size = Math.max(1, zoom >= 6 ? zoom - 1 : zoom);
    for (const [x, y, state] of frames[time % count]) {
      context.fillStyle = `rgb(${haul.colors[state]})`;
      context.fillRect(corner[0] + x * zoom + 1, corner[1] + y * zoom + 1, size, size * pitch);
    }
  }
  draw(0);
  if (count > 1 || portrait.speed) playing.set(canvas, { draw, isSeen: false }) && watcher.observe(canvas);
  return canvas;
}

let clock = 0;
setInterval(() => {
  clock++;
  for (const [canvas, { draw, isSeen }] of playing) {
    if (!canvas.isConnected) playing.delete(canvas) && watcher.unobserve(canvas);
    else if (isSeen) draw(clock);
  }
}, FRAME_MS);
