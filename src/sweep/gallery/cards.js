// The pages of thumbnails, and the sheet for one run.

const PAGE_SIZE = 120;

function pictureOf(run) {
  const picture = element("div", "picture");
  if (rows[run][ERROR]) {
    picture.append(element("p", "", rows[run][ERROR]));
    return picture;
  }
  picture.hidden = !about.hasPictures;
  if (picture.hidden) return picture;
  thumbnailOf(run).then((png) => {
    if (!png) return picture.append(element("p", "", "The picture is missing: keep the thumbnails folder beside this page."));
    picture.append(Object.assign(new Image(), { alt: "The final board", src: `data:image/png;base64,${png}` }));
  });
  return picture;
}

// The measure that each card shows.
function cardFigure() {
  const sorted = view.column("sort", usualOrder);
  return sorted.kind === "measure" ? sorted : mainResult;
}

function cardOf(run) {
  const value = element("span", "muted", cardFigure()?.text(run) ?? "");
  const names = namesOf(run).map((name, at) => element("div", at === 0 ? "name" : "name muted", name));
  const figures = element("div", "figures", classDot(classOf[run]), rows[run][CLASS], value);
  const headline = ["kind", "speed", "speeds"].map((key) => rows[run][columnOf(key)?.index]?.replace("_", " ")).filter(Boolean).join(", ");
  const card = element("button", "card", pictureOf(run), ...names, ...(headline ? [element("div", "name", headline)] : []), figures);
  card.title = commandOf(run);
  card.dataset.job = rows[run][JOB];
  card.onclick = () => openRun(run);
  return card;
}

const openRun = (run) => view.set({ job: rows[run][JOB] });

function buildCards() {
  const pages = () => Math.max(1, Math.ceil(shownRuns().length / PAGE_SIZE));
  const page = () => Math.min(pages(), Math.max(1, Math.floor(view.number("page", 1))));
  const turnTo = (number) => {
    view.set({ page: number });
    const top = byId("plot-panel").getBoundingClientRect().bottom;
    if (top < 0) scrollBy(0, top);
  };
  fillSelect("sort", columns, (change) => view.select(change));
  byId("order").onclick = () => view.select({ order: isDescending() ? "up" : "down" });
  byId("previous").onclick = () => turnTo(page() - 1);
  byId("next").onclick = byId("more").onclick = () => turnTo(page() + 1);
  byId("page").onchange = (event) => turnTo(event.target.value);
  const fill = remembering(
    () => [sortKey(), filtersInForce(), page()],
    () => byId("cards").replaceChildren(...shownRuns().slice((page() - 1) * PAGE_SIZE, page() * PAGE_SIZE).map(cardOf)),
  );
  return () => {
    const shown = shownRuns().length;
    const total = `${brief(rows.length)} ${rows.length === 1 ? "run" : "runs"}`;
    const figure = element("span", "muted", cardFigure() ? ` · cards show ${cardFigure().label}` : "");
    byId("count").replaceChildren(shown === rows.length ? total : `${brief(shown)} of ${total}`, figure);
    byId("sort").value = view.column("sort", usualOrder).key;
    byId("order").textContent = isDescending() ? "↓ High to low" : "↑ Low to high";
    byId("page").value = page();
    byId("page").parentElement.hidden = pages() === 1;
    byId("pages").textContent = `of ${brief(pages())}`;
    byId("previous").disabled = page() === 1;
    byId("next").disabled = byId("more").hidden = page() === pages();
    byId("nothing").hidden = shown > 0;
    fill();
  };
}

function buildDetail() {
  const dialog = byId("detail");
  const chosenRun = () => (view.get("job") ? jobColumn.numbers.indexOf(view.number("job", -1)) : -1);
  const neighbor = (step) => shownRuns()[shownRuns().indexOf(chosenRun()) + step];
  byId("before").onclick = () => openRun(neighbor(-1));
  byId("after").onclick = () => openRun(neighbor(1));
  byId("close").onclick = () => dialog.close();
  dialog.onclose = () => view.set({ job: "" });
  dialog.onkeydown = (event) => byId({ ArrowLeft: "before", ArrowRight: "after" }[event.key])?.click();
  dialog.onclick = (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const isOutside = event.x < left || event.x > right || event.y < top || event.y > bottom;
    if (event.target === dialog && isOutside) dialog.close();
  };
  byId("copy").onclick = async () => {
    getSelection().selectAllChildren(byId("launch"));
    try {
      await navigator.clipboard.writeText(byId("launch").textContent);
      byId("copy").textContent = "Copied";
    } catch {
      byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
  };
  return () => {
    const run = chosenRun();
    if (run < 0) return dialog.close();
    const fact = (label, ...value) => [element("dt", "", label), element("dd", "", ...value)];
    const told = [...settings, ...textFinds, ...measures].filter((column) => rows[run][column.index] !== null);
    byId("detail-title").textContent = rows[run][RULE] ?? about.title;
    byId("detail-picture").replaceChildren(pictureOf(run));
    byId("facts").replaceChildren(
      ...fact("class", classDot(classOf[run]), ` ${rows[run][CLASS]}`),
      ...told.flatMap((column) => fact(column.label, column.text(run))),
      ...fact("seed", rows[run][SEED]),
      ...fact("job", jobColumn.text(run)),
    );
    byId("launch").textContent = commandOf(run);
    byId("copy").textContent = "Copy";
    byId("before").disabled = neighbor(-1) === undefined;
    byId("after").disabled = neighbor(1) === undefined;
    if (!dialog.open) dialog.showModal();
  };
}
