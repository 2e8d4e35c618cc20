// What is shown. It lives in the address after the `#`, so a view can be bookmarked and shared.

const view = {
  values: new URLSearchParams(location.hash.slice(1)),

  get(name) {
    return this.values.get(name) ?? "";
  },

  number(name, fallback) {
    const number = Number.parseFloat(this.get(name));
    return Number.isNaN(number) ? fallback : number;
  },

  column(name, fallback) {
    return columnOf(this.get(name)) ?? fallback;
  },

  // An empty value is dropped.
  set(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === "") this.values.delete(name);
      else this.values.set(name, value);
    }
    history.replaceState(null, "", `#${this.values}`);
    render();
  },

  // A change after which the present page means nothing.
  select(changes) {
    this.set({ ...changes, page: "" });
  },
};

const isFilter = (name) => /^(search$|class$|min\.|max\.)/.test(name);
const filtersInForce = () => [...view.values].filter(([name]) => isFilter(name));
const chosenClasses = () => view.get("class").split(",").filter((name) => CLASSES.includes(name));
const boundsOf = (column) => [view.number(`min.${column.key}`, -Infinity), view.number(`max.${column.key}`, Infinity)];

// Runs `compute` again only when `key` changes.
function remembering(key, compute) {
  let [lastKey, result] = [];
  return () => {
    const nextKey = JSON.stringify(key());
    if (nextKey !== lastKey) [lastKey, result] = [nextKey, compute()];
    return result;
  };
}

const isDescending = () => (view.get("order") || (view.column("sort", usualOrder).key === "unusual" ? "down" : "up")) === "down";
const sortKey = () => [view.get("sort"), view.get("order")];

// Runs without a value come last, in either direction.
const sortedRuns = remembering(sortKey, () => {
  const { numbers } = view.column("sort", usualOrder);
  const sign = isDescending() ? -1 : 1;
  const keys = numbers.map((number) => (Number.isNaN(number) ? Number.MAX_VALUE : sign * number));
  return Array.from(rows.keys()).sort((a, b) => keys[a] - keys[b]);
});

const passing = remembering(filtersInForce, () => {
  const passes = new Uint8Array(rows.length).fill(1);
  const keep = (test) => {
    for (let run = 0; run < rows.length; run++) if (passes[run] && !test(run)) passes[run] = 0;
  };
  const classes = chosenClasses().map((name) => CLASSES.indexOf(name));
  if (classes.length > 0) keep((run) => classes.includes(classOf[run]));
  for (const column of columns) {
    const [low, high] = boundsOf(column);
    if (low === -Infinity && high === Infinity) continue;
    const { numbers } = column;
    keep((run) => numbers[run] >= low && numbers[run] <= high);
  }
  for (const word of view.get("search").toLowerCase().match(/\S+/g) ?? []) {
    const has = (text) => text?.toLowerCase().includes(word);
    keep((run) => has(rows[run][RULE]) || has(rows[run][COMMAND]) || has(rows[run][ERROR]) || textFinds.some(({ index }) => has(rows[run][index])));
  }
  return passes;
});

const shownRuns = remembering(
  () => [sortKey(), filtersInForce()],
  () => {
    const passes = passing();
    return sortedRuns().filter((run) => passes[run]);
  },
);

// Gives a canvas as many pixels as it covers, and returns a context that counts in CSS pixels.
function contextOf(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

function fillSelect(id, choices, onChange) {
  byId(id).append(...choices.map((column) => new Option(column.label, column.key)));
  byId(id).onchange = (event) => onChange({ [id]: event.target.value });
}

function classDot(index) {
  const dot = element("span", "dot");
  dot.style.background = CLASS_COLORS[index];
  return dot;
}
