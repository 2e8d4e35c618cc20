// The runs, as columns. Text from a sweep enters the page only as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function takeJson(id) {
  const holder = byId(id);
  holder.remove();
  return JSON.parse(holder.textContent);
}

const about = takeJson("about");
const rows = takeJson("rows");

// A row holds these, then the varied values, the measures, the series, their means over time,
// what was found, and an error if it failed.
const [JOB, RULE, SEED, CLASS, COMMAND, FIRST_VALUE] = [0, 1, 2, 3, 4, 5];
const FIRST_MEASURE = FIRST_VALUE + about.varied.length;
const FIRST_SERIES = FIRST_MEASURE + about.measures.length;
const FIRST_MEAN = FIRST_SERIES + about.series.length;
const FIRST_FIND = FIRST_MEAN + about.means.length;
const ERROR = FIRST_FIND + about.finds.length;

const CLASSES = ["dies", "freezes", "periodic", "chaotic", "complex", "failed"];
const CLASS_COLORS = ["#7b8598", "#58a6ff", "#3fcf9a", "#f0883e", "#e58bff", "#ff5c5c"];
const classOf = Uint8Array.from(rows.map((row) => CLASSES.indexOf(row[CLASS])));

const MEANINGS = new Map([
  ["density", "The share of cells that are not in state 0"],
  ["activity", "The share of cells that change in one generation"],
  ["entropy", "How varied the 2x2 blocks are, from 0 to 1"],
  ["busy", "The share of the board that does not repeat with a short period"],
  ["spread", "How fast a one-cell change spreads, in cells a generation"],
  ["period", "After how many generations the whole board repeats"],
  ["settled_at", "The generation from which it repeats"],
  ["unusual", "How rare its speeds and periods are among these rules"],
]);

const naturally = new Intl.Collator("en", { numeric: true }).compare;

// One fact about every run. `kind` is "setting", "measure" or "other".
class Column {
  constructor(key, label, index, kind) {
    Object.assign(this, { key, label, index, kind });
    this.isText = rows.some((row) => typeof row[index] === "string");
  }

  // The different values, in order.
  get levels() {
    if (!this.knownLevels) {
      const levels = new Set();
      for (const row of rows) if (row[this.index] !== null) levels.add(row[this.index]);
      const order = levels.size > 10000 ? undefined : naturally;
      this.knownLevels = [...levels].sort(this.isText ? order : (a, b) => a - b);
      if (this.index === CLASS) this.knownLevels = CLASSES;
    }
    return this.knownLevels;
  }

  // For each run, the place of its value among the levels; NaN if it has none.
  get ranks() {
    if (!this.knownRanks) {
      const rankOf = new Map(this.levels.map((level, rank) => [level, rank]));
      this.knownRanks = this.collect((value) => rankOf.get(value));
    }
    return this.knownRanks;
  }

  // A number for each run, which for text is its rank.
  get numbers() {
    return (this.knownNumbers ??= this.isText ? this.ranks : this.collect((value) => value));
  }

  get extent() {
    return (this.knownExtent ??= extentOf(this.numbers));
  }

  collect(toNumber) {
    const numbers = new Float64Array(rows.length);
    for (let run = 0; run < rows.length; run++) numbers[run] = toNumber(rows[run][this.index]) ?? NaN;
    return numbers;
  }

  text(run) {
    const value = rows[run][this.index];
    return this.kind === "measure" ? brief(value) : String(value ?? "–");
  }
}

const shortKey = (key) => key.replace(/^params\./i, "");
const settings = about.varied.map((key, at) => new Column(key, shortKey(key), FIRST_VALUE + at, "setting"));
const finds = about.finds.map((key, at) => new Column(key, key.replace("_", " "), FIRST_FIND + at, "measure"));
const textFinds = finds.filter((column) => column.isText);
for (const column of textFinds) column.kind = "other";
const measures = [
  ...about.measures.map((key, at) => new Column(key, key.replace("_", " "), FIRST_MEASURE + at, "measure")),
  ...about.series.map((name, at) => new Column(`series.${name}`, name, FIRST_SERIES + at, "measure")),
  ...about.means.map((name, at) => new Column(`mean.${name}`, `${name}, time average`, FIRST_MEAN + at, "measure")),
  ...finds.filter((column) => !column.isText),
].filter((column) => column.extent[0] <= column.extent[1]);
const ruleColumn = new Column("(rule)", "rule", RULE, "setting");
const classColumn = new Column("class", "class", CLASS, "other");
const jobColumn = new Column("job", "job", JOB, "other");
const columns = [jobColumn, classColumn, ...(about.variesRule ? [ruleColumn] : []), ...settings, ...textFinds, ...measures];
const columnOf = (key) => columns.find((column) => column.key === key);
const varies = (column) => column.extent[0] < column.extent[1];
const results = ["unusual", ...about.series.map((name) => `mean.${name}`), ...about.series.map((name) => `series.${name}`), "mean.density"];
const mainResult = results.map(columnOf).find((column) => column && varies(column)) ?? measures[0];
const usualOrder = columnOf("unusual") ?? jobColumn;
const seedsVary = rows.some((row) => row[SEED] !== rows[0][SEED]);

function extentOf(numbers) {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < numbers.length; at++) {
    if (numbers[at] < low) low = numbers[at];
    if (numbers[at] > high) high = numbers[at];
  }
  return [low, high];
}

function brief(number) {
  if (number === null || Number.isNaN(number)) return "–";
  if (Math.abs(number) >= 1e12) return number.toExponential(2);
  if (Math.abs(number) >= 100) return Math.round(number).toLocaleString("en");
  return String(Number(number.toPrecision(3)));
}

// What tells a run from the others, most telling first.
function namesOf(run) {
  const names = settings.map((column) => `${column.label.replace(/^seeding\./i, "")}=${column.text(run)}`);
  if (about.variesRule) names.unshift(rows[run][RULE]);
  if (seedsVary || names.length === 0) names.push(`seed ${rows[run][SEED]}`);
  return names;
}

const commandOf = (run) => `${about.command} ${rows[run][COMMAND]}`;

const inlineThumbnails = takeJson("pictures");
const thumbnailScripts = new Map();
const MOST_SCRIPTS_KEPT = 300;

// Each script of thumbnails calls this.
function thumbnailsArrived(number, thumbnails) {
  thumbnailScripts.get(number)?.resolve(thumbnails);
}

async function thumbnailOf(run) {
  if (!about.thumbnails) return inlineThumbnails[run];
  const [folder, perScript] = about.thumbnails;
  const number = Math.floor(run / perScript);
  if (!thumbnailScripts.has(number)) {
    const entry = {};
    entry.promise = new Promise((resolve) => (entry.resolve = resolve));
    const script = element("script");
    script.src = `${folder}/${number}.js`;
    script.onload = script.onerror = () => {
      entry.resolve([]);
      script.remove();
    };
    document.head.append(script);
    thumbnailScripts.set(number, entry);
    if (thumbnailScripts.size > MOST_SCRIPTS_KEPT) thumbnailScripts.delete(thumbnailScripts.keys().next().value);
  }
  return (await thumbnailScripts.get(number).promise)[run % perScript];
}
