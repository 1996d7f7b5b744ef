// What the report is about, from outline.py. Items, aspects, themes and segments go by their numbers in these lists.

export const report = JSON.parse(document.getElementById("data").textContent);
export const ASPECTS = [...report.aspects.keys()];
// The number after the last aspect stands for the overall stars, and for themes that have no aspect.
export const OVERALL = report.aspects.length;
export const alone = report.items.length === 1;
export const isSample = report.summary.held < report.summary.reviews;
export const themeNumbers = new Map(report.themes.map((theme, number) => [theme.id, number]));
export const itemNumbers = new Map(report.items.map((item, number) => [item.id, number]));
