# shellcheck shell=bash
# Installing Debian and Ubuntu packages, and the places that the scripts share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${SEIDEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/seidel}
export root cache

say() { printf '\n== %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "this needs root, and there is no sudo: $*"
  fi
}

# Installs those of the named packages that are missing, after naming them.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "No apt-get here. Assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing with apt-get: ${missing[*]}"
  mkdir -p "$cache"
  {
    flock 8 # Two scripts may run side by side.
    as_root apt-get update -qq || echo "Some package lists could not be updated; trying with the rest."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    flock --unlock 8
  } 8>"$cache/apt.lock"
}

# One compiler for each core, but no more than one for each 2 GiB of memory.
build_jobs() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(awk '/^MemTotal/ { print int($2 / 2097152) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((by_memory < 1 ? 1 : by_memory < cores ? by_memory : cores))}"
}
