"""What a site's gene is like, over all its isoforms."""

import numpy as np

from m6aflow.arrays import GROUP_STRIDE, keyed, merge, offsets_of
from m6aflow.features.family import Columns, Family
from m6aflow.features.motifs import gc_fraction
from m6aflow.transcripts.sites import Sites

CENTRE = GROUP_STRIDE // 2  # other isoforms may start before this one, at negative positions


def _compute(sites: Sites) -> Columns:
    molecules, exons, of_site = sites.molecules, sites.molecules.isoform_exons, sites.molecule
    starts, ends = keyed(exons.molecule, exons.start + CENTRE), keyed(exons.molecule, exons.end + CENTRE)
    low, high, _ = merge(starts, ends)
    bounds = np.searchsorted(low // GROUP_STRIDE, np.arange(len(molecules) + 1))
    exonic_length = np.diff(offsets_of(high - low)[bounds])
    span = high[bounds[1:] - 1] - low[bounds[:-1]]

    # An exon is alternative if an intron of any isoform, with a base to spare at each end, holds it.
    same = exons.isoform[1:] == exons.isoform[:-1]
    intron_starts = np.append(0, np.minimum(ends[1:], ends[:-1])[same] - 1)
    intron_ends = np.append(0, np.maximum(starts[1:], starts[:-1])[same] + 1)
    order = np.argsort(intron_starts)
    reach = np.maximum.accumulate(intron_ends[order])
    own_start = keyed(of_site, sites.unspliced_position + CENTRE) - (sites.at - molecules.exon_starts[sites.exon])
    own_end = own_start + (molecules.exon_ends - molecules.exon_starts)[sites.exon]
    skipped = reach[np.searchsorted(intron_starts[order], own_start, "right") - 1] >= own_end

    exonic, spliced = ~sites.intronic, molecules.spliced
    noncoding = exonic & (molecules["cds_start"] == molecules["cds_end"])[of_site]
    short = (molecules["length"] <= 200)[of_site]
    return {
        "alternative_exon": exonic & skipped,
        "constitutive_exon": exonic & ~skipped,
        "length_gene_ex": exonic_length[of_site],
        "length_gene_full": span[of_site],
        "isoform_num": np.minimum(molecules.annotation.isoforms_of(molecules.rows)[1], 20)[of_site],
        "sncRNA": noncoding & short,
        "lncRNA": noncoding & ~short,
        "GC_cont_genes": gc_fraction(spliced.bases, spliced.offsets[:-1], spliced.offsets[1:])[of_site],
    }


GENE = Family(
    "gene",
    {
        "alternative_exon": "in an exon that an isoform skips",
        "constitutive_exon": "in an exon that no isoform skips",
        "length_gene_ex": "exonic length of the gene",
        "length_gene_full": "length of the gene",
        "isoform_num": "isoforms of the gene, up to 20",
        "sncRNA": "in an exon of a non-coding transcript of at most 200 nt",
        "lncRNA": "in an exon of a non-coding transcript over 200 nt",
        "GC_cont_genes": "G+C content of the spliced transcript",
    },
    _compute,
    needs_annotation=True,
)
