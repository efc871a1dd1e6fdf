"""Which RNA a site is judged on: an exonic one on the spliced transcript in every mode, an intronic one unspliced."""

from collections.abc import Callable, Collection

import numpy as np

from m6aflow.features.family import Columns
from m6aflow.transcripts.sites import Sites

Compute = Callable[[Sites], Columns]


def by_kind(names: Collection[str], exonic: Compute | None, intronic: Compute | None) -> Compute:
    """A kind of site that has no function gets zeros."""

    def compute(sites: Sites) -> Columns:
        if exonic and not sites.intronic.any():
            return exonic(sites.spliced)
        if intronic and sites.intronic.all():
            return intronic(sites)
        columns = {name: np.zeros(len(sites), np.float32) for name in names}
        for function, chosen in ((exonic, ~sites.intronic), (intronic, sites.intronic)):
            if function and chosen.any():
                for name, values in compute(sites.take(chosen)).items():
                    columns[name][chosen] = values
        return columns

    return compute
