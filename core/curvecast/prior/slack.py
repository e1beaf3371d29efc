"""Where the guide was tracked through the image, the field's reach is the tracking's own doubt."""

from dataclasses import replace

import numpy as np

from curvecast.prior.field import Field
from curvecast.prior.statements import Statements

MOST_GAIN = 3.0


def with_slack(field: Field, said: Statements) -> Field:
    """The field, stretched or shrunk along the surface. Its modes only mix, so the marks still hold."""
    slack = said.slack_at(field.nodes, field.cosines.finest / 2)
    if np.isnan(slack).all():
        return field
    gains = np.nan_to_num(slack / np.linalg.norm(field.at_nodes, axis=1), nan=1).clip(max=MOST_GAIN)[:, None]
    modes = field.modes.copy()
    for block in (slice(field.seen), slice(field.seen, None)):
        moves = field.at_nodes[:, block].astype(float)
        mixing = np.linalg.lstsq(moves, gains * moves, rcond=1e-4)[0]
        turn = np.linalg.eigh((moves @ mixing).T @ moves @ mixing)[1][:, ::-1]
        modes[block] = (mixing @ turn).T @ modes[block]
    return replace(field, modes=modes)
