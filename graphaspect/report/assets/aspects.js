// Each aspect of an item: its praise and complaints, trend, themes and quotes.

import { lastDay, periodName } from "./days.js";
import { asTable, capitalised, element, joined, named, note } from "./elements.js";
import { fixed, whole } from "./numbers.js";
import { ASPECTS, OVERALL, report } from "./outline.js";
import { aspectQuotes, quoteBlock } from "./quotes.js";
import { themesWith } from "./themes.js";
import { FEWEST_REVIEWS, trendChart } from "./trend_chart.js";
import { aspectName, estimateName } from "./wording.js";

const THEMES_SHOWN = 3;
const SIDES = { praise: ["Praised", "praised"], complaint: ["Faulted", "faulted"] };
const behindTrend = (aspect) => (aspect === OVERALL ? { only: "starred" } : { aspect, opinion: "either" });

function themeChips({ detail, scope }, aspect, opinion) {
  const own = themesWith(detail, opinion).filter(({ theme }) => report.themes[theme].aspect === aspect);
  const chips = own
    .sort((a, b) => b.reviews - a.reviews)
    .slice(0, THEMES_SHOWN)
    .map(({ theme, reviews }) => {
      const text = [named(report.themes[theme].name), element("small", {}, ` ×${whole(reviews)}`)];
      return element("li", {}, scope.link(text, { theme }, reviews));
    });
  return chips.length > 0 && element("ul", { class: "chips" }, chips);
}

function side(subject, aspect, opinion) {
  const { standing, detail, scope, figures } = subject;
  const [heading, column] = SIDES[opinion];
  const [wanted, count] = [{ aspect, opinion }, standing[column][aspect]];
  const quotes = count && !detail.isLeftOut ? aspectQuotes(subject, aspect, opinion) : [];
  return element(
    "div",
    { class: opinion },
    element("h4", {}, `${heading} in `, count ? scope.link(figures.counted(count), wanted, count) : "no review"),
    themeChips(subject, aspect, opinion),
    quotes.map((quote) => quoteBlock(quote, scope, wanted, count)),
  );
}

function aspectPanel(subject, aspect) {
  const { standing, detail, scope, figures } = subject;
  const [stars, voiced, mentions] = [standing.mentionStars[aspect], standing.voiced[aspect], standing.mentions[aspect]];
  const few = voiced < FEWEST_REVIEWS;
  const trend =
    detail.trends &&
    !standing.thin[aspect] &&
    trendChart({
      title: `${aspectName(aspect)}: mention stars`,
      points: detail.trends[aspect],
      scale: detail.trends.flat(),
      unit: detail.unit,
      height: 104,
      counted: figures.counted,
      hrefOf: (period, count) => scope.href({ ...behindTrend(aspect), ...period }, count),
    });
  const said = stars && scope.link(`★ ${fixed(stars, 1)}${few ? "?" : ""}`, behindTrend(aspect), voiced);
  return element(
    "section",
    { class: "panel aspect", "data-aspect": report.aspects[aspect] },
    element(
      "div",
      {},
      element(
        "div",
        { class: "heading" },
        element("h3", {}, named(aspectName(aspect))),
        element("b", { class: few && "thin" }, said),
      ),

      trend,
      note(
        `All reviewers: ${estimateName(standing, aspect)}, `,
        scope.link(figures.counted(mentions, "mention"), { aspect }, mentions),
        ".",
      ),
    ),
    Object.keys(SIDES).map((opinion) => side(subject, aspect, opinion)),
  );
}

function otherThemesPanel(subject) {
  const sides = Object.entries(SIDES).map(([opinion, [heading]]) => [
    opinion,
    heading,
    themeChips(subject, OVERALL, opinion),
  ]);
  return (
    sides.some(([, , chips]) => chips) &&
    element(
      "section",
      { class: "panel aspect" },
      element("div", {}, element("h3", {}, "Other themes"), note("They belong to no aspect.")),
      sides.map(([opinion, heading, chips]) =>
        element("div", { class: opinion }, chips && [element("h4", {}, heading), chips]),
      ),
    )
  );
}

function trendsTable({ detail: { trends = [], unit }, scope }) {
  const columns = [...trends.keys()].filter((aspect) => trends[aspect].length);
  const periods = [...new Set(trends.flat().map(([first]) => first))].sort();
  const cell = (aspect, since) => {
    const [, count, stars] = trends[aspect].find(([first]) => first === since) ?? [];
    return count && scope.link(fixed(stars, 1), { ...behindTrend(aspect), since, until: lastDay(since, unit) }, count);
  };
  const rows = periods.map((first) => [periodName(first, unit), ...columns.map((aspect) => cell(aspect, first))]);
  return rows.length > 1 && asTable("The trends as a table", [capitalised(unit), ...columns.map(aspectName)], rows);
}

export function aspectPanels(subject) {
  const { mentions, thin } = subject.standing;
  const byMentions = ASPECTS.toSorted((a, b) => mentions[b] - mentions[a]);
  const unspoken = byMentions.filter((aspect) => thin[aspect] && !mentions[aspect]);
  return [
    element(
      "div",
      { class: "chapter" },
      element("h2", {}, "Aspect by aspect"),
      note("★ and the trends are mention stars: what the words of those who praise or fault an aspect give it."),
    ),
    byMentions.filter((aspect) => !unspoken.includes(aspect)).map((aspect) => aspectPanel(subject, aspect)),
    otherThemesPanel(subject),
    unspoken.length > 0 &&
      note(
        "Not mentioned: ",
        joined(
          unspoken.map((aspect) => named(report.aspects[aspect])),
          ", ",
        ),
        ".",
      ),
    trendsTable(subject),
  ];
}
