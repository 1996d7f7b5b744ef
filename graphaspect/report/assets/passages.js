// The sentences around some words of a review.

const REACH = 160; // characters to either side, where a sentence goes on for longer
const ENDING = /[.!?…؟।]+["”')]*\s+|[。！？]\s*|\n+/g;

// An offset that parts no word and no emoji, if there is one close by.
function atBoundary(text, offset, direction) {
  const space = direction > 0 ? text.indexOf(" ", offset) : text.lastIndexOf(" ", offset);
  if (space >= 0 && Math.abs(space - offset) < 20) return space;
  return /[\udc00-\udfff]/.test(text[offset] ?? "") ? offset + direction : offset;
}

export function sentenceAround(text, [start, stop]) {
  let from = start > REACH ? atBoundary(text, start - REACH, 1) : 0;
  let to = stop + REACH < text.length ? atBoundary(text, stop + REACH, -1) : text.length;
  for (const ending of text.matchAll(ENDING)) {
    const end = ending.index + ending[0].length;
    if (end <= start) from = Math.max(from, end);
    else if (end >= stop) {
      to = Math.min(to, end);
      break;
    }
  }
  return [from, to];
}

// The spans in order, with those that overlap or lie within `gap` of each other as one.
export function merged(spans, gap = 0) {
  const found = [];
  for (const [start, stop] of spans.filter(([start, stop]) => start < stop).sort((a, b) => a[0] - b[0])) {
    const last = found.at(-1);
    if (last && start < last[1] + gap) last[1] = Math.max(last[1], stop);
    else found.push([start, stop]);
  }
  return found;
}
