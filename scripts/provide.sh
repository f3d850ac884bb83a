# shellcheck shell=bash
# Installs what is missing. The other scripts source it from the repository's root.

export PATH="$PWD/node_modules/.bin:$PWD/target/venv/bin:$PATH"

has() { command -v "$1" >/dev/null; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_install() {
  if ! has apt-get; then
    echo "Install what Debian calls: $*. Then run this again." >&2
    exit 1
  fi
  echo "Installing with apt-get, as root: $*"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# provide PROGRAM[:DEBIAN_PACKAGE]...
provide() {
  local wanted missing=()
  for wanted; do has "${wanted%:*}" || missing+=("${wanted#*:}"); done
  [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

# provide_python REQUIREMENTS_FILE
provide_python() {
  if [ ! -x target/venv/bin/pip ]; then
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
    python3 -m venv target/venv
  fi
  echo "Installing the Python packages of $1 in target/venv, where they are missing"
  target/venv/bin/pip install --quiet --disable-pip-version-check --requirement "$1"
}

provide_node() {
  [ ! node_modules/.package-lock.json -nt package-lock.json ] || return 0
  echo "Installing the packages of package.json in node_modules"
  npm ci --ignore-scripts --no-audit --no-fund
}
