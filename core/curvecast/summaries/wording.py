"""Results in words, the same in the window, on the command line and in figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curvecast.segment import Size
    from curvecast.settings import Settings
    from curvecast.stations import Stations
    from curvecast.summaries.gravity_fit import Profile
    from curvecast.summaries.result import Result
    from curvecast.units import Units

DISAGREEMENT = "They found different boundaries, so the bounds are not reliable. Add a mark where they differ."


def size_words(result: Result) -> tuple[str, str]:
    """The median size with its unit, and its interval."""
    return interval_words(result.size, result.units, result.settings)


def interval_words(sizes: Size, units: Units, settings: Settings) -> tuple[str, str]:
    low, middle, high = (size * units.size_factor for size in sizes)
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2 if middle >= 1 else 3
    interval = f"10 to 90%: {low:,.{digits}f} to {high:,.{digits}f}"
    return f"{middle:,.{digits}f} {units.size}", interval * settings.gives_bounds


def status_words(result: Result) -> str:
    if not result.settings.gives_bounds:
        return "Gradient descent gives one answer, and no bounds"
    effective = result.mixing.effective_samples
    status = "Exploring" if result.is_exploring and result.status == "settling" else result.status.capitalize()
    status = "Stopped before settling" if result.is_cut_short else status
    return status + (f" · {effective:,.0f} effective samples" if effective else "")


def station_words(stations: Stations) -> str:
    away = "" if stations.offset is None else f", up to {abs(stations.offset).max():,.0f} m off the line"
    return f"{len(stations.x):,} stations from {stations.x.min():,.0f} to {stations.x.max():,.0f} m{away}"


def fit_words(profile: Profile) -> str:
    errors = "" if profile.misfit is None else f", {profile.misfit:.1f} times the stated error"
    low, middle, high = profile.contrast
    if not profile.is_fitted:
        even = f", with the contrast at {middle:.0f} kg/m³" if low < high else ""
        return (
            f"The gravity cannot be fitted: {profile.noise:.2g} mGal is left{errors}{even}. Do not trust these bounds. "
            "Check the contrast and its sign, the units, the section's depth, and bodies that are not marked"
        )
    contrast = f". The contrast is {low:.0f} to {high:.0f} kg/m³" if low < high else ""
    return f"The gravity fits to {profile.noise:.2g} mGal{errors or ', which is taken as its noise'}{contrast}"
