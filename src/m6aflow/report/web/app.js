// The address after # says what to show: nothing for the summary, q=QUERY, or gene=NUMBER.
"use strict";

const SUGGESTIONS = 10;
const GENE_COLUMNS = [
  { ...textColumn("Gene", "name"), show: (gene) => html("a", { href: linkTo({ gene: gene.number }) }, gene.name) },
  textColumn("ID", "gene"),
  textColumn("Class", "class"),
  { title: "Location", value: (gene) => gene.number, show: span },
  numberColumn("Called sites", "called"),
  numberColumn("High confidence", "high"),
  numberColumn("Best probability", "best", (probability) => probability.toPrecision(3)),
];

const notice = (text) => html("p", { class: "notice" }, text);
const geneTable = (genes) => sortableTable(GENE_COLUMNS, "Best probability").show(genes);

async function answer(address) {
  const [genes, summary] = await Promise.all([allGenes(), load("summary")]);
  const query = (address.get("q") ?? "").trim();
  const geneView = (gene) => {
    const transcript = gene.transcripts.split("\t").find((id) => id !== gene.gene && sameId(id, query));
    return locusView({ chrom: gene.chrom, start: gene.start, end: gene.end, genes: [gene], gene, transcript }, summary);
  };
  if (address.has("gene")) {
    const gene = genes[Number.parseInt(address.get("gene"))];
    return gene ? geneView(gene) : notice("This link belongs to another report.");
  }
  const { found, exact } = genesMatching(genes, query);
  const region = !exact && regionNamed(genes, query);
  if (region) return locusView(region, summary);
  if (exact && found.length === 1) return geneView(found[0]);
  if (found.length) {
    const heading = html("h2", {}, `${several(found.length, "gene")} matching “${query}”`);
    return html("section", {}, heading, geneTable(found));
  }
  const examples = genes.length ? ` Try a name such as ${genes[0].name}, or a region such as ${span(genes[0])}.` : "";
  return notice(`No gene, transcript or sequence in these predictions matches “${query}”.${examples}`);
}

async function navigate() {
  const hash = location.hash;
  const address = new URLSearchParams(hash.slice(1));
  const asked = address.has("gene") || Boolean(address.get("q")?.trim());
  const content = asked && (await answer(address).catch((error) => notice(error.message)));
  if (hash !== location.hash) return;
  if (address.has("q")) byId("query").value = address.get("q");
  byId("summary").hidden = asked;
  byId("result").hidden = !asked;
  byId("result").replaceChildren();
  if (asked) {
    filled(byId("result"), {}, [html("nav", {}, html("a", { href: "#" }, "← Summary")), content]);
    scrollTo(0, 0);
  }
}

async function suggest() {
  const genes = await allGenes();
  const start = `\t${byId("query").value.trim().toLowerCase()}`;
  const names = new Set();
  for (const gene of start.length > 1 ? genes : []) {
    if (gene.words.startsWith(start) && names.add(gene.name).size === SUGGESTIONS) break;
  }
  byId("suggestions").replaceChildren(...[...names].sort(ALPHABET.compare).map((value) => html("option", { value })));
}

async function start() {
  document.body.classList.add("live");
  addEventListener("hashchange", navigate);
  byId("query").addEventListener("input", suggest);
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = linkTo({ q: byId("query").value.trim() });
  });
  navigate();
  filled(byId("charts"), {}, summaryCharts(await load("summary")));
  const genes = await allGenes();
  const hint = genes.length ? "Click a gene to see its sites, or a heading to sort." : "There are none.";
  byId("genes").replaceChildren(note(hint), geneTable(genes));
}

start().catch((error) => document.querySelector("main").prepend(notice(error.message)));
