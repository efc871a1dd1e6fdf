// Loading the report's data, and finding genes and regions in it. Intervals are 0-based and half-open.
"use strict";

const FOLDER = document.currentScript.getAttribute("src").replace(/[^/]*$/, "");
const arrivals = new Map();
const loads = new Map();

// Each data file is a script that calls this.
function receive(name, content) {
  arrivals.set(name, content);
}

function load(name) {
  if (!loads.has(name)) {
    const script = html("script", { src: `${FOLDER}${name}.js` });
    const ended = new Promise((resolve) => (script.onload = script.onerror = resolve));
    document.head.append(script);
    loads.set(name, ended.then(() => {
      if (arrivals.has(name)) return arrivals.get(name);
      loads.delete(name);
      throw new Error(`${FOLDER}${name}.js could not be loaded. Keep that folder whole, beside this page.`);
    }));
  }
  return loads.get(name);
}

// A column is a list, or distinct values with an index, or the name of an earlier column that it equals.
async function loadTable(name) {
  const columns = await load(name);
  for (const [key, column] of Object.entries(columns)) if (typeof column === "string") columns[key] = columns[column];
  return columns;
}

const cell = (column, row) => (Array.isArray(column) ? column[row] : column.values[column.index[row]]);

// An object for each row of a table of columns that `keep` accepts.
function unpack(columns, keep = () => true) {
  const entries = Object.entries(columns);
  const rows = [];
  for (let row = 0; row < columns.start.length; row++) {
    if (!keep(row)) continue;
    const object = {};
    for (const [name, column] of entries) object[name] = cell(column, row);
    rows.push(object);
  }
  return rows;
}

let geneList;
function allGenes() {
  geneList ??= loadTable("genes").then((columns) => {
    const genes = unpack(columns);
    genes.forEach((gene, number) => {
      gene.number = number;
      gene.words = ["", ...new Set([gene.name, gene.gene, gene.transcripts]), ""].join("\t").toLowerCase();
    });
    return genes;
  });
  return geneList;
}

const unversioned = (id) => id.toLowerCase().replace(/(\d{5})\.\d+$/, "$1");
const sameId = (one, other) => unversioned(one) === unversioned(other);

// The genes of the best kind of match: a whole name or ID, an ID apart from its version, or any part.
function genesMatching(genes, query) {
  const word = query.toLowerCase();
  const accession = /\d{5}$/.test(unversioned(word)) && unversioned(word);
  const patterns = [`\t${word}\t`, ...(accession ? [`\t${accession}.`, `\t${accession}\t`] : []), word];
  for (const pattern of patterns) {
    const found = genes.filter((gene) => gene.words.includes(pattern));
    if (found.length) return { found, exact: pattern !== word };
  }
  return { found: [], exact: false };
}

const plainName = (chrom) => chrom.toLowerCase().replace(/^chr/, "").replace(/^mt$/, "m");
const AROUND_A_POSITION = 50;

// chr1:1,001-2,000 (1-based, as in genome browsers), chr1 1000 2000 (BED), chr1:1500 or chr1.
function regionNamed(genes, query) {
  const browser = query.match(/^(.+?)\s*:\s*(\d[\d,]*)(?:\s*(?:-|–|\.\.)\s*(\d[\d,]*))?$/);
  const [, name = query, ...edges] = browser ?? query.match(/^(\S+)\s+(\d[\d,]*)\s+(\d[\d,]*)$/) ?? [];
  const names = [...new Set(genes.map((gene) => gene.chrom))];
  const chrom = names.includes(name) ? name : names.find((other) => plainName(other) === plainName(name));
  if (chrom === undefined) return null;
  const mine = genes.filter((gene) => gene.chrom === chrom);
  const numbers = edges.filter(Boolean).map((text) => Number(text.replaceAll(",", "")));
  let [start, end] = numbers.sort((a, b) => a - b);
  if (numbers.length === 0) [start, end] = [0, largest(mine.map((gene) => gene.end))];
  else if (numbers.length === 1) [start, end] = [start - 1 - AROUND_A_POSITION, start + AROUND_A_POSITION];
  else if (browser) start -= 1;
  start = Math.max(start, 0);
  end = Math.max(end, start + 1);
  return { chrom, start, end, genes: mine.filter((gene) => gene.start < end && gene.end > start) };
}

// The called sites of a locus: of its genes, within its bounds.
async function sitesOf({ chrom, start, end, genes }) {
  const numbers = new Set();
  for (const gene of genes) for (let n = gene.first_shard; n <= gene.last_shard; n++) numbers.add(n);
  const shards = await Promise.all([...numbers].sort((a, b) => a - b).map((n) => loadTable(`sites-${n}`)));
  const wanted = new Set(genes.map((gene) => gene.strand + gene.gene));
  return shards.flatMap((sites) =>
    unpack(sites, (row) =>
      sites.start[row] >= start && sites.start[row] < end && cell(sites.chrom, row) === chrom &&
      wanted.has(cell(sites.strand, row) + cell(sites.gene, row))));
}

// The transcripts of these genes. A gene whose exons are not known gets one without any.
async function transcriptsOf(genes) {
  const each = genes.map(async (gene) => {
    if (gene.model_shard < 0) return [{ gene, id: gene.name, exons: [], start: gene.start, end: gene.end }];
    const models = (await load(`models-${gene.model_shard}`)).filter((model) => model.gene === gene.number);
    return models.map((model) => ({ ...model, gene, start: model.exons[0][0], end: model.exons.at(-1)[1] }));
  });
  return (await Promise.all(each)).flat();
}
