// Arithmetic and numbers in writing. Figures are rounded as the command line rounds them.

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
// As round() in SQL.
export const rounded = (number, digits) => Math.round(number * 10 ** digits) / 10 ** digits;
export const whole = new Intl.NumberFormat("en").format;
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

// As Python writes a number: an exact half goes to the even digit, where toFixed would round it up.
export function fixed(number, digits) {
  const exact = number.toFixed(digits + 30);
  const isEvenHalf = /[02468]\.?50{29}$/.test(exact);
  return isEvenHalf ? exact.slice(0, -30).replace(/\.$/, "") : number.toFixed(digits);
}

export function percent(share) {
  return `${share > 0 && share < 0.0095 ? fixed(100 * Math.max(share, 0.001), 1) : fixed(100 * share, 0)}%`;
}
