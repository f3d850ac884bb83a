# shellcheck shell=bash
# Installs what is missing. The other scripts source it from the repository's root.

has() { command -v "$1" >/dev/null; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# provide PROGRAM DEBIAN_PACKAGE OTHER_PACKAGE
provide() {
  has "$1" && return
  echo "Installing $1"
  if has apt-get; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$2"
  elif has dnf; then
    as_root dnf install -y "$3"
  elif has brew; then
    brew install "$3"
  else
    echo "Install $1, put it on PATH and run this again." >&2
    exit 1
  fi
}

# provide_python REQUIREMENTS_FILE
provide_python() {
  provide python3 python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || provide python3-venv python3-venv python3
  [ -x target/venv/bin/pip ] || python3 -m venv target/venv
  export PATH="$PWD/target/venv/bin:$PATH"
  pip install --quiet --disable-pip-version-check --requirement "$1"
}
