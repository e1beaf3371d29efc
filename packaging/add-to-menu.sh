#!/bin/sh
# Put the application in this folder on the user's desktop menu. Run it again if the folder moves.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
case $here in *[\"\`\$\\%]*)
    echo 'Move the folder to a path with none of " ` $ \ %' >&2
    exit 2
esac
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/curvecast.desktop"
    printf 'Exec="%s/curvecast" %%f\nIcon=%s/curvecast.png\n' "$here" "$here"
} > "$menu/curvecast.desktop"
echo "Wrote $menu/curvecast.desktop"
