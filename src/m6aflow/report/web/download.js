// The sites on show, as files.
"use strict";

const CSV_COLUMNS = [
  "chrom", "start", "end", "name", "strand", "gene", "class", "transcript", "position", "fivemer", "region",
  "probability", "confidence", "peak", "rank", "explanation",
];

// A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
function csvCell(value) {
  if (typeof value === "number" || value === "+" || value === "-") return value;
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function asCsv(sites) {
  const rows = sites.map((site) => ({ ...site, end: site.start + 1 }));
  const columns = CSV_COLUMNS.filter((name) => name in rows[0]);
  const lines = [columns, ...rows.map((row) => columns.map((name) => csvCell(row[name])))];
  // The byte order mark tells Excel that the text is UTF-8.
  return `\ufeff${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}

// The first six columns of the browser track: a line for each site in each gene, from its best row.
function asBed(sites) {
  const lines = new Map();
  for (const site of [...sites].sort((a, b) => a.start - b.start || b.probability - a.probability)) {
    const key = `${site.start}${site.strand}${site.gene}`;
    const name = `${site.name.slice(0, 200).replace(/[^\w.()+-]|^[+-]/g, "_")}:${site.probability}`;
    const fields = [site.chrom, site.start, site.start + 1, name, site.score, site.strand];
    if (!lines.has(key)) lines.set(key, `${fields.join("\t")}\n`);
  }
  return [...lines.values()].join("");
}

function save(title, extension, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const name = title.replaceAll(",", "").replace(/[^\w.-]+/g, "_").slice(0, 100);
  html("a", { href, download: `m6a_${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
