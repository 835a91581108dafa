"""What a column's heading says about it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from netcourse.io.parsing.times import UNITS

# Of several headings that could play one role, the one listed first does.
_ROLES = {
    "time": "time times timepoint timepoints elapsedtime timeelapsed samplingtime zeit temps tiempo "
    "hours hour hr hrs hpi minutes seconds days day dpi weeks week t",
    "experiment": "experiment experiments experimentid experimentname timecourse course series condition exp",
    "replicate": "replicate replicates replicateid rep repeat biologicalreplicate biorep",
    "perturbed": "perturbed perturbednode perturbednodes knockdown knockout perturbation",
    "remaining": "remaining fractionremaining",
    "treatment": "treatment treatments",
    "context": "context cellline",
    "batch": "batch",
    "dose": "dose doses",
    "node": "node nodes gene genes genesymbol genename symbol protein analyte targetname target variable geneid "
    "feature probe marker species",
    "value": "value values expression level abundance measurement intensity signal count counts ct cq foldchange fc "
    "log2fc logfc log2foldchange dct ddct deltact tpm fpkm cpm ctmean cqmean relativeexpression mean",
}
DESIGN = ("experiment", "replicate", "perturbed", "remaining", "treatment", "context", "batch", "dose")
"""The roles, besides time, that say which course a sample belongs to."""

SETTING = re.compile(r"(\w+ )?(dose|dosage|conc|concentration)|temperature|temp|moi|group|strain|genotype|sex|age")
"""Conditions that the experimenter chose, which may tell experiments apart."""

BOOKKEEPING = re.compile(
    r"(sample|batch|well|plate|run|lane|row|column|col|position|index|unnamed|id|no|nr|number|order|date|year|passage"
    r"|donor|subject|patient|animal|mouse|dish|flask|tube|operator|barcode|file|(note|comment|remark)s?( .*)?|qc"
    r"|(tech|technical|bio|biological) (rep|replicate))( ?(id|no|nr|number|name)| \d+)?|"
)
"""Records of how a sample was handled."""

_OF_GENES = re.compile(r"(.* )?(\w*id|length|start|end|chr|chromosome|entrez|padj|fdr|[pq] ?val(ue)?)")
_SPREAD = r"sd|se|sem|std|stdev|stderr|err|error|cv"
_UNCOUNTED = r"no feature|ambiguous|too low aqual|not aligned|alignment not unique"  # HTSeq's last rows
SUMMARY = re.compile(rf"(grand )?totals?|sum|summe|mean|average|avg|median|{_SPREAD}|library size|{_UNCOUNTED}")
_SPREAD_OF = re.compile(rf"(?:{_SPREAD}) (.+)|(.+) (?:{_SPREAD})")


@lru_cache(maxsize=256)
def words(heading: str) -> str:
    """A heading without its case, punctuation and bracketed unit.

    >>> words("Cell_Line (ATCC)")
    'cell line'
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[(\[].*?[)\]]", " ", heading).casefold().replace("δ", "d")))


def time_unit(heading: str) -> str:
    """The unit that a heading names, or "".

    >>> time_unit("Time (min)"), time_unit("time_h"), time_unit("Days"), time_unit("Time")
    ('min', 'h', 'd', '')
    """
    return next((UNITS[word] for word in re.findall(r"[^\W_]+", heading.casefold()) if word in UNITS), "")


def _key(heading: str) -> str:
    first, *rest = words(heading).split() or [""]
    qualified = rest and (rest[0] in ("after", "post", "since") or (rest[-1] in UNITS and len(rest) < 3))
    return first if qualified and first in _ROLES["time"].split() else "".join([first, *rest])


_RANKS = {key: (rank, role) for role, keys in _ROLES.items() for rank, key in enumerate(keys.split())}


def role_of(heading: str) -> str:
    """The role that a heading could play, or ""."""
    return _RANKS.get(_key(heading), (0, ""))[1]


def find_roles(headings: Sequence[str]) -> dict[str, int]:
    """The column that plays each role.

    >>> find_roles(["T", "Time (h)", "ERK", "Rep"])
    {'time': 1, 'replicate': 3}
    """
    ranked = sorted((*_RANKS[key], column) for column, key in enumerate(map(_key, headings)) if key in _RANKS)
    return {role: column for _, role, column in reversed(ranked)}


def is_annotation(heading: str) -> bool:
    """Whether a column of numbers says something about genes, rather than measuring them."""
    name = words(heading)
    return role_of(heading) in DESIGN or any(kind.fullmatch(name) for kind in (_OF_GENES, SUMMARY, SETTING))


def is_derived(heading: str, others: set[str]) -> bool:
    """Whether a column sums up others, or holds the spread of one of them. `others` are in `words`."""
    spread = _SPREAD_OF.fullmatch(" ".join(re.findall(r"[^\W_]+", heading.casefold())))
    stem = spread and (spread[1] or spread[2])
    return bool(SUMMARY.fullmatch(words(heading))) or (bool(stem) and not others.isdisjoint({stem, f"{stem} mean"}))
