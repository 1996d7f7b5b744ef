// What changed lately: an item's changes and alerts, or the alerts of all items. Only the store can test for these.

import { dayName, daysAfter } from "./days.js";
import { element, meter, named, note, panel } from "./elements.js";
import { storedDetail } from "./figures.js";
import { hasRow, ofItem, raised, reviews, select } from "./held.js";
import { itemHref, unfilteredScope } from "./links.js";
import { counted, fixed, percent, rounded, whole } from "./numbers.js";
import { isSample, OVERALL, report, themeNumbers } from "./outline.js";
import { quoteBlock } from "./quotes.js";
import { href } from "./state.js";
import { trendChart } from "./trend_chart.js";
import { byPeriod } from "./trends.js";
import { aspectName } from "./wording.js";

const [SHOWN, QUOTED] = [3, 2];
// What each figure of a change is called, and which reviews are behind it.
const FIGURES = {
  mean_stars: { name: "stars", wanted: { only: "starred" } },
  mention_stars: { name: "mention stars", wanted: { opinion: "either" } },
  rated_stars: { name: "stars in its ratings", wanted: { only: "rated" } },
  faulted_share: { name: "share of reviews that fault it", wanted: { opinion: "complaint" }, isShare: true },
};

function shareMove(verb, { before, lately, kind }) {
  const earlier = kind === "new" ? "which is new" : `${lately > before ? "up" : "down"} from ${percent(before)}`;
  return ` is ${verb} in ${percent(lately)} of reviews, ${earlier}`;
}

// A finding is a change or an alert, with its `subject`, its `move` in words, and how to write its figure.
function changeFinding(change) {
  const { aspect, before, lately } = change;
  const { name, wanted, isShare } = FIGURES[change.figure];
  const written = isShare ? percent : (stars) => fixed(stars, Math.abs(rounded(lately - before, 6)) >= 0.2 ? 1 : 2);
  const move = isShare
    ? shareMove("faulted", change)
    : ` ${lately > before ? "rose" : "fell"} from ${written(before)} to ${written(lately)} ${name}`;
  const subject = aspectName(aspect);
  return {
    ...change,
    subject,
    move,
    written,
    isShare,
    wanted: { aspect, ...wanted },
    title: `${subject}${aspect === OVERALL ? "" : ":"} ${name}`,
  };
}

function alertFinding(alert) {
  if (alert.theme === null) return changeFinding({ ...alert, figure: "faulted_share" });
  const theme = themeNumbers.get(alert.theme);
  const { name, opinion } = report.themes[theme];
  const [subject, move] = [`“${name}”`, shareMove(opinion === "praise" ? "praised" : "faulted", alert)];
  const title = `${subject}: share of reviews that raise it`;
  return { ...alert, subject, move, written: percent, isShare: true, wanted: { theme }, title };
}

function themePoints(item, theme, unit) {
  const texts = ofItem(select({ where: [] }), item).filter((place) => reviews.isRead[place]);
  return byPeriod(texts, unit).map(([first, places]) => {
    const raising = places.filter((place) => hasRow(raised, place, (row) => raised.theme[row] === theme)).length;
    return [first, raising, raising / places.length];
  });
}

// The chart under a finding is of the very figure that changed.
function chartOf({ title, isShare, wanted, points }, item, unit, scope) {
  const own = points ?? (isSample ? [] : themePoints(item, wanted.theme, unit));
  const hrefOf = (period, count) => scope.href({ ...wanted, ...period }, count);
  const chart = trendChart({
    title,
    points: own,
    unit,
    isShare,
    height: 130,
    counted: (count) => counted(count, "review"),
    hrefOf,
  });
  return chart && element("figure", {}, chart, element("figcaption", { class: "note" }, named(title), `, by ${unit}.`));
}

function findingEntry(finding, place, ownItem, unit) {
  const { subject, move, worse, since, version, before, lately, written, wanted, quote, raised: count } = finding;
  const scope = unfilteredScope(finding.item ?? ownItem);
  const recent = { ...wanted, since };
  const scale = finding.isShare ? Math.max(before, lately) : 5;
  const bar = (label, figure, period, kind, reviews) => [
    element("span", {}, label),
    meter(figure / scale, kind),
    scope.link(written(figure), period, reviews),
  ];
  return element(
    "li",
    { class: worse ? "complaint" : "praise" },
    finding.item !== undefined &&
      note(element("a", { href: itemHref(finding.item) }, named(report.items[finding.item].name))),
    element(
      "p",
      { class: "name" },
      element("span", { class: `mark ${worse ? "worse" : "better"}` }, worse ? "Worse" : "Better"),
      " ",
      scope.link(named(subject), recent, count),
      move,
    ),
    element(
      "div",
      { class: "bars note" },
      bar("Before", before, { ...wanted, until: daysAfter(since, -1) }, "earlier"),
      bar(`Since ${dayName(since)}`, lately, recent, worse ? "complaint" : "praise", count),
    ),
    count !== undefined &&
      note(
        "That is ",
        scope.link(`${whole(count)} of ${counted(finding.reviews, "review")}`, recent, count),
        version && [", beginning with version ", named(version)],
        ".",
      ),
    quote && place < QUOTED && quoteBlock(quote, scope, wanted.only ? { aspect: wanted.aspect, since } : recent, count),
    place === 0 && unit && chartOf(finding, ownItem, unit, scope),
  );
}

function whyNone(detail, item) {
  if (!detail) return "This was left out to keep the file small.";
  if (item === undefined ? !report.summary.withDates : !detail.unit)
    return "Not known: changes need reviews with dates.";
  if (item === undefined)
    return "No complaint or praise has changed enough to stand out among all items. One item alone may show more.";
  return "No clear change: the latest reviews give no firm sign of one.";
}

export function changesPanel({ item, isFiltered, expanded }) {
  const detail = storedDetail(item);
  const findings = [...(detail?.alerts ?? []).map(alertFinding), ...(detail?.changes ?? []).map(changeFinding)];
  findings.sort((a, b) => b.worse - a.worse);
  const isWhole = expanded === "changes";
  const entries = (isWhole ? findings : findings.slice(0, SHOWN)).map((finding, place) =>
    findingEntry(finding, place, item, detail.unit),
  );
  const toggle = element(
    "a",
    { href: href({ view: "item", all: isWhole ? undefined : "changes" }), "data-focus": "changes" },
    isWhole ? "Show fewer" : `Show ${whole(findings.length - SHOWN)} more`,
  );
  return panel(
    "changes",
    "What changed lately",
    isFiltered && note("From all reviews: the filters don’t apply here."),
    entries.length ? element("ol", { class: "entries" }, entries) : element("p", {}, whyNone(detail, item)),
    findings.length > SHOWN && element("p", { class: "more on-screen" }, toggle),
  );
}
