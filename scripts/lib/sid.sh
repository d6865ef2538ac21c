# shellcheck shell=bash
# A Debian sid tree in the cache, for the newest Kokkos and GCC.

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

sid=$cache/sid

# Not an error: an environment that cannot be had says nothing about the code.
skip() {
  printf '\n%s\n!! SKIPPED: %s\n%s\n\n' "$(printf '!%.0s' {1..100})" "$*" "$(printf '!%.0s' {1..100})" >&2
  exit 0
}

# The machine's own Debian mirror.
debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1
}

# Skips the script, naming what it would have done ($1), unless sid is in the cache or can be put there.
require_sid() {
  [ ! -e "$sid/complete" ] || return 0
  command -v apt-get >/dev/null || skip "$1: Debian sid needs a machine with apt"
  install_packages debootstrap
  [ -n "$(debian_mirror)" ] || as_root apt-get update -qq || true
  local mirror
  mirror=$(debian_mirror)
  [ -n "$mirror" ] || skip "$1: the machine's apt sources name no Debian mirror"
  say "Unpacking Debian sid with its Kokkos into $sid (once; a few minutes)"
  mkdir -p "$cache"
  as_root rm -rf --one-file-system "$sid"
  as_root debootstrap --variant=minbase \
    --include=g++,cmake,ninja-build,libkokkos-dev,libgtest-dev,libcli11-dev,nlohmann-json3-dev \
    sid "$sid" "$mirror" >"$sid.log" 2>&1 || skip "$1: debootstrap failed; see $sid.log"
  as_root touch "$sid/complete"
}
