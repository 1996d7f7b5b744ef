// Names and phrases that several views share.

import { spanName } from "./days.js";
import { capitalised, named } from "./elements.js";
import { counted, fixed } from "./numbers.js";
import { OVERALL, report } from "./outline.js";

export const aspectName = (aspect) => (aspect === OVERALL ? "Overall" : capitalised(report.aspects[aspect]));
export const starsName = ([least, most]) => (least === most ? counted(least, "star") : `${least} to ${most} stars`);
export const valueName = (segment, value) => report.segments[segment].values[value - 1] ?? "not given";
export const segmentName = (segment) => capitalised(report.segments[segment].key.replaceAll("_", " "));

export function estimateName({ stars, low, high }, aspect) {
  return `${fixed(stars[aspect], 1)} estimated stars (${fixed(low[aspect], 1)} to ${fixed(high[aspect], 1)})`;
}

export function filterNames({ since, until, stars, where }) {
  const values = where.map(
    (value, segment) => value !== undefined && [named(segmentName(segment)), " ", named(valueName(segment, value))],
  );
  return [spanName(since, until), stars && starsName(stars), ...values];
}
