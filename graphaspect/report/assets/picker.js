// Picks one of some names: from a list if they are few, and else by typing.

import { element, option } from "./elements.js";
import { folded } from "./search.js";

const MOST_LISTED = 40;
const MOST_SUGGESTED = 12;

// Each entry has a `name`, and perhaps an `id`. Those that are the very text come first.
export function matching(entries, text) {
  const wanted = folded(text);
  for (const entry of entries) entry.keys ??= [folded(entry.name), folded(entry.id ?? "")];
  const found = entries.filter(({ keys }) => keys[0].includes(wanted) || keys[1].includes(wanted));
  const isExact = ({ keys }) => keys.includes(wanted);
  return [...found.filter(isExact), ...found.filter((entry) => !isExact(entry))];
}

function listPicker(label, entries, pick) {
  const byName = new Intl.Collator(undefined, { numeric: true });
  const places = [...entries.keys()].sort((a, b) => byName.compare(entries[a].name, entries[b].name));
  const onchange = ({ target }) => target.value && pick(entries[target.value]);
  return element(
    "select",
    { "aria-label": label, "data-focus": label, onchange },
    option("", `${label}…`),
    places.map((place) => option(place, entries[place].name)),
  );
}

function typedPicker(label, entries, pick) {
  const suggestions = element("datalist", { id: "suggestions" });
  const status = element("span", { class: "note", role: "status" });
  const attributes = { type: "search", list: "suggestions", placeholder: `${label}…`, autocomplete: "off" };
  const input = element("input", { ...attributes, "aria-label": label, "data-focus": label });
  const submit = () => {
    const [first] = matching(entries, input.value);
    if (!first) status.textContent = "Nothing has such a name.";
    else if (input.value.trim()) pick(first);
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit());
  input.addEventListener("input", ({ inputType }) => {
    const found = matching(entries, input.value).slice(0, MOST_SUGGESTED);
    status.textContent = "";
    suggestions.replaceChildren(...found.map(({ name }) => option(name)));
    const wasSuggested = (inputType ?? "insertReplacementText") === "insertReplacementText";
    if (wasSuggested && found[0]?.name === input.value) submit();
  });
  return element("span", { class: "picker" }, status, input, suggestions);
}

export const picker = (label, entries, pick) =>
  (entries.length <= MOST_LISTED ? listPicker : typedPicker)(label, entries, pick);
