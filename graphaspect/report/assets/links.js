// Links from figures to the reviews behind them.

import { element } from "./elements.js";
import { isSample, report } from "./outline.js";
import { href, listHref, NO_FILTERS } from "./state.js";

export const itemHref = (item) => href({ view: "item", item: report.items[item]?.id, all: undefined });

// A scope makes the links for one subject's figures: `base` says whose reviews they are. It takes what is wanted by the
// names of the address, but an aspect and a theme by number. `count` is the figure's own number of reviews.
function scope(base, areStoreCounts, changes) {
  const address = ({ aspect, theme, ...wanted } = {}, count = undefined) => {
    const named = { aspect: report.aspects[aspect], theme: report.themes[theme]?.id };
    return listHref({ ...base, ...wanted, ...named, of: isSample && areStoreCounts ? count : undefined }, changes);
  };
  const link = (text, wanted, count) => element("a", { href: address(wanted, count) }, text);
  return { href: address, link };
}

export const itemScope = (item, figures) => scope({ item: report.items[item]?.id }, figures.isStored);
// For what is known only of all reviews. Its links take the filters off.
export const unfilteredScope = (item) => scope({ item: report.items[item]?.id }, true, NO_FILTERS);

export function segmentScope(item, segment, value) {
  const { key, values } = report.segments[segment];
  const base = { item: report.items[item]?.id, [`where.${key}`]: values[value - 1] };
  return scope(base, false, { [`where.${key}`]: undefined });
}
