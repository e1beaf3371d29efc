"""The sheet of every key."""

from importlib.metadata import version

from curvecast_app.shell.actions import ACTIONS

MOUSE_HABITS = (
    ("Wheel, arrow keys", "Change the slice"),
    ("Ctrl+wheel, right drag", "Zoom"),
    ("Middle drag, Space+drag", "Pan"),
    ("Shift+move", "Move the crosshair"),
    ("Double click", "Finish the mark"),
    ("Ctrl+click", "Remove a mark"),
    ("Select tool (0), drag", "Move a mark, or one pick"),
    ("Digits", "Choose a tool"),
)


def help_sheet() -> str:
    """As HTML, in two columns."""
    keys = [*MOUSE_HABITS, *((action.keys[0], action.name.rstrip("…")) for action in ACTIONS if action.keys)]
    cells = [f"<td><b>{key}</b></td><td>{effect}&emsp;</td>" for key, effect in keys]
    half = -(-len(cells) // 2)
    rows = "".join(f"<tr>{''.join(cells[row::half])}</tr>" for row in range(half))
    about = f"curvecast {version('curvecast')}. For research; not a medical device."
    return f"<table cellpadding=3>{rows}</table><p>{about}</p>"
