// Days and periods. A day is written as 2025-03-31, or numbered from 1 in the year 1, which began on a Monday.

const DAY = 86_400_000;
const BEFORE_FIRST = Date.parse("0001-01-01") - DAY;
const MONTHS = { month: 1, quarter: 3, year: 12 };
const monthFormat = new Intl.DateTimeFormat("en", { month: "short", year: "numeric", timeZone: "UTC" });
const dayFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

const dateOf = (number) => new Date(BEFORE_FIRST + number * DAY);
export const dayNumber = (day) => (Date.parse(day) - BEFORE_FIRST) / DAY;
export const dayOf = (number) => dateOf(number).toISOString().slice(0, 10);
export const daysAfter = (day, days) => dayOf(dayNumber(day) + days);
export const monthName = (day) => monthFormat.format(new Date(day));
export const dayName = (day) => dayFormat.format(new Date(day));

// Periods of a unit are numbered so that one follows another.
export function periodOf(number, unit) {
  if (!MONTHS[unit]) return unit === "day" ? number : Math.floor((number - 1) / 7);
  const date = dateOf(number);
  return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / MONTHS[unit]);
}

export function firstDay(period, unit) {
  if (!MONTHS[unit]) return dayOf(unit === "day" ? period : 7 * period + 1);
  const date = new Date(0);
  date.setUTCFullYear(0, period * MONTHS[unit], 1);
  return date.toISOString().slice(0, 10);
}

export const lastDay = (first, unit) => daysAfter(firstDay(periodOf(dayNumber(first), unit) + 1, unit), -1);

export function periodName(first, unit) {
  if (unit === "year") return first.slice(0, 4);
  if (unit === "quarter") return `Q${(Number(first.slice(5, 7)) + 2) / 3} ${first.slice(0, 4)}`;
  return unit === "month" ? monthName(first) : dayName(first);
}

export function spanName(since, until) {
  if (since && until) return since === until ? dayName(since) : `${dayName(since)} to ${dayName(until)}`;
  return since ? `since ${dayName(since)}` : until && `up to ${dayName(until)}`;
}
