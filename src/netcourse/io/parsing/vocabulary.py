"""Every word by which a heading or a label is guessed to mean something."""

import re
from collections.abc import Iterable
from functools import lru_cache

from netcourse.io.parsing.times import UNITS

# Of several headings that could play one role, the one listed first does.
_HEADINGS = {
    "time": "time times timepoint timepoints elapsedtime timeelapsed samplingtime collectiontime zeit temps tiempo "
    "hours hour hr hrs hpi hpf minutes seconds days day dpi dpf weeks week studyday visitday zt circadiantime "
    "zeitgebertime treatmenttime stimulationtime incubationtime infectiontime harvesttime sampletime "
    "treatmentduration measurementid elapsed duration months month tp t h min",
    "experiment": "experiment experiments experimentname timecourse course series condition conditions cond exp",
    "replicate": "replicate replicates rep reps repl repeat repeats replica replikat biologicalreplicate biorep "
    "bioreplicate biolrep biologicalrep technicalreplicate techrep techreplicate technicalrep",
    "perturbed": "perturbed perturbednode perturbednodes knockdown knockout perturbation perturbedgene ko kd kogene "
    "targetgene genetarget guidetarget guideidentity sirna shrna sgrna grna guide",
    "remaining": "remaining fractionremaining",
    "treatment": "treatment treatments drug drugs inhibitor inhibitors compound agent stimulus stimuli stimulation "
    "stim ligand",
    "dose": "dose doses dosage conc concentration",
    "context": "context cellline celllines line celltype strain genotype tissue organ cultivar ecotype background",
    "subject": "subject patient donor participant individual volunteer person animal mouse rat pig id",
    "batch": "batch gel blot membrane plate slide chip flowcell",
    "vessel": "well dish flask tube culture reactor",
    "cell": "cell cellbarcode barcode",
    "sample": "sample samples samplename ids library",
    "node": "node nodes gene genes genesymbol genesymbols genename genenames symbol protein analyte targetname target "
    "variable geneid feature featurename probe marker mirna metabolite transcript reporter assay antibody cytokine "
    "detector observable taxon otu species",
    "value": "value values expression level abundance measurement intensity signal count counts ct cq foldchange fc "
    "log2fc logfc log2foldchange dct ddct deltact deltadeltact npx rq tpm fpkm cpm ctmean cqmean relativeexpression "
    "mean",
}
_RANKS = {key: (rank, role) for role, keys in _HEADINGS.items() for rank, key in enumerate(keys.split())}
_LATIN = str.maketrans("δ\u0442", "dt")  # Applied Biosystems' software spells Ct with a Cyrillic letter.
_NUMBERED = re.compile(r"(.+?)(id|no|nr|num|number|name|code|label)")

GROUP = re.compile(r"group|cohort|arm|sex|gender")
"""What never changes within a course."""

SETTING = re.compile(
    rf"{GROUP.pattern}|temperature|temp|moi|age|diet|medium|run|(passage|visit|operator|year)( n[or]| number)?"
)
"""Conditions that the experimenter chose, which may tell experiments apart."""

BOOKKEEPING = re.compile(
    r"(lane|row|column|col|position|index|unnamed|no|nr|number|order|date|file|qc"
    r"|(note|comment|remark)s?( .*)?|(sample|batch|well|plate|run) \d+)( ?(id|no|nr|number|name)| \d+)?|"
)
"""Records of how a sample was handled."""

THERMOMETER = re.compile(r"t ?[°º˚].*|temp(erature)?\b.*[°º˚].*|cycle n[or]\.?", re.IGNORECASE)
"""What a plate reader logs beside its wells."""

CELL_STATE = re.compile(r"cell ?type")
"""A context of bulk samples, but among single cells an outcome."""

AMOUNT = r"(?P<prefix>[pnuµμm]?)(?P<base>M|mol/[lL]|g ?[/_.] ?m[lL]|g/[lL]|g/kg|I?U/m[lL])"
"""A unit of concentration."""

_DOSE_OF = re.compile(r"[\W_]*(?<![a-z])(?:doses?|dosage|conc|concentration)(?![a-z])[\W_]*", re.IGNORECASE)
_UNIT_OF_DOSE = re.compile(rf"[ _.]*[(\[ _.]{AMOUNT}[)\].]?$")

_NOTHING = re.compile(
    r"(si|sh|sg|neg|negative|vehicle)? ?(control|ctrl|ctl|scr|scramble|scrambled|nt|ntc|nc|non ?targeting)( \d+)?"
    r"|vehicle|veh|dmso|pbs|mock|untreated|unperturbed|unstimulated|unstim|wt|wild ?type|no|no treatment|false|0"
    r"|baseline|basal|t0|naive|parental|uninfected|empty vector|s[ihg] ?(luc|neg)|no ?(cyto|lig|inhib)"
)
PRESENT = frozenset(["1", "1.0", "true", "yes", "y", "+", "x"])
_ABSENT = frozenset(["0", "0.0", "false", "no", "n", "-", "−", ""])

_KNOCKDOWN = r"(?:e?si|sh|sg|ds|g)rna|e?si|sh|sg|rnai|crispri?|knock[ -]?(?:out|down)|ko|kd|[δ∆]"
KNOCKDOWN_BEFORE = rf"(?:{_KNOCKDOWN})(?:[ _](?:of|against|targeting|for)(?=[ _]))?|delta|(?-i:ds(?=[A-Z]))"
KNOCKDOWN_AFTER = (
    rf"crispr[ /_-]?(?:cas9[ _-])?k[od]|{_KNOCKDOWN}|[cdit]ko|k\.[od]\.?|silenc(?:ed|ing)|deplet(?:ed|ion)"
    r"|delet(?:ed|ion)|null|-/-"
)
CONTROL_GUIDE = re.compile(r"(s[ihg] ?)?(aavs1|safe( harbou?r| targeting)?|e?gfp|luc(iferase)?|lacz|rosa26|no target)")
"""What control guides aim at, unless that is measured."""

_PHOSPHO = re.compile(r"^(?:(?i:phospho)[-._ ]?|pp?[-._ ]|pp?(?=[A-Z])|P-)|[-._ (]+(?:p?[STY]|Ser|Thr|Tyr)\d+.*$")
_REPLICATE_OF = re.compile(r"(?:(?P<name>.+?)[ _.(-]+)?(?:replicate|rep)[ _.]?(?P<number>\d+)\)?", re.IGNORECASE)
_OF_GENES = re.compile(r"(.* )?(\w*id|length|start|end|chr|chromosome|entrez|padj|fdr|[pq] ?val(ue)?)")
_SPREAD = r"st(?:d|andard) ?(?:dev|deviation|err|error)(?: well| img)?|sd|se|sem|std|stdev|err|error|cv"
_P_VALUE = r"(?:adj(?:usted)? )?[pq] ?val(?:ue)?s?|p ?adj|fdr|lfcse"
_SPREAD_OF = re.compile(rf"(?:{_SPREAD}|{_P_VALUE}) (.+)|(.+?) (?:{_SPREAD}|{_P_VALUE})")
_KINDS = re.compile(r"\b(count|tpm|[fr]pkm|cpm|log2?fc|log2foldchange|fold ?change|normali[sz]ed)s?\b")
SUMMARY = re.compile(rf"(grand )?totals?|sum|summe|mean|average|avg|median|{_SPREAD}|library size")
UNNAMED = frozenset(["", "NA", "-", "---", "#N/A"])
"""What annotation tables have for a gene without a symbol."""
UNCOUNTED = frozenset(
    [f"N_{kind}" for kind in ("unmapped", "multimapping", "noFeature", "ambiguous")]
    + [
        prefix + kind
        for kind in ("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
        for prefix in ("", "__", "X__")
    ]
)
"""STAR's and HTSeq's rows for the reads that belong to no gene."""

_REFERENCE = r"(ref|hk|house|gapdh|act[bi]|18s)\w*"
_CT = r"(?:(?:delta|[δ∆d])[ _.]?){0,2}c[t\u0442qp](?![a-z])"
SCALE_NAMES = [
    ("log", r"(?<![a-z])(log(?!i)|ln\b|(npx|vst|rlog|voom|g?c?rma|a(rc)?sinh|lfc)(?![a-z]))"),
    ("linear", rf"2\s*(\^|\*\*)|(?<!\d)2[\s_.(]*[-−–.][\s_.(]*{_CT}|\brq\b"),
    ("fold-change", r"fold|\bfc\b"),
    ("log", rf"(^\W*?|[(\[]|\d\d\s*|max\w*\s*)[-−–][\s(]*{_CT}|(neg(ative)?|minus)[ _.]*{_CT}|\d\d[_.]{_CT}"),
    ("log", rf"{_CT}.*{_REFERENCE}( gene)?(\s*[-−–]\s*(target|goi)|\s[-−–]\s+gene|[ _]minus[ _])"),
    ("log", rf"{_REFERENCE}[)\]]?\s*[-−–][\s(]*{_CT}|[-−–]1\s*[*×x]\s*{_CT}|^x\.(?=[dδ]){_CT}"),
    ("log", rf"\s[-−–]{_CT}|inver\w+[ _.]{_CT}|{_CT}[ _.(]+(inver|neg)"),
    ("linear", r"rel(ative|\.)?[ _]?(expr|quant)"),
    ("ct", rf"(?<![a-z]){_CT}|c[tq]mean"),
    ("counts", r"num_?reads|(est|expected|raw|gene|read)[ _.]?counts?|salmon|kallisto"),
    ("linear", r"(?<![a-z])(tpm|[fr]pkm|cpm|mfi|lfq|[pnuµμm]g/ml)(?![a-z])"),
]
"""The scale that the first of these patterns in a heading stands for."""


@lru_cache(maxsize=1024)
def words(heading: str) -> str:
    """A heading without its case, punctuation and bracketed unit.

    >>> words("Cell_Line (ATCC)")
    'cell line'
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[(\[].*?[)\]]", " ", heading).casefold().translate(_LATIN)))


def time_unit(heading: str) -> str:
    """The unit that a heading names, or "".

    >>> time_unit("Time (min)"), time_unit("time_h"), time_unit("Days"), time_unit("Time")
    ('min', 'h', 'd', '')
    """
    parts = re.findall(r"[^\W_]+", re.sub(r"^time(?!s\b)(.?of.?day)?", "", heading.casefold()))
    return next((UNITS[word] for word in parts if word in UNITS), "")


@lru_cache(maxsize=1024)
def ranked_role(heading: str) -> tuple[int, str]:
    """The role that a heading suggests, or "", after its rank among the headings for that role.

    >>> [ranked_role(heading)[1] for heading in ("Hours after PMA", "PatientID", "EGF dose", "ERK")]
    ['time', 'subject', 'dose', '']
    """
    first, *rest = words(heading).split() or [""]
    qualified = rest and (rest[0] in ("after", "post", "since") or (rest[-1] in UNITS and len(rest) < 3))
    key = "".join([first, *rest])
    if qualified and (stem := _RANKS.get(first) or _RANKS.get(first + rest[0])) and stem[1] == "time":
        return stem
    if key.startswith("time") and key[4:] in UNITS:
        key = "time"
    if key in _RANKS:
        return _RANKS[key]
    if (
        (numbered := _NUMBERED.fullmatch(key))
        and (stem := _RANKS.get(numbered[1]))
        and stem[1] not in ("time", "value")
    ):
        return stem[0] + 100, stem[1]
    return (100, "dose") if _DOSE_OF.search(heading) else (0, "")


def role_of(heading: str) -> str:
    """The role that a heading suggests, or ""."""
    return ranked_role(heading)[1]


def dosed_name(heading: str) -> str:
    """What a column of doses is about.

    >>> dosed_name("EGF dose (ng/ml)"), dosed_name("MEKi_uM"), dosed_name("Dose")
    ('EGF', 'MEKi', '')
    """
    return _DOSE_OF.sub(" ", re.sub(r"[(\[].*?[)\]]", "", _UNIT_OF_DOSE.sub("", heading))).strip()


def names_amount(heading: str) -> bool:
    """Whether a heading ends in a unit of concentration."""
    return bool(_UNIT_OF_DOSE.search(heading))


def means_nothing(label: str) -> bool:
    """Whether a label says that nothing was perturbed or given."""
    return bool(_NOTHING.fullmatch(words(label)))


def is_switch(labels: Iterable[str]) -> bool:
    """Whether a column only says if what heads it is `PRESENT`. X beside Y names two things."""
    own = {label.casefold() for label in set(labels)}
    return own <= PRESENT | _ABSENT and not own >= {"x", "y"}


def named_scale(heading: str) -> str:
    """The scale that a heading names, or "".

    >>> [named_scale(heading) for heading in ("ΔΔCt", "−ΔΔCt", "40-Ct", "2^-ddCt", "Fold change (ddCt)")]
    ['ct', 'log', 'log', 'linear', 'fold-change']
    """
    return next((scale for scale, pattern in SCALE_NAMES if re.search(pattern, heading.casefold())), "")


def captioned_scale(caption: str) -> str:
    """The scale that a title or a file's name spells out. There, "log" alone may be a diary, and "CT" a time.

    >>> [captioned_scale(name) for name in ("growth_log.csv", "Log2 intensities", "CT18.csv", "ddCt.xlsx")]
    ['', 'log', '', 'ct']
    """
    return named_scale(
        re.sub(
            r"(?<![a-z])(log(?![ _-]?(2|1[0p]|[ct]pm|fc|ratio|norm|trans|count|expr))|c[tqp]\d)", "", caption.casefold()
        )
    )


def is_annotation(heading: str) -> bool:
    """Whether a column of numbers says something about genes, rather than measuring them."""
    return bool(_OF_GENES.fullmatch(words(heading)) or SUMMARY.fullmatch(words(heading)))


def is_derived(heading: str, others: set[str]) -> bool:
    """Whether a column sums up others, or holds the spread of one of them. `others` are in `words`."""
    spread = _SPREAD_OF.fullmatch(" ".join(re.findall(r"[^\W_]+", heading.casefold())))
    stem = spread and (spread[1] or spread[2])
    return bool(SUMMARY.fullmatch(words(heading))) or (bool(stem) and not others.isdisjoint({stem, f"{stem} mean"}))


def is_statistic(label: str, others: set[str]) -> bool:
    """Whether a part of a heading names a p-value, or the spread of one of the `others`, which are in `words`.

    >>> is_statistic("WT SD", {"wt mean"}), is_statistic("SD", {"hfd"}), is_statistic("adj.P.Val", set())
    (True, False, True)
    """
    own = words(label)
    if re.search(rf"\b(?:{_P_VALUE})\b", own):
        return True
    rest = re.sub(rf"(?:^| )(?:{_SPREAD})$|^(?:{_SPREAD}) ", "", own)
    means = {text.strip() for mean in ("", "mean", "avg", "average") for text in (f"{rest} {mean}", f"{mean} {rest}")}
    return rest != own and not others.isdisjoint(means)


def quantity_in(label: str) -> tuple[str, ...]:
    """The words of a label that say what kind of number a column holds, such as count or FPKM."""
    return tuple(_KINDS.findall(words(label)))


def protein_of(node: str) -> str:
    """The protein whose phosphorylation a node measures, or else the node.

    >>> [protein_of(node) for node in ("pERK", "p.Akt.Ser473.", "AKT_pT308", "phospho-S6 (S235/236)", "p53", "pfkA")]
    ['ERK', 'Akt', 'AKT', 'S6', 'p53', 'pfkA']
    """
    return _PHOSPHO.sub("", node) or node


def replicate_of(heading: str) -> tuple[str, str]:
    """What a heading measures, and in which replicate.

    >>> replicate_of("ERK_rep2"), replicate_of("Rep 1"), replicate_of("ERK")
    (('ERK', '2'), ('value', '1'), ('ERK', ''))
    """
    match = _REPLICATE_OF.fullmatch(heading)
    return (match["name"] or "value", match["number"]) if match else (heading, "")
