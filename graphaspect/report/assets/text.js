// Elements and wording. The store's strings enter the page only as text nodes and attribute values.

const report = JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const note = (...text) => element("p", { class: "note" }, ...text);
// Keeps a right-to-left name from reordering the sentence around it.
const named = (text) => element("bdi", {}, text);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());
const listed = (words) => new Intl.ListFormat("en-GB").format(words);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const month = (day) => new Date(day).toLocaleDateString("en", { month: "short", year: "numeric", timeZone: "UTC" });

// What a chart shows, for those who can't see it or point at it.
function asTable(label, headings, rows) {
  const head = element("tr", {}, headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.map(([first, ...rest]) =>
    element("tr", {}, element("th", { scope: "row" }, first), rest.map((value) => element("td", {}, value))));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, body));
  return element("details", {}, element("summary", {}, label), element("div", { class: "scrolls" }, table));
}
