// The filters for period, stars and segments.

import { daysAfter } from "./days.js";
import { element, fill, find, joined, named, option } from "./elements.js";
import { itemFigures } from "./figures.js";
import { counted, whole } from "./numbers.js";
import { isSample, report } from "./outline.js";
import { go, href, NO_FILTERS } from "./state.js";
import { filterNames, segmentName, starsName } from "./wording.js";

const { first, last, withStars, reviews, held } = report.summary;
const STAR_RANGES = [
  [1, 2],
  [1, 3],
  [4, 5],
  [1, 1],
  [2, 2],
  [3, 3],
  [4, 4],
  [5, 5],
];
const MOST_YEARS = 12;
const starsValue = (stars) => (stars ? [...new Set(stars)].join("-") : "");
const set = (changes, gesture) => go(href({ ...changes, page: undefined }), gesture);
const labelled = (text, control) => element("label", {}, element("span", {}, text), control);

// Each control has `show(filters)`, which sets it to what the address says.
function choice(label, options, change, read) {
  const select = element("select", { "aria-label": label, onchange: () => set(change(select.value)) }, options);
  const show = (filters) => {
    select.value = read(filters);
    select.classList.toggle("set", select.value !== "");
  };
  return { node: labelled(named(label), select), show };
}

function periodChoice() {
  const latest = [
    [30, "Latest 30 days"],
    [90, "Latest 90 days"],
    [365, "Latest 12 months"],
  ].map(([days, name]) => ({ name, since: daysAfter(last, 1 - days), until: undefined }));
  const [firstYear, lastYear] = [first, last].map((day) => Number(day.slice(0, 4)));
  const years = Array.from(
    { length: Math.min(lastYear - firstYear + 1, MOST_YEARS) },
    (_, back) => lastYear - back,
  ).map((year) => ({ name: String(year), since: `${year}-01-01`, until: `${year}-12-31` }));
  const periods = [...latest.filter(({ since }) => since > first), ...(years.length > 1 ? years : [])];
  const other = element("option", { value: "other", hidden: "" }, "These days");
  return choice(
    "Period",
    [option("", "All time"), periods.map(({ name }) => option(name, name)), other],
    (name) => {
      const { since, until } = periods.find((period) => period.name === name) ?? {};
      return { since, until };
    },
    ({ since, until }) =>
      periods.find((period) => period.since === since && period.until === until)?.name ??
      (since || until ? "other" : ""),
  );
}

function dayField(label, name) {
  // While a year is being typed, the field passes through the years 2, 20 and 202.
  const onchange = () => !input.value.startsWith("0") && set({ [name]: input.value || undefined }, name);
  const input = element("input", { type: "date", max: "9999-12-31", onchange });
  const show = (filters) => {
    if (input.value !== (filters[name] ?? "")) input.value = filters[name] ?? "";
    input.classList.toggle("set", input.value !== "");
  };
  return { node: labelled(label, input), show };
}

function starsChoice() {
  const options = STAR_RANGES.map((stars) => option(starsValue(stars), starsName(stars)));
  const other = element("option", { value: "other", hidden: "" }, "Some stars");
  const isListed = (stars) => !stars || STAR_RANGES.some((range) => starsValue(range) === starsValue(stars));
  return choice(
    "Stars",
    [option("", "Any"), options, other],
    (value) => ({ stars: value || undefined }),
    ({ stars }) => (isListed(stars) ? starsValue(stars) : "other"),
  );
}

function segmentChoice({ key, values }, segment) {
  const options = [option("", "Any"), values.map((value, place) => option(place + 1, value)), option(0, "Not given")];
  return choice(
    segmentName(segment),
    options,
    (number) => ({ [`where.${key}`]: ["", ...values][number] }),
    ({ where }) => where[segment] ?? "",
  );
}

const controls = [
  ...(first < last ? [periodChoice(), dayField("From", "since"), dayField("To", "until")] : []),
  ...(withStars ? [starsChoice()] : []),
  ...report.segments.map(segmentChoice),
];
fill(
  find("#filter-controls"),
  controls.map(({ node }) => node),
);
// On a phone they would fill the first screen.
find("#filters").open = matchMedia("(min-width: 721px)").matches;
matchMedia("(min-width: 721px)").addEventListener(
  "change",
  ({ matches }) => matches && find("#filters").toggleAttribute("open", true),
);

function statusOf(state) {
  const passing = whole(itemFigures(state).places.length);
  const names = joined(filterNames(state.filters), ", ");
  const clear = element(
    "a",
    { class: "on-screen", href: href({ view: state.view, ...NO_FILTERS }) },
    "Clear the filters",
  );
  if (!isSample) return ["Only ", names, `: ${passing} of ${counted(reviews, "review")}. `, clear];
  return [
    "Only ",
    names,
    ". ",
    element("b", {}, "With a filter, figures come from this page’s sample"),
    `, not from all ${counted(reviews, "review")}: ${passing} of its ${whole(held)} pass. `,
    clear,
  ];
}

export function showFilters(state) {
  const applies = ["ranking", "item", "compare"].includes(state.view);
  for (const { show } of controls) show(state.filters);
  find("#filters").hidden = !applies || !controls.length;
  find("#filter-status").hidden = !applies || !state.isFiltered;
  fill(find("#filter-status"), state.isFiltered && statusOf(state));
}
