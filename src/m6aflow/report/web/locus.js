// The view of one gene or region: a drawing, filters, a table and downloads.
"use strict";

const REGION_NAMES = { "5UTR": "5′ UTR", "3UTR": "3′ UTR" };
const regionName = (region) => REGION_NAMES[region] ?? region;
const span = ({ chrom, start, end }) => `${chrom}:${whole(start + 1)}-${whole(end)}`;

function siteColumns(example, tiers, withGene, withTranscript) {
  return [
    { title: "Position", value: (site) => site.start, show: (site) => `${site.chrom}:${whole(site.start + 1)}` },
    withGene && textColumn("Gene", "name"),
    withGene && textColumn("Strand", "strand"),
    withTranscript && textColumn("Transcript", "transcript"),
    numberColumn("Probability", "probability", (probability) => probability.toPrecision(3)),
    {
      title: "Confidence",
      largestFirst: true,
      value: (site) => tiers.indexOf(site.confidence),
      show: (site) => [dot(site.confidence), site.confidence],
    },
    { title: "Region", value: (site) => regionName(site.region) },
    { title: "Five-mer", value: (site) => asRna(site.fivemer) },
    { ...numberColumn("In transcript", "position"), largestFirst: false },
    "peak" in example && textColumn("Peak", "peak"),
    "rank" in example && { ...numberColumn("Rank in peak", "rank"), largestFirst: false },
    "explanation" in example &&
      { title: "Why", style: "prose", value: (site) => site.explanation.replaceAll("); ", ")\n") },
  ].filter(Boolean);
}

function describe({ gene, genes }) {
  if (!gene) return `${several(genes.length, "gene")} with scored sites`;
  const facts = [gene.gene !== gene.name && gene.gene, gene.class !== "unknown" && gene.class, span(gene)];
  const counts = `${whole(gene.called)} of ${several(gene.scored, "scored site")} called`;
  return [...facts, `${gene.strand === "-" ? "minus" : "plus"} strand`, counts].filter(Boolean).join(" · ");
}

// The thresholds stay as they are from one look-up to the next.
const thresholds = { tier: 0, probability: "" };

// A locus has chrom, start, end and genes; `gene` if it is one gene, and then perhaps a `transcript` to start with.
async function locusView(locus, { tiers, lowestTier }) {
  const { gene } = locus;
  const [sites, transcripts] = await Promise.all([sitesOf(locus), transcriptsOf(locus.genes)]);
  const title = gene ? gene.name : span(locus);
  const isoforms = gene ? gene.transcripts.split("\t") : [];
  const view = { ...locus, reversed: gene?.strand === "-", shortened: Boolean(gene) };
  let isoform = isoforms.length > 1 ? (locus.transcript ?? "") : "";

  const repeats = locus.genes.some((other) => other.transcripts.includes("\t"));
  const table = sortableTable(siteColumns(sites[0] ?? {}, tiers, !gene, repeats), "Probability");
  const chosen = () => transcripts.filter(({ id, exons }) => !isoform || id === isoform || exons.length === 0);
  const drawing = picture((width) => drawLocus(view, chosen(), table.rows, width, zoom), { class: "drawing" });
  const count = html("h3", { id: "shown", role: "status" });
  const zoomOut = html("button", { click: () => zoom(locus.start, locus.end) }, "Zoom out");
  const downloads = [["BED", asBed], ["CSV", asCsv]].map(([format, write]) =>
    html("button", { click: () => save(title, format.toLowerCase(), write(table.rows)) }, `Download ${format}`));

  function zoom(start, end) {
    Object.assign(view, { start, end });
    update();
  }

  function update() {
    const rows = sites.filter((site) =>
      site.start >= view.start && site.start < view.end && (!isoform || site.transcript === isoform) &&
      tiers.indexOf(site.confidence) >= thresholds.tier && site.probability >= Number(thresholds.probability));
    const distinct = new Set(rows.map((site) => `${site.start}${site.strand}${site.gene}`)).size;
    count.textContent = sites.length === 0 ? "No called sites"
      : several(distinct, "site") + (rows.length > distinct ? ` in ${whole(rows.length)} rows` : "") +
        (rows.length < sites.length ? " after filtering" : "");
    table.show(rows);
    drawing.redraw();
    zoomOut.hidden = view.start === locus.start && view.end === locus.end;
    for (const button of downloads) button.disabled = rows.length === 0;
  }

  const control = (text, field, apply) =>
    html("label", {}, text, " ", filled(field, { input: () => { apply(field); update(); } }, []));
  const menu = (id, entries, current) =>
    html("select", { id }, entries.map(([value, text]) => new Option(text, value, false, value === current)));
  const tierChoices = [...["any", ...tiers.slice(1, -1).map((tier) => `${tier} or better`), tiers.at(-1)].entries()];
  const probability = { id: "probability", type: "number", min: 0, max: 1, step: "any", placeholder: 0 };
  const controls = html("div", { class: "bar" },
    control("Confidence", menu("confidence", tierChoices.slice(lowestTier), thresholds.tier),
      (field) => (thresholds.tier = Number(field.value))),
    control("Probability at least", html("input", { ...probability, value: thresholds.probability }),
      (field) => (thresholds.probability = field.value)),
    isoforms.length > 1 && control("Transcript",
      menu("isoform", [["", `all ${isoforms.length}`], ...isoforms.map((id) => [id, id])], isoform),
      (field) => (isoform = field.value)),
    Boolean(gene) && transcripts.some(({ exons }) => exons.length > 1) && control("Shorten introns",
      html("input", { id: "shorten", type: "checkbox", checked: "" }), (field) => (view.shortened = field.checked)),
    html("div", { class: "buttons" }, zoomOut));

  const hasExons = transcripts.every(({ exons }) => exons.length);
  const key = tierLegend(tiers.slice(lowestTier));
  const shapes = hasExons ? "Thick boxes are coding, thin ones untranslated." : "A dashed line: exons not known.";
  key.append(`${shapes} Drag to zoom.`);
  update();
  return [
    html("section", { class: "locus" }, html("h2", {}, title), note(describe(locus)), controls, drawing, key),
    html("section", { id: "sites" },
      html("div", { class: "bar" }, count, html("div", { class: "buttons" }, downloads)), table),
  ];
}
