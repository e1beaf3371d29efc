"""What a column's heading says: the role of its values, and their unit."""

import re
from typing import NamedTuple

METRES = {"m": 1.0, "km": 1000.0, "ft": 0.3048, "mi": 1609.344}
MILLISECONDS = {"ms": 1.0, "s": 1000.0}
MILLIGALS = {"mGal": 1.0, "um/s2": 0.1, "uGal": 1e-3, "nm/s2": 1e-4, "Gal": 1e3, "m/s2": 1e5}

SPELLINGS = {
    "m": "m(ss|kb|rkb|msl)?|met(re|er)s?",
    "km": "kms?|kilomet(re|er)s?",
    "ft": "ft(ss|kb|rkb|msl)?|feet|foot|ftus|usft",
    "mi": "mi|miles?",
    "degrees": "deg|degrees?",
    "ms": "ms|msecs?|milliseconds?",
    "s": "s|secs?|seconds?",
    "mGal": "(m|milli)gals?",
    "um/s2": "(u|micro)ms2|gu",
    "uGal": "(u|micro)gals?",
    "nm/s2": "nms2",
    "Gal": "gals?",
    "m/s2": "ms2",
}
STRANGE_UNIT = r"\w+gals?|\w+ms2|[cmd]m|yd|yards?|eotvos"

SPREAD = r"\b(err|errors?|sd|std|stde?v|stddev|deviation|sigma|unc|uncertainty|accuracy|noise|tol|tolerance)\b"
HEIGHT = r"\b(elev|elevation|height|hgt|alt|altitude|topo|topography|kb|rkb)\b|^h$"
# The first pattern that is found in a heading gives its role.
ROLES = {
    "other": rf"\b(corr?|correction|normal|tide|calc|calculated|regional)\b|(?=.*{SPREAD}).*({HEIGHT}|\b(x|y|gx)\b)",
    "error": SPREAD,
    "gx": r"^g ?x\b",
    "anomaly": r"^g ?z\b|\b(anom|anomaly|bouguer|residual|free ?air|[cs]?ba|faa|dg|delta g|δg)\b",
    "gravity": r"\b(grav|gravity|gobs)\b|^(obs )?g( obs)?$|^value$",
    "inline": r"^(in ?line|iline|il|inl)\b",
    "crossline": r"^(cross ?line|x ?line|xl|crl)\b",
    "longitude": r"\b(lon|long|longitude)\b",
    "latitude": r"\b(lat|latitude)\b",
    "distance": r"\b(dist|distance|chainage|along)\b|^(x )?(pos|position)$",
    "easting": r"\b(east|eastings?)\b|^(utm ?)?e$|^(utm|cdp|map|world) ?x$|^x ?utm",
    "northing": r"\b(north|northings?)\b|^(utm ?)?n$|^(utm|cdp|map|world) ?y$|^y ?utm",
    "x": r"\bx\b",
    "y": r"\by\b",
    "td": r"\btd\b|^(total|final) depth|^well bottom",
    "top": r"\btop\b",
    "base": r"\bbase\b",
    "bottom": r"\bbottom\b",
    "elevation": HEIGHT,
    "z": r"\b(z|depth|tvd|tvdss|md|twt|twtt|owt|time)\b",
    "kind": r"^(pick )?(kind|type)$|^pick$",
    "horizon": r"^(horizon|surface|formation|marker|layer|reflector)( ?(name|id|no|number))?$",
    "name": r"^(well|borehole|name|uwi)( ?(name|id))?$",
    "label": r"^(line|station|stn|point|id|no|index|date)( ?(id|no|number|name))?$",
}


class Heading(NamedTuple):
    """`unit` is a key of `SPELLINGS`, or else what seems to be a unit but is not known."""

    text: str = ""
    role: str | None = None
    unit: str | None = None

    @property
    def domain(self) -> str | None:
        """'time' or 'depth', if the heading says which."""
        words = set(words_of(self.text))
        if self.unit in MILLISECONDS or words & {"twt", "twtt", "time"}:
            return "time"
        return "depth" if self.unit in METRES or words & {"depth", "tvd", "tvdss", "md"} else None


def heading_of(text: str) -> Heading:
    words = words_of(text)
    units = [word for word in words if unit_named(word) or re.fullmatch(STRANGE_UNIT, word)]
    name = " ".join(word for word in words if word not in units)
    role = next((role for role, pattern in ROLES.items() if re.search(pattern, name)), None)
    stated = units or re.findall(r"[(\[]\s*([^\s()\[\]-]+)\s*[)\]]", text)
    return Heading(text, role, unit_named(stated[-1]) or stated[-1] if stated else None)


def unit_named(text: str) -> str | None:
    word = " ".join(words_of(text))
    return next((unit for unit, pattern in SPELLINGS.items() if re.fullmatch(pattern, word)), None)


def words_of(text: str) -> list[str]:
    """In lower case, with each unit as one word."""
    text = re.sub(r"(?<=[a-z]{3})(?=[A-Z])(?!Gal)", " ", text).casefold().replace("μ", "u")
    text = re.sub(r"m[ /_.·]*s(ec)?[ ^*-]*2", "ms2", text).replace("g.u", "gu")
    text = re.sub(r"\b(m|u|milli|micro)[ -]gal", r"\1gal", text.replace("_", " "))
    # A sign that decoding has garbled stays on its unit, which is then strange and not plain Gal.
    return re.findall(r"\w+", re.sub(r"[^\x00-\x7f](?=gal|ms2)", "x", text))
