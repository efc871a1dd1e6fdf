// The sequence around called sites.
"use strict";

// Outlines that fill a box of 100 by 100, so that a letter's height is exact whatever fonts there are.
const LETTERS = {
  A: "M0 100 39 0H61L100 100H79L70 75H30L21 100ZM36 58H64L50 20Z",
  C: "M100 27C92 9 75 0 53 0 20 0 0 21 0 50S20 100 53 100C75 100 92 91 100 73L81 66C76 78 67 83 53 83 33 83 21 70 " +
     "21 50S33 17 53 17C67 17 76 22 81 34Z",
  G: "M98 25C90 9 74 0 53 0 20 0 0 21 0 50S20 100 53 100C73 100 89 94 100 84V46H52V62H80V75C73 80 64 83 53 83 33 83 " +
     "21 70 21 50S33 17 53 17C66 17 74 22 79 32Z",
  U: "M0 0H21V60C21 76 31 83 50 83S79 76 79 60V0H100V61C100 87 81 100 50 100S0 87 0 61Z",
};
const COMMONEST = 8;

// The letters at one place with their heights in bits, shortest first.
function stack(fivemers, place) {
  const counts = Object.keys(LETTERS).map((letter) =>
    [letter, sum(fivemers.filter(([bases]) => asRna(bases)[place] === letter).map(([, count]) => count))]);
  const total = sum(counts.map(([, count]) => count));
  const shares = counts.filter(([, count]) => count).map(([letter, count]) => [letter, count / total]);
  const bits = 2 + sum(shares.map(([, share]) => share * Math.log2(share)));
  return shares.map(([letter, share]) => [letter, share * bits]).sort((a, b) => a[1] - b[1]);
}

function motifCharts(fivemers) {
  const total = sum(fivemers.map(([, count]) => count));
  if (!total) return false;
  const letters = (x, y) => ["−2", "−1", "0", "+1", "+2"].map((offset, place) => {
    let top = 0;
    const shapes = stack(fivemers, place).map(([letter, bits]) => {
      top += bits;
      const size = `${(x(0.16) - x(0)) / 100} ${(y(0) - y(bits)) / 100}`;
      const transform = `translate(${x(place / 5 + 0.02)} ${y(top)}) scale(${size})`;
      return svg("path", { class: `base-${letter}`, d: LETTERS[letter], "fill-rule": "evenodd", transform },
        svg("title", {}, `${letter} at ${offset}: ${bits.toFixed(2)} bits`));
    });
    return [shapes, under(x(place / 5 + 0.1), offset)];
  });
  const shares = fivemers.slice(0, COMMONEST).map(([bases, count]) => [asRna(bases), (100 * count) / total]);
  const bars = (x, y) => shares.map(([bases, share], i) => {
    const at = (part) => x((i + part) / shares.length);
    const name = under(at(0.5), bases);
    name.setAttribute("font-size", Math.min(11, (at(1) - at(0)) / 4));
    return [bar("called", at(0.15), at(0.85), y(share), y(0), percent(share)), name];
  });
  return [
    card("Motif", "Called sites. Only matches to the model's motif are scored, so this shows preferences within it.",
      plot({ top: 2, xTitle: "Position from the modified base", yTitle: "Bits", format: rounded, marks: letters })),
    card("Commonest five-mers", "Called sites, with the modified base in the middle.",
      plot({ top: shares[0][1], xTitle: "Five-mer", yTitle: "Share of sites", format: percent, marks: bars })),
  ];
}
