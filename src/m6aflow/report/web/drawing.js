// Transcripts with their sites: exonic ones above and intronic ones below, each on a scale of its own.
"use strict";

const DRAWING = { left: 70, right: 24, exonic: 140, intronic: 110, row: 30 };
const MOST = { rows: 12, transcripts: 150 };
const INTRON_SHARE = 0.35;

// Maps genome positions to pixels and back. Shortened introns share a fixed part of the width.
function genomeScale({ start, end, reversed, shortened }, transcripts, width) {
  const exons = shortened ? transcripts.flatMap((transcript) => transcript.exons).sort((a, b) => a[0] - b[0]) : [];
  const edges = [start]; // gaps and exons take turns
  for (const [from, to] of exons.filter(([from, to]) => from < end && to > start)) {
    if (edges.length > 1 && from <= edges.at(-1)) edges.push(Math.max(edges.pop(), Math.min(to, end)));
    else edges.push(Math.max(from, start), Math.min(to, end));
  }
  edges.push(end);
  const lengths = edges.slice(1).map((edge, i) => edge - edges[i]);
  const exonic = sum(lengths.filter((_, i) => i % 2));
  const room = (exonic * INTRON_SHARE) / (1 - INTRON_SHARE);
  const shrink = exonic ? Math.min(1, room / (end - start - exonic)) : 1;
  const drawn = [0];
  lengths.forEach((length, i) => drawn.push(drawn[i] + length * (i % 2 ? 1 : shrink)));
  const pixels = drawn.map((length) => (length / drawn.at(-1)) * (width - DRAWING.left - DRAWING.right));
  const between = (value, from, to) => {
    const i = from.findIndex((edge) => edge > value);
    if (i <= 0) return to.at(i);
    return to[i - 1] + ((value - from[i - 1]) / (from[i] - from[i - 1])) * (to[i] - to[i - 1]);
  };
  const [origin, way] = reversed ? [width - DRAWING.right, -1] : [DRAWING.left, 1];
  return {
    x: (position) => origin + way * between(position, edges, pixels),
    position: (x) => between(way * (x - origin), pixels, edges),
  };
}

// Stems from `base`, up (negative height) or down. Of the sites on one pixel, the most probable is drawn.
function lane(title, sites, base, height, x, width) {
  const ticks = ticksTo(largest(sites.map((site) => site.probability)), Math.abs(height) / 30);
  const y = (probability) => base + (height * probability) / ticks.at(-1);
  const visible = new Map();
  for (const site of sites) {
    const pixel = Math.round(x(site.start + 0.5));
    if (!(visible.get(pixel)?.probability >= site.probability)) visible.set(pixel, site);
  }
  const stem = (site) => {
    const [cx, cy] = [x(site.start + 0.5), y(site.probability)];
    return svg("g", { class: `site ${site.confidence}` },
      svg("title", {}, `${site.chrom}:${whole(site.start + 1)} in ${site.name}, ${asRna(site.fivemer)}, ` +
        `${regionName(site.region)}\nProbability ${rounded(site.probability)}, confidence ${site.confidence}`),
      svg("line", { x1: cx, x2: cx, y1: base, y2: cy }),
      svg("circle", { cx, cy, r: visible.size > 200 ? 3 : 4.5 }));
  };
  return [
    ticks.map((tick) => [
      svg("line", { class: "grid", x1: DRAWING.left, x2: width - DRAWING.right, y1: y(tick), y2: y(tick) }),
      label(DRAWING.left - 8, y(tick) + 4, rounded(tick), "end"),
    ]),
    svg("g", { transform: `translate(9 ${base + height / 2}) rotate(-90)` }, label(0, 0, title)),
    [...visible.values()].sort((a, b) => a.probability - b.probability).map(stem),
  ];
}

// Rows in which neither transcripts nor their names touch.
function packed(transcripts, view, x, width) {
  const items = transcripts.map((transcript) => {
    const [left, right] = [x(transcript.start), x(transcript.end)].sort((a, b) => a - b);
    const way = transcript.gene.strand === "-" ? `← ${transcript.gene.name}` : `${transcript.gene.name} →`;
    const name = view.gene ? transcript.id : way;
    const textLeft = Math.max(DRAWING.left, Math.min(left, width - 7.5 * name.length));
    return { transcript, name, left, right, textLeft };
  });
  const ends = [];
  for (const item of items.sort((a, b) => a.textLeft - b.textLeft)) {
    const free = ends.findIndex((end) => end + 8 < item.textLeft);
    item.row = free < 0 ? ends.length : free;
    ends[item.row] = Math.max(item.right, item.textLeft + 7.5 * item.name.length);
  }
  return items;
}

function transcriptShape({ transcript: { exons, cds, gene }, name, left, right, textLeft }, y, view, x) {
  const box = (kind, from, to, height) => {
    const [a, b] = [x(from), x(to)];
    return from < to && from < view.end && to > view.start &&
      svg("rect", { class: kind, x: Math.min(a, b), width: Math.max(Math.abs(b - a), 1), y: y - height / 2, height });
  };
  const text = label(textLeft, y + 18, name, "start");
  return svg("g", { class: "model" },
    svg("line", { x1: left, x2: right, y1: y, y2: y, "stroke-dasharray": exons.length === 0 && "4 3" }),
    exons.map(([from, to]) => [box("exon", from, to, 7), box("cds", Math.max(from, cds[0]), Math.min(to, cds[1]), 14)]),
    view.gene ? [label(left - 4, y + 4, "5′", "end"), label(right + 4, y + 4, "3′", "start"), text]
      : svg("a", { href: linkTo({ gene: gene.number }) }, text));
}

function ruler(scale, y, view, width) {
  const count = Math.max(1, Math.floor(width / 190));
  return Array.from({ length: count + 1 }, (_, i) => {
    const x = DRAWING.left + ((width - DRAWING.left - DRAWING.right) * i) / count;
    const base = Math.min(Math.floor(scale.position(x)) + 1, view.end);
    const anchor = i === 0 ? "start" : i === count ? "end" : "middle";
    return [svg("line", { class: "none", x1: x, x2: x, y1: y, y2: y + 5 }), label(x, y + 17, whole(base), anchor)];
  });
}

// Dragging across the drawing calls zoom(start, end).
function zoomable(drawing, scale, zoom) {
  const band = svg("rect", { class: "called area", height: "100%", width: 0 });
  const at = (event) => event.clientX - drawing.getBoundingClientRect().left;
  let from = null;
  const stop = () => {
    from = null;
    band.setAttribute("width", 0);
  };
  const pointerup = (event) => {
    if (from !== null && Math.abs(at(event) - from) > 5) {
      const [start, end] = [from, at(event)].map(scale.position).sort((a, b) => a - b);
      if (start < end) zoom(Math.floor(start), Math.ceil(end));
    }
    stop();
  };
  const pointermove = (event) =>
    from !== null && filled(band, { x: Math.min(from, at(event)), width: Math.abs(at(event) - from) }, []);
  const pointerdown = (event) => (from = at(event));
  return filled(drawing, { pointerdown, pointermove, pointerup, pointerleave: stop }, [band]);
}

function drawLocus(view, transcripts, sites, width, zoom) {
  const inView = transcripts.filter(({ start, end }) => start < view.end && end > view.start);
  const scale = genomeScale(view, inView, width);
  const crowded = !view.gene && inView.length > MOST.transcripts;
  const shown = crowded ? [] : packed(inView, view, scale.x, width).filter(({ row }) => row < MOST.rows);
  const [exonic, intronic] = [false, true].map((kind) => sites.filter((site) => (site.region === "intron") === kind));
  const parts = [];
  let y = 10;
  if (exonic.length) {
    y += DRAWING.exonic;
    parts.push(lane("Exonic probability", exonic, y, -DRAWING.exonic, scale.x, width));
  }
  parts.push(shown.map((item) => transcriptShape(item, y + 14 + item.row * DRAWING.row, view, scale.x)));
  y += 10 + DRAWING.row * largest(shown.map(({ row }) => row + 1));
  if (shown.length < inView.length) {
    const text = `${several(inView.length - shown.length, "transcript")} not drawn`;
    parts.push(label(DRAWING.left, y + 8, `${text}: ${view.gene ? "choose one above" : "zoom in"}`, "start"));
    y += 20;
  }
  if (intronic.length) {
    parts.push(lane("Intronic probability", intronic, y, DRAWING.intronic, scale.x, width));
    y += DRAWING.intronic + 8;
  }
  const attributes = { height: y + 22, "aria-label": "Transcripts and their called sites" };
  return zoomable(svg("svg", attributes, parts, ruler(scale, y, view, width)), scale, zoom);
}
