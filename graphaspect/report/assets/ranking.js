// The sliders, and the ranking as a heat map.

const PAGE_ROWS = 15;
// One hue from light to dark, which reads the same without colour vision.
const shade = (level) => `hsl(207 72% ${98 - 43 * level}%)`;

// As the macro adjusted_ratings and `rank` have it. report.items is in the store's order of item_id, which breaks ties.
function ranked(priorities) {
  const total = sum(priorities);
  const shares = priorities.map((priority) => (total ? priority / total : 1 / priorities.length));
  const rows = report.items.map((item, number) => {
    const score = Math.round(sum(shares.map((share, aspect) => share * item.cautious[aspect])) * 1e6) / 1e6;
    return { item, number, score };
  });
  rows.sort((a, b) => b.score - a.score || a.number - b.number);
  rows.forEach((row, place) => (row.place = place + 1));
  rows.filter((row) => row.item.mean !== null)
    .sort((a, b) => b.item.mean - a.item.mean || a.place - b.place)
    .forEach((row, place) => (row.moved = place + 1 - row.place));
  return { rows, shares };
}

function makeSliders() {
  const highest = Math.max(...report.priorities);
  const stepped = highest <= 10 && report.priorities.every(Number.isInteger);
  const range = stepped ? { max: highest < 5 ? 5 : 10, step: 1 } : { max: 2 * highest, step: "any" };
  return report.aspects.map((aspect, number) => {
    const id = `priority-${number}`;
    const input = element("input", { id, type: "range", min: 0, ...range, value: report.priorities[number] });
    const share = element("span", { "aria-hidden": true });
    const label = element("label", { for: id, class: "aspect-name" }, aspect);
    find("#sliders").append(element("div", { class: "slider" }, label, share, input));
    return { input, share };
  });
}

function heatHeadings(shares) {
  const heading = (kind, ...text) => element("th", { scope: "col", class: kind }, ...text);
  return element("tr", {},
    heading("place", "#"),
    heading("moved", element("span", { class: "unseen" }, "Places gained")),
    heading("name", "Item"),
    heading("figure", "Reviews"),
    report.summary.with_stars > 0 && heading("figure", "Mean"),
    heading("score", "Score"),
    report.aspects.map((aspect, number) => heading(`stars aspect-name ${shares[number] ? "" : "ignored"}`, aspect)));
}

function heatCell(item, aspect, level) {
  const stars = item.stars[aspect].toFixed(1);
  const title = `${report.aspects[aspect]}: ${interval(item, aspect)}`;
  if (item.thin[aspect]) return element("td", { class: "stars thin", title }, `${stars}?`);
  return element("td", { class: "stars", title, style: `background: ${shade(level)}` }, stars);
}

function heatRow({ item, number, score, place, moved }, level) {
  const link = element("a", { href: "#item" }, named(item.name));
  link.addEventListener("click", (event) => {
    event.preventDefault();
    showItem(number);
    find("#item-heading").focus({ preventScroll: true });
    find("#item-heading").scrollIntoView();
  });
  return element("tr", { "data-item": item.id },
    element("td", { class: "place" }, whole(place)),
    element("td", { class: "moved" }, moved ? (moved > 0 ? "▲" : "▼") + whole(Math.abs(moved)) : ""),
    element("th", { class: "name", scope: "row" }, link),
    element("td", { class: "figure" }, whole(item.reviews)),
    report.summary.with_stars > 0 && element("td", { class: "figure" }, item.mean?.toFixed(2)),
    element("td", { class: "score" }, score.toFixed(2)),
    item.stars.map((stars, aspect) => heatCell(item, aspect, level(stars))));
}

// Neighbours in a long ranking differ little, so the shades stretch over the rows in view: half a star at least.
function drawHeatMap(rows, shares) {
  const stars = rows.flatMap(({ item }) => item.stars.filter((_, aspect) => !item.thin[aspect]));
  const most = stars.length ? Math.max(2, ...stars) : 5, fewest = Math.min(most - 0.5, ...stars);
  const level = (own) => (own - fewest) / (most - fewest);
  find("#heat-map thead").replaceChildren(heatHeadings(shares));
  find("#heat-map tbody").replaceChildren(...rows.map((row) => heatRow(row, level)));
  find("#fewest").textContent = fewest.toFixed(1);
  find("#most").textContent = most.toFixed(1);
}

function verdict(rows, priorities) {
  if (!sum(priorities)) return ["Every slider is at 0, so all aspects count alike."];
  const [first, second] = rows, lead = first.score - second.score;
  const name = element("b", {}, named(first.item.name));
  return [name, lead < 0.05 ? " comes first, just ahead of " : ` comes first, ${lead.toFixed(2)} stars ahead of `,
    named(second.item.name), "."];
}

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

// Returns the number of the item that comes first.
function startRanking() {
  const sliders = makeSliders();
  const names = report.items.map((item) => searchable(`${item.name}\n${item.id}`));
  let page = 0, lastPage = 0;

  function update(wantedPage = 0) {
    const priorities = sliders.map(({ input }) => input.valueAsNumber);
    const { rows, shares } = ranked(priorities);
    sliders.forEach(({ input, share }, aspect) => {
      share.textContent = `${Math.round(100 * shares[aspect])}%`;
      input.setAttribute("aria-valuetext", `${share.textContent} of the score`);
    });
    const wanted = searchable(find("#search").value);
    const found = rows.filter((row) => names[row.number].includes(wanted));
    lastPage = Math.max(0, Math.ceil(found.length / PAGE_ROWS) - 1);
    page = Math.max(0, Math.min(wantedPage, lastPage));
    const start = page * PAGE_ROWS, shown = found.slice(start, start + PAGE_ROWS);
    drawHeatMap(shown, shares);
    find("#leader").replaceChildren(...(found.length ? verdict(rows, priorities) : ["No item has such a name."]));
    find("#pages").hidden = lastPage === 0;
    find("#rows-shown").textContent = `${whole(start + 1)}–${whole(start + shown.length)} of ${whole(found.length)}`;
    // A button that is really disabled would drop the keyboard's focus.
    find("#previous").setAttribute("aria-disabled", page === 0);
    find("#next").setAttribute("aria-disabled", page === lastPage);
    return rows[0].number;
  }

  find("#priorities").addEventListener("input", () => update());
  find("#priorities").addEventListener("reset", () => setTimeout(() => update()));
  find("#search").addEventListener("input", () => update());
  find("#previous").addEventListener("click", () => update(page - 1));
  find("#next").addEventListener("click", () => update(page + 1));
  find("#search").hidden = report.items.length <= PAGE_ROWS;
  find(".with-sliders").classList.toggle("many", report.aspects.length > 9);
  find("#moved-key").hidden = !report.summary.with_stars;
  find(".ramp").style.background = `linear-gradient(to right, ${[0, 1].map(shade)})`;
  // A phone takes up to eight cells a line; the fraction keeps rounding from pushing the last one down.
  const lines = Math.ceil(report.aspects.length / 8);
  find("#heat-map").style.setProperty("--across", Math.ceil(report.aspects.length / lines) + 0.001);
  return update();
}
