"""Samples' names: the design that they spell out, and the same name as other programs spell it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from netcourse.io.parsing.numbers import number_text
from netcourse.io.parsing.times import IN_NAME, Time, parse_time

_EXTENSIONS = re.compile(
    r"((?<=[^/\\])[._-]?(Aligned|ReadsPerGene)[._][^/\\]*|([._](sorted|sort|dedup|markdup|htseq|counts?|out|genes))*"
    r"\.(bam|sam|cram|cel|fcs|raw|mzml|fastq|fq|txt|tsv|csv|tab|sf|results|counts?)(\.gz)?)$",
    re.IGNORECASE,
)
_REPLICATE = re.compile(
    r"(?<![^\W_])(?:(?:(?:bio(?:l|logical)?|tech(?:nical)?)[ _.]?)?(?:replicate|repeat|repl?)|[bt]?r|(?-i:n))[ _.]?"
    r"(\d+|(?<=p)[a-h])(?![^\W_])",
    re.IGNORECASE,
)
_BATCH = re.compile(r"(?<![^\W_])(?:batch|gel|plate)[ _.]?\w(?:\d*)(?![^\W_])", re.IGNORECASE)
_LAST_PART = re.compile(r"(.*)[ _.(#|/-](\d+|[A-Ha-h]|I{1,3}|IV)\)?")
_GLUED = re.compile(r"^((?:.*[ _.-])?(?:(?:T|ZT|CT)\d+|\d+(?:h|hr|min)))([A-C]|r(?:ep)?\d+)$", re.IGNORECASE)
_FUSED = re.compile(r"(?<=[A-Za-z])(?=\d+(?:h|hr|hpi|min)(?![^\W_]))")
_HOURS_AND_MINUTES = re.compile(r"(?<![^\W_])(\d+)h(15|30|45|[0-5]\d(?=min))(?:min)?(?![^\W_])")
_POINTED = re.compile(r"(.*\d)\.(\d)")
_PREFIX = re.compile(r"^X(?=[\d.])|^(?i:(lfq|reporter)?.?intensity(.corrected)?|ibaq)(?=[ ._])")
_COPY = re.compile(r"(.+?)(?:\.([1-9]\d?)|\.\.\.\d+)")


class Named(NamedTuple):
    """What a name such as WT_2h_rep1 says."""

    time: Time
    experiment: str = ""
    replicate: str = ""
    batch: str = ""


def designs(names: Sequence[str], decimal: str = ".") -> dict[int, Named]:
    """What each name that holds a time says, by its position.

    >>> [(named.time.value, named.replicate) for named in designs(["X0", "X0.1", "X4", "X4.1"]).values()]
    [(0.0, '1'), (0.0, '2'), (4.0, '1'), (4.0, '2')]
    """
    plain = _numbered_apart(list(map(_plain, names)))
    found = {}
    for position, (name, copy) in enumerate(_copies(plain)):
        if named := _design(name, decimal):
            found[position] = named._replace(replicate=" ".join(filter(None, (named.replicate, copy))))
    if not found and (apart := [_FUSED.sub("_", name) for name in names]) != list(names):
        found = designs(apart, decimal)  # WT0h and WT2h hold times. So may MCF70h and MCF72h, but not 70 and 72.
        return found if any(named.time.value == 0 for named in found.values()) else {}
    return _without_serials(found)


def _plain(name: str) -> str:
    """Without a file's folders and extensions, a sequencer's suffix, or the X that R puts before a digit."""
    if (stem := _EXTENSIONS.sub("", name)) != name:
        steps = re.split(r"[/\\]", stem)
        stem = next((step for step in reversed(steps) if IN_NAME.search(step)), steps[-1])
    # A spreadsheet may take R's 4 and 4.1 for numbers, and save them as 4,0, 4.10 or 4.1E+00.
    if re.fullmatch(r"\d([.,]\d+)?[eE][+-]\d\d", stem):
        stem = number_text(float(stem.replace(",", ".")))
    if number := re.fullmatch(r"(\d+)[.,](\d)0?", stem):
        return f"{number[1]}.{number[2]}".removesuffix(".0")
    return re.sub(r"^X(?=\d)|_S\d+(_L00\d)?(_R[12]_001)?$", "", stem)


def _numbered_apart(names: list[str]) -> list[str]:
    """In CT18.1, CT18.2, CT22.1, CT22.2 the point sets off a replicate, and no decimal."""
    matches, numbers = [_POINTED.fullmatch(name) for name in names], defaultdict(set)
    for match in filter(None, matches):
        numbers[match[1]].add(int(match[2]))
    from_one = all(own == set(range(1, len(own) + 1)) and len(own) < 9 for own in numbers.values())
    if not from_one or sum(len(own) > 1 for own in numbers.values()) < 2 or not numbers.keys().isdisjoint(names):
        return names
    return [f"{'t' * m[1].isdigit()}{m[1]}_{m[2]}" if m else name for name, m in zip(names, matches, strict=True)]


def _copies(names: list[str]) -> list[tuple[str, str]]:
    """R and pandas make repeated headings unique as 4, 4.1, 4.2. Gives each name as it was, with its copy's number."""
    present, copies = set(names), defaultdict(list)
    matches = [_COPY.fullmatch(name) for name in names]
    for name, match in zip(names, matches, strict=True):
        if match and (not match[2] or {match[1], f"{match[1]}.1"} <= present):
            before = f"{match[1]}.{int(match[2] or 1) - 1}"
            if before.endswith(".0") or before in present:
                copies[match[1]].append(name)
    stems = {name: stem for stem, own in copies.items() for name in own}
    originals = {stems.get(name, name) for name in names if parse_time(stems.get(name, name))}
    tenths = any(f"{stem}.9" in own for stem, own in copies.items())
    if any(stem.isdigit() for stem in copies) and (tenths or len(copies) < 2 or 2 * len(copies) <= len(originals)):
        return [(name, "") for name in names]
    numbers = {name: n for stem, own in copies.items() for n, name in enumerate([stem, *sorted(own, key=len)], 1)}
    return [(stems.get(name, name), str(numbers.get(name, 1 if copies else ""))) for name in names]


def _design(name: str, decimal: str) -> Named | None:
    name = re.sub(r"(\d ?[hH]) ?(\d)$", r"\1_\2", name)  # "2h 1" is a replicate, where "2h 30" has minutes.
    if time := parse_time(name, decimal=decimal):
        return Named(time)
    name = _HOURS_AND_MINUTES.sub(lambda match: f"{60 * int(match[1]) + int(match[2])}min", name)
    name = _GLUED.sub(r"\1_\2", re.sub(r"(?<=\d)p(?=\d+(h|min))", ".", name))
    found = list(IN_NAME.finditer(name))
    found = [match for match in found if not match[0][-1].isdigit()] or found
    if len(found) != 1 or not (time := parse_time(re.sub(r"(?<=\d)\.(?=\D)|(?<=[a-z])\.", " ", found[0][0]))):
        return None
    before, after = name[: found[0].start()], name[found[0].end() :]
    if re.search(r"(^|[ _(])[-−]$", before):
        before, time = before[:-1], time._replace(value=-time.value)
    last = None if _REPLICATE.search(after) or _BATCH.search(after[-8:]) else _LAST_PART.fullmatch(after)
    if last and not last[2].isdigit() and _REPLICATE.search(before):
        last = None
    rest = f"{before} {last[1] if last else after}"
    replicate = " ".join([*_REPLICATE.findall(rest), *([last[2]] if last else [])])
    parts = re.findall(r"[^\s_(),:|]+", _BATCH.sub("", _REPLICATE.sub("", rest)))
    experiment = " ".join(filter(None, (part.strip(".").removeprefix("/") for part in parts)))
    return Named(time, re.sub(r"(?<!-)/$", "", experiment.strip(" -")), replicate, *_BATCH.findall(rest)[:1])


def _without_serials(found: dict[int, Named]) -> dict[int, Named]:
    """A numbered part that no two names share, such as GSM123 or S07, names the sample and not its experiment."""
    uses = Counter(part for named in found.values() for part in set(named.experiment.split()))
    serials = {part for part, count in uses.items() if count == 1 and re.fullmatch(r"[A-Za-z]*\d+", part)}
    if len(serials) < len(found):
        return found
    return {
        position: named._replace(experiment=" ".join(p for p in named.experiment.split() if p not in serials))
        for position, named in found.items()
    }


def time_text(time: Time) -> str:
    """A time as a cell would hold it."""
    return f"{number_text(time.value)} {time.unit}".strip()


def spelt_out(named: Named) -> str:
    """A name's meaning in words."""
    return f"replicate {named.replicate} at time {time_text(named.time)}" + f" of {named.experiment}" * bool(
        named.experiment
    )


def without_time(name: str) -> str:
    """A name less the time in it."""
    return IN_NAME.sub(" ", name).strip(" _")


def stem(name: str) -> str:
    """What is left of a sample's name without its time and its numbers.

    >>> stem("KO_2h_rep1"), stem("WT-07")
    ('KO', 'WT')
    """
    named = _design(_plain(name), ".")
    return named.experiment if named else re.sub(r"([\W_]*(?:rep)?\d+)+$", "", _plain(name))


def matches(listed: Sequence[str], names: Sequence[str]) -> list[list[int]]:
    """For each listed sample, the positions of the names that stand for it.

    >>> matches(["0h-1", "lib2"], ["X0h.1", "out/lib2.sorted.bam", "out/lib20.sorted.bam"])
    [[0], [1]]
    """
    exact, alike = defaultdict(list), defaultdict(list)
    for position, name in enumerate(names):
        exact[name].append(position)
    if exact.keys() >= set(listed):
        return [exact[name] if name else [] for name in listed]
    keys, own = list(map(_key, listed)), list(map(_key, names))
    wanted, taken = set(keys) - {()}, set(listed)
    longest = max(map(len, wanted), default=0)
    for position, key in enumerate(own):
        if names[position] not in taken:
            # The longest listed name within it, since a path or a prefix may surround that.
            runs = (key[i : i + n] for n in range(min(longest, len(key)), 0, -1) for i in range(len(key) - n + 1))
            alike[next((run for run in runs if run in wanted and (run == key or _is_word(run))), None)].append(position)
    found = [exact.get(name) or alike.get(key, []) for name, key in zip(listed, keys, strict=True)]
    return [[p for p in hits if own[p] == key] or hits if key else [] for hits, key in zip(found, keys, strict=True)]


def _is_word(key: tuple[str, ...]) -> bool:
    return len(key) > 1 or not key[0].isdigit()


def _key(name: str) -> tuple[str, ...]:
    """A name's letters and numbers, without the zeros that pad them."""
    parts = re.findall(r"[^\W_]+", _PREFIX.sub("", _EXTENSIONS.sub("", name)).casefold())
    return tuple(re.sub(r"(?<!\d)0+(?=\d)", "", part) for part in parts)
