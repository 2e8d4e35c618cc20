// The cards of a haul. Its text enters the page only as text, never as markup.

const PAGE_SIZE = 120;
const KINDS = [["xq", "spaceships"], ["yl", "linear growth"], ["xp", "oscillators"], ["zz", "other growth"], ["ov", "oversized"], ["xs", "still lifes"]];

const byId = (id) => document.getElementById(id);
const whole = (number) => Math.round(number).toLocaleString("en");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const kindOf = (object) => KINDS.findIndex(([prefix]) => object.code.startsWith(prefix));
const periodOf = (object) => object.portrait?.period ?? 0;
const motionOf = (object) =>
  [object.portrait?.speed, periodOf(object) > 1 && `p${periodOf(object)}`].filter(Boolean).join(", ") || KINDS[kindOf(object)]?.[1].replace(/s$/, "");

function rarityOf({ count }) {
  const soups = haul.soups / count;
  return soups >= 1.5 ? `1 in ${whole(soups)} soups` : `${Number((1 / soups).toPrecision(2))} a soup`;
}

const ORDERS = {
  notable: (a, b) => kindOf(a) - kindOf(b) || a.count - b.count,
  common: (a, b) => b.count - a.count,
  period: (a, b) => periodOf(b) - periodOf(a) || a.count - b.count,
};

function open(title, picture, facts, soup) {
  byId("detail-title").textContent = title;
  byId("detail-picture").replaceChildren(picture);
  byId("facts").replaceChildren(...facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
  byId("launch").textContent = `${haul.command} ${soup}`;
  byId("copy").textContent = "Copy";
  byId("detail").showModal();
}

function cardOf(object) {
  const figures = element("div", "figures", whole(object.count), element("span", "muted", rarityOf(object)));
  const card = element("button", "card", portraitOf(object.portrait, 300), element("div", "name", object.name ?? object.code), element("div", "", motionOf(object)), figures);
  card.dataset.code = object.code;
  const facts = [["apgcode", object.code], ["kind", motionOf(object)], ["count", whole(object.count)], ["rarity", rarityOf(object)], ["soup", object.soup]];
  card.onclick = () => open(object.name ?? object.code, portraitOf(object.portrait, 768), facts, object.soup);
  return card;
}

let [chosenKind, limit] = [-1, PAGE_SIZE];

function render() {
  const words = byId("find").value.toLowerCase().match(/\S+/g) ?? [];
  const matches = (object) => words.every((word) => `${object.code} ${object.name ?? ""} ${motionOf(object)}`.toLowerCase().includes(word));
  const shown = haul.objects.filter((object) => (chosenKind < 0 || kindOf(object) === chosenKind) && matches(object));
  byId("cards").replaceChildren(...shown.sort(ORDERS[byId("sort").value]).slice(0, limit).map(cardOf));
  byId("count").textContent = `${whole(shown.length)} different objects`;
  byId("more").hidden = shown.length <= limit;
  for (const button of byId("class-buttons").children) button.setAttribute("aria-pressed", Number(button.value) === chosenKind);
}

KINDS.forEach(([, name], kind) => {
  const count = haul.objects.filter((object) => kindOf(object) === kind).length;
  const button = Object.assign(element("button", "", name, element("span", "muted", whole(count))), { value: kind });
  button.onclick = () => {
    [chosenKind, limit] = [chosenKind === kind ? -1 : kind, PAGE_SIZE];
    render();
  };
  if (count > 0) byId("class-buttons").append(button);
});

for (const [lifespan, soup] of haul.longLived) {
  const button = element("button", "", `about ${whole(lifespan)} generations`);
  button.onclick = () => open("A long-lived soup", "", [["lifespan", button.textContent], ["soup", soup]], soup);
  byId("long-lived").append(button);
}

document.title = `${haul.rule} · rulelab haul`;
byId("title").textContent = `${haul.rule}, ${haul.symmetry}`;
byId("totals").textContent = `${whole(haul.total)} objects from ${whole(haul.soups)} soups`;
Object.assign(byId("gaps"), { hidden: !haul.gaps, textContent: `${haul.gaps}.` });
byId("long-lived").hidden = haul.longLived.length === 0;
byId("find").oninput = byId("sort").onchange = render;
byId("more").onclick = () => render((limit += PAGE_SIZE));
byId("close").onclick = () => byId("detail").close();
byId("copy").onclick = () => {
  getSelection().selectAllChildren(byId("launch"));
  byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
};
render();
