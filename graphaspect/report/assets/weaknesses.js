// Where an item or a segment is weak, as insights/weaknesses.py has it, and which differ, as insights/comparisons.py.

import { rounded } from "./numbers.js";
import { ASPECTS, report } from "./outline.js";

const { shrinkage, starsDeviation, fewestComplaints, leastRatio, leastGap, threshold } = report.rules.weakness;

function assessAspect(own, others, aspect) {
  let [texts, voiced, othersFaulted, said] = [0, 0, 0, 0];
  for (const other of others) {
    texts += other.texts;
    voiced += other.voiced[aspect];
    othersFaulted += other.faulted[aspect];
    said += other.voiced[aspect] * other.mentionStars[aspect];
  }
  if (!texts) return { weakness: null, behind: [], othersShare: null, othersStars: null };
  const othersShare = rounded(othersFaulted / texts, 6);

  const othersStars = voiced ? rounded(said / voiced, 4) : null;
  const [faulted, ownVoiced] = [own.faulted[aspect], own.voiced[aspect]];
  const gap = ownVoiced && voiced ? othersStars - own.mentionStars[aspect] : 0;
  const ratio = (faulted + shrinkage) / (othersShare * own.texts + shrinkage);
  const weakness = rounded(Math.log(ratio) + (gap * ownVoiced) / (ownVoiced + shrinkage), 4);
  const behind = [];
  if (!own.thin[aspect] && faulted >= fewestComplaints && weakness > 0) {
    const pooled = (faulted + othersShare * texts) / (own.texts + texts);
    const error = Math.sqrt(Math.max(0, pooled * (1 - pooled)) * (1 / own.texts + 1 / texts));
    const starsError = starsDeviation * Math.sqrt(1 / ownVoiced + 1 / voiced);
    const share = rounded(faulted / own.texts, 6);
    if (share > Math.max(leastRatio * othersShare, othersShare + threshold * error)) behind.push("faulted_share");
    if (gap > Math.max(leastGap, threshold * starsError)) behind.push("mention_stars");
  }
  return { weakness, behind, othersShare, othersStars };
}

// The `aspects` and the `weakest` of a detail. With no others, the weakest is the costliest.
export function assess(own, standings, costs) {
  const others = standings.filter((standing) => standing !== own);
  const aspects = ASPECTS.map((aspect) => ({ cost: costs[aspect], ...assessAspect(own, others, aspect) }));
  const scores = aspects.map(({ cost, weakness, behind }) => (weakness === null ? cost : behind.length ? weakness : 0));
  const highest = Math.max(...scores);
  return { aspects, weakest: highest > 0 ? scores.indexOf(highest) : null };
}

// Whether one subject, with its standing and detail, is clearly higher than another.
export function isAbove(one, other, aspect) {
  const [own, theirs] = [one.detail.aspects[aspect], other.detail.aspects[aspect]];
  if (one.standing.thin[aspect] || other.standing.thin[aspect]) return false;
  if (own.behind.length && own.weakness > theirs.weakness) return false;
  const margin = Math.hypot(one.standing.margin[aspect], other.standing.margin[aspect]);
  return one.standing.stars[aspect] - other.standing.stars[aspect] > margin;
}
