// Elements. The store's strings enter the page only as text nodes and attribute values.

export const find = (selector) => document.querySelector(selector);
const present = (children) => children.flat(Infinity).filter(Boolean);

// Children may be nested lists, and those that are false, null or empty are left out.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined && value !== null) made.setAttribute(name, value);
  }
  made.append(...present(children));
  return made;
}

export const fill = (parent, ...children) => parent.replaceChildren(...present(children));
export const note = (...text) => element("p", { class: "note" }, text);
// Keeps a right-to-left name from reordering the sentence around it.
export const named = (text) => element("bdi", {}, text);
export const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());
export const joined = (parts, separator) => parts.filter(Boolean).map((part, place) => [place > 0 && separator, part]);
export const option = (value, label) => element("option", { value }, label);
export const meter = (share, kind = "") =>
  element("span", { class: `meter ${kind}`, "aria-hidden": true, style: `--share: ${Math.min(share, 1)}` });

export function panel(id, heading, ...content) {
  return element("section", { id, class: "panel" }, element("h3", {}, heading), content);
}

export function table(headings, rows) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  const body = rows.map(([first, ...rest]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, first),
      rest.map((value) => element("td", {}, value)),
    ),
  );
  return element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, body));
}

// What a chart shows, for those who can't see it or point at it.
export function asTable(label, headings, rows) {
  const scrolling = element("div", { class: "scrolls" }, table(headings, rows));
  return element("details", {}, element("summary", {}, label), scrolling);
}
