# shellcheck shell=bash
# Debian sid trees in the cache, for the newest GCC, Kokkos and Kokkos Kernels.

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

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

# usage: require_sid kokkos|trilinos WHAT
# Sets $sid to a tree with Kokkos 5, or with Trilinos' Kokkos and Kokkos Kernels: they install the same files.
# Skips the script, naming WHAT it would have done, unless the tree is in the cache or can be put there.
require_sid() {
  local what=$2 mirror packages=g++,cmake,ninja-build,libgtest-dev,libarchive-dev,libcli11-dev,nlohmann-json3-dev
  if [ "$1" = kokkos ]; then
    sid=$cache/sid
    packages+=,libkokkos-dev
  else
    sid=$cache/sid-trilinos
    packages+=,libtrilinos-kokkos-dev,libtrilinos-kokkos-kernels-dev,libblas-dev,liblapack-dev
  fi
  [ "$(cat "$sid/complete" 2>/dev/null)" != "$packages" ] || return 0
  command -v apt-get >/dev/null || skip "$what: Debian sid needs a machine with apt"
  install_packages debootstrap
  [ -n "$(debian_mirror)" ] || as_root apt-get update -qq || true
  mirror=$(debian_mirror)
  [ -n "$mirror" ] || skip "$what: the machine's apt sources name no Debian mirror"
  say "Unpacking Debian sid into $sid (once; a few minutes)"
  mkdir -p "$cache"
  as_root rm -rf --one-file-system "$sid"
  as_root debootstrap --variant=minbase "--include=$packages" sid "$sid" "$mirror" >"$sid.log" 2>&1 ||
    skip "$what: debootstrap failed; see $sid.log"
  echo "$packages" | as_root tee "$sid/complete" >/dev/null
}
