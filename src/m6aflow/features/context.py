"""The features of the default recipe."""

from m6aflow.features.flanks import FLANKS, WIDE_FLANKS
from m6aflow.features.likely_junctions import LIKELY_JUNCTIONS
from m6aflow.features.splicing import EXON_STRUCTURE, INTRON_STRUCTURE
from m6aflow.features.transcript import TRANSCRIPT

FAMILIES = [FLANKS, WIDE_FLANKS, TRANSCRIPT, EXON_STRUCTURE, INTRON_STRUCTURE, LIKELY_JUNCTIONS]
