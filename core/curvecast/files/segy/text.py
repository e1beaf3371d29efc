"""SEG-Y's text headers, and what their words say about the vertical axis and the units."""

import re

from curvecast.survey import Domain

COLUMNS = 80
LENGTH = r"(M|METRES|METERS|FT|FEET)\b"
INTERVAL = r"SAMPL\w* (INTERVAL|RATE|INT\.?)\W*[\d.]+ ?"
# Each domain's own label, statements that it is the domain, and mere signs of it. A depth migration may have been
# stretched back to time, and a depth image's header often gives the recording's interval in milliseconds.
LABEL = r"\b(DOMAIN|[ZV]\w*[ -]AXIS) ?[:=] ?({})\b(?! ?(/|OR\b))"
STATEMENT = r"(?<![/\w]){0}[ -](DOMAIN|SECTION|VOLUME|CUBE|IMAGE)\b|^C ?\d+ {0} MIN:"
WORDS: dict[Domain, tuple[str, str, str]] = {
    "time": (
        LABEL.format("TIME|TWT"),
        STATEMENT.format("TIME") + r"|\bTWT\b|\bTWO[ -]WAY (TRAVEL[ -]?)?TIME",
        rf"\b(PR?E?|K|A)?STM\b|PSTM|\bTIME[ -](MIGRAT|CONVER|STRETCH)|\b(TO|IN) TIME\b|{INTERVAL}(MS|MILLI)",
    ),
    "depth": (
        LABEL.format("DEPTH"),
        STATEMENT.format("DEPTH") + rf"|{INTERVAL}{LENGTH}",
        r"SDM\b|\bRTM\b|\bTVD|\bDEPTH[ -](MIGRAT|CONVER|STRETCH|STEP|INTERVAL)|\b(TO|IN) DEPTH\b",
    ),
}


def decode(block: bytes) -> str:
    """A block of EBCDIC or ASCII as lines of up to 80 columns."""
    text = max(block.decode("latin-1"), block.decode("cp037"), key=lambda text: len(re.findall(r"[A-Za-z0-9 ]", text)))
    text = text.translate({0: " ", 0x85: "\n"})
    # Some writers end each line, where the standard pads it.
    rows = text.splitlines() if "\n" in text else [text]
    lines = [row[start : start + COLUMNS] for row in rows for start in range(0, max(len(row), 1), COLUMNS)]
    return "\n".join("".join(c if c.isprintable() else " " for c in line).rstrip() for line in lines).rstrip()


def ends_text(text: str) -> bool:
    return "((SEG:ENDTEXT))" in re.sub(r"\s", "", text).upper()


def domain_in(text: str, presumed: Domain | None = None) -> Domain | None:
    """The domain that is labelled, or else stated or presumed with no sign of the other."""
    words = re.sub(r"[ _]+", " ", text.upper())
    found = {domain: [bool(re.search(each, words, re.MULTILINE)) for each in WORDS[domain]] for domain in WORDS}
    labelled = [domain for domain in found if found[domain][0]]
    if len(labelled) == 1:
        return labelled[0]
    seen = [domain for domain in found if any(found[domain]) or domain == presumed]
    return seen[0] if len(seen) == 1 and (found[seen[0]][1] or seen[0] == presumed) else None


def speaks_of_feet(text: str) -> bool:
    """Whether feet are the only unit of length that the text names."""
    units = set(re.findall(r"(?<![A-Z])" + LENGTH, text.upper()))
    return bool(units) and units <= {"FT", "FEET"}
