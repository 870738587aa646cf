#!/bin/sh
# Installs SWI-Prolog with the system's package manager, unless it is there already.
has() { command -v "$1" >/dev/null 2>&1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

has swipl && exit 0
echo "Installing SWI-Prolog..." >&2
if has apt-get; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq swi-prolog-nox
elif has brew; then brew install swi-prolog
elif has dnf; then as_root dnf install -y pl
elif has pacman; then as_root pacman -S --noconfirm swi-prolog
elif has zypper; then as_root zypper --non-interactive install swipl
fi >&2
has swipl && exit 0
echo "Could not install SWI-Prolog: get it from https://www.swi-prolog.org/download/stable and put swipl on the PATH." >&2
exit 1
