// The plots of the summary. Counts arrive as one row for each bin, with a number for each tier.
"use strict";

const PLOT = { left: 48, right: 12, top: 10, bottom: 160, height: 200 };
const KINDS = ["exons", "introns"];
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact" });

// A grid and axis titles around marks(x, y), where x takes 0 to 1 and y takes 0 to `top`.
function plot({ top, xTitle, yTitle, format = SHORT.format, marks }) {
  const ticks = ticksTo(top);
  const y = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * value) / ticks.at(-1);
  return picture((width) => {
    const x = (share) => PLOT.left + (width - PLOT.left - PLOT.right) * share;
    return svg("svg", { height: PLOT.height, role: "img", "aria-label": `${yTitle} by ${xTitle}` },
      ticks.map((tick) => [
        svg("line", { class: "grid", x1: x(0), x2: x(1), y1: y(tick), y2: y(tick) }),
        label(x(0) - 6, y(tick) + 4, format(tick), "end"),
      ]),
      marks(x, y),
      label(x(0.5), PLOT.height - 4, xTitle),
      svg("g", { transform: `translate(9 ${y(ticks.at(-1) / 2)}) rotate(-90)` }, label(0, 0, yTitle)));
  }, { style: `height: ${PLOT.height}px` });
}

const card = (title, caption, ...content) => html("section", {}, html("h2", {}, title), note(caption), content);
const under = (x, text) => label(x, PLOT.bottom + 17, text);
const percent = (value) => `${rounded(value)}%`;
const bar = (colour, left, right, top, bottom, hint) =>
  svg("rect", { class: colour, x: left, width: right - left, y: top, height: bottom - top }, svg("title", {}, hint));

function scoreChart({ scores: { decades, binsADecade, counts }, tiers }, kind) {
  const totals = counts[kind].map(sum);
  if (!sum(totals)) return false;
  const first = Math.floor(totals.findIndex(Boolean) / binsADecade);
  const last = Math.floor(totals.findLastIndex(Boolean) / binsADecade) + 1;
  const bins = counts[kind].slice(first * binsADecade, last * binsADecade);
  const marks = (x, y) => [
    bins.map((bin, i) => bin.map((count, tier) => {
      const [left, right, below] = [x(i / bins.length), x((i + 0.9) / bins.length), sum(bin.slice(0, tier))];
      return count > 0 && bar(tiers[tier], left, right, y(below + count), y(below), several(count, "site"));
    })),
    Array.from({ length: last - first + 1 }, (_, i) =>
      under(x(i / (last - first)), (first + i ? "" : "≤") + rounded(10 ** (first + i - decades)))),
  ];
  return card(`Probabilities in ${KINDS[kind]}`, `All ${several(sum(totals), "scored site")}.`,
    plot({ top: Math.max(largest(totals), 4), xTitle: "Probability (logarithmic)", yTitle: "Sites", marks }),
    tierLegend(tiers));
}

// Percentages by bin: of all scored sites, if some are not called, and of the called ones.
function calledAndScored(bins, lowestTier) {
  const [scored, called] = [0, lowestTier].map((tier) => bins.map((bin) => sum(bin.slice(tier))));
  const series = (colour, name, counts) => {
    const total = sum(counts);
    return { colour, name: `${name} (${whole(total)})`, shares: counts.map((count) => (100 * count) / total) };
  };
  if (!sum(called)) return [];
  const background = sum(scored) > sum(called) ? [series("background", "all scored sites", scored)] : [];
  return [...background, series("called", "called sites", called)];
}

function comparison(title, caption, xTitle, series, marks) {
  const top = largest(series.flatMap(({ shares }) => shares));
  return series.length > 0 && card(title, caption,
    plot({ top, xTitle, yTitle: "Share of sites", format: percent, marks }),
    legend(series.map(({ colour, name }) => [colour, name]).reverse()));
}

function metageneChart(title, caption, bins, parts, lowestTier) {
  const series = calledAndScored(bins, lowestTier);
  const marks = (x, y) => {
    let from = 0;
    const regions = parts.map(([name, size]) => {
      const [left, right] = [x(from / bins.length), x((from += size) / bins.length)];
      const thickness = name === "CDS" ? 6 : 2;
      return [
        svg("line", { class: "grid", x1: right, x2: right, y1: PLOT.top, y2: PLOT.bottom }),
        svg("rect", { class: "model", x: left, width: right - left, y: y(0) + 3 - thickness / 2, height: thickness }),
        label((left + right) / 2, y(0) + 19, name),
      ];
    });
    const curves = series.map(({ colour, shares }) => {
      const points = shares.map((share, i) => `${x((i + 0.5) / bins.length)},${y(share)}`).join(" ");
      const floor = `${x(1 - 0.5 / bins.length)},${y(0)} ${x(0.5 / bins.length)},${y(0)}`;
      return svg("g", { class: colour },
        svg("polygon", { class: "area", points: `${points} ${floor}` }), svg("polyline", { points }));
    });
    return [regions, curves];
  };
  return comparison(title, caption, "Position, 5′ to 3′", series, marks);
}

function metageneCharts({ metagene: { bins, counts }, lowestTier }) {
  const coding = sum(bins.slice(0, 3));
  const parts = ["5′ UTR", "CDS", "3′ UTR"].map((name, i) => [name, bins[i]]);
  return [
    metageneChart("Metagene of mRNAs", "Exonic sites, with each region scaled to a common length.",
      counts.slice(0, coding), parts, lowestTier),
    metageneChart("Metagene of non-coding RNAs", "Exonic sites of transcripts without a CDS.",
      counts.slice(coding), [["Spliced transcript", bins[3]]], lowestTier),
  ];
}

function junctionChart({ junctions: { edges, counts }, lowestTier }, kind) {
  const bins = counts[kind].slice(0, counts[kind].findLastIndex(sum) + 1);
  const series = calledAndScored(bins, lowestTier);
  const marks = (x, y) => bins.map((_, i) => {
    const at = (part) => x((i + 0.1 + (0.8 * part) / series.length) / bins.length);
    const range = i + 1 < edges.length ? `${edges[i]}–${edges[i + 1] - 1} nt` : `${edges[i]} nt or more`;
    const roomy = x(1 / bins.length) - x(0) > 34 || i % 2 === 0;
    return [
      series.map(({ colour, shares }, part) =>
        bar(colour, at(part), at(part + 1), y(shares[i]), y(0), `${range}: ${percent(shares[i])}`)),
      roomy && under(x(i / bins.length), SHORT.format(edges[i])),
    ];
  });
  return comparison(`Distance to junctions in ${KINDS[kind]}`, "Sites of transcripts that have an intron.",
    "Distance to the nearest splice site (nt)", series, marks);
}

function summaryCharts(summary) {
  const needsGenes = !summary.annotated && summary.fivemers.length > 0 && card("Metagene and junctions",
    "These plots need exons: predict on a genome, and give m6a-report the same --annotation.");
  return [
    metageneCharts(summary),
    [0, 1].map((kind) => junctionChart(summary, kind)),
    [0, 1].map((kind) => scoreChart(summary, kind)),
    motifCharts(summary.fivemers),
    needsGenes,
  ];
}
