"""Names and label values, made to fit a format and to differ from each other."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from curvecast.masks import MOST_LABEL

WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def one_line(text: str) -> str:
    """Without line breaks, control characters and what cannot be encoded."""
    return " ".join("".join(" " if unicodedata.category(sign) in ("Cc", "Cs") else sign for sign in text).split())


def distinct(names: Iterable[str], most_bytes: int, gap: str = " ") -> list[str]:
    """Each cut to fit as UTF-8, and numbered if it then matches an earlier one in all but case."""
    taken: dict[str, str] = {}
    for name in names:
        for end in (f"{gap}{number}" * (number > 1) for number in count(1)):
            fitted = (name.encode()[: most_bytes - len(end)].decode(errors="ignore").strip(gap) or "structure") + end
            if (key := unicodedata.normalize("NFKD", fitted.upper().casefold())) not in taken:
                taken[key] = fitted
                break
    return list(taken.values())


def file_stems(names: Iterable[str]) -> list[str]:
    """Letters, digits and hyphens alone, so that what follows an underscore or a dot cannot make two files collide."""
    stems = []
    for name in names:
        signs = (
            sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in unicodedata.normalize("NFKC", name)
        )
        stem = "-".join("".join(signs).split())
        stems.append(f"{stem}-structure" if WINDOWS_DEVICES.fullmatch(stem) else stem)
    return distinct(stems, 64, "-")


def bound_ending(side: str, level: float) -> str:
    """What follows a structure's name, where its bounds are structures too."""
    return f" {side} {100 * level:.3g}%"


def is_bound(name: str, names: Collection[str]) -> bool:
    """Whether it is one of `names` with a `bound_ending`."""
    found = re.fullmatch(r"(.+) (inner|outer) [\d.]+%", name)
    return bool(found and found[1] in names)


def distinct_labels(wanted: Sequence[int]) -> list[int]:
    """Each value is kept unless it is out of range or came before. Then the least free one takes its place."""
    reserved, labels = set(wanted), dict[int, None]()
    free = (label for label in count(1) if label not in reserved)
    for label in wanted:
        labels[label if 1 <= label <= MOST_LABEL and label not in labels else next(free)] = None
    return list(labels)
