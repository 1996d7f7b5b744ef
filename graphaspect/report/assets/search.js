// Text that a person searches for, as insights/search.py reads it: in any letter case and with any accents.

const ACCENTS = "[\\u0300-\\u036f]";
const CASED_SCRIPTS = 0x2020;
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "‘": "'", "’": "'", "“": '"', "”": '"', æ: "ae", œ: "oe" };

export function folded(text) {
  const caseless = text.toLowerCase().toUpperCase().toLowerCase();
  const bare = caseless
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
  return bare
    .replace(/[øłđıς‘’“”æœ]/g, (letter) => PLAIN[letter])
    .replace(/\s+/g, " ")
    .trim();
}

let spellings;

// The characters that fold to a letter or a pair of letters.
function spellingsOf(unit) {
  if (!spellings) {
    spellings = new Map();
    for (let code = 0; code < CASED_SCRIPTS; code++) {
      const character = String.fromCharCode(code);
      const plain = folded(character);
      spellings.set(plain, (spellings.get(plain) ?? "") + character);
    }
  }
  return spellings.get(unit) ?? "";
}

const anyOf = (characters) => `[${[...characters].map((one) => `\\u{${one.codePointAt(0).toString(16)}}`).join("")}]`;

function anySpelling(unit) {
  if (unit === " ") return "\\s+";
  const letters = [...unit].map((letter) => `${anyOf(letter + spellingsOf(letter))}${ACCENTS}*`);
  return letters.length === 1 ? letters[0] : `(?:${letters.join("")}|${anyOf(spellingsOf(unit))})`;
}

// A global pattern, or undefined for no text. No character of the text is special.
export function patternOf(text) {
  const units = folded(text).match(/ss|ae|oe|./gu);
  return units ? new RegExp(units.map(anySpelling).join(""), "gu") : undefined;
}

export const matchesIn = (text, pattern) =>
  [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
