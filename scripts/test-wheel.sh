#!/bin/sh
# Installs a requirement (by default, a wheel of this checkout) in a clean environment, and uses it from elsewhere.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
cp "$root/examples/living_room.json" "$root/examples/meadow.csv" .
uv="$root/.venv/bin/uv"
"$uv" venv --quiet --python "$root/.venv/bin/python" env
if [ $# = 0 ]; then
    "$uv" build --quiet --wheel --python env --out-dir dist "$root"
    set -- dist/*.whl
fi
"$uv" pip install --quiet --python env "$1"

says() { tee said.txt | grep -q "$1" || { echo "Expected “$1” in:"; cat said.txt; exit 1; } >&2; }
env/bin/python -c 'import importlib.util as u; print(u.find_spec("torch"))' | says None
env/bin/mwqa ask living_room.json "How many chairs are there?" --explain --picture chairs.png | says "answer is 1"
env/bin/mwqa ask meadow.csv "If the frogs died, the raccoons would" | says "decrease"
echo 'prob(class(s1, desk)).' | env/bin/mwqa repl living_room.json | says "0.200"
env/bin/python -c 'import skimage.data, qa; print(qa.ask(skimage.data.chelsea(), "Is there a cat?"))' | says "^yes"
env/bin/python -c 'import importlib.resources as r; print((r.files("qa") / "web/static/app.js").is_file())' | says True
echo "The installed package works."
