# shellcheck shell=bash
# Debian sid trees in the cache, for the newest GCC, Kokkos and Kokkos Kernels.

# shellcheck source=scripts/lib/mpi.sh
source "$(dirname "${BASH_SOURCE[0]}")/mpi.sh"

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

# usage: require_sid kokkos|trilinos|hip WHAT
# Sets $sid to a tree with Kokkos 5, or with Trilinos' Kokkos and Kokkos Kernels (they install the same files), or
# with Kokkos 5 and hipcc.
# Skips the script, naming WHAT it would have done, unless the tree is in the cache or can be put there.
require_sid() {
  local what=$2 mirror packages=g++,cmake,ninja-build,libgtest-dev,libarchive-dev,libcli11-dev,nlohmann-json3-dev
  sid=$cache/sid-$1
  case $1 in
    kokkos) sid=$cache/sid packages+=,libkokkos-dev ;;
    trilinos)
      packages+=,libblas-dev,liblapack-dev,pkgconf,iproute2,openmpi-bin,libopenmpi-dev,libpetsc64-complex3.25-dev
      packages+=$(printf ',libtrilinos-%s-dev' "${trilinos_parts[@]}")
      ;;
    hip) packages=g++,libkokkos-dev,hipcc,libamdhip64-dev,librocthrust-dev,libgtest-dev ;;
  esac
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

# Runs a command in sid, with this checkout at /src. The mounts vanish with the command.
in_sid() {
  # shellcheck disable=SC2016
  as_root unshare --mount sh -ec '
    sid=$1 checkout=$2
    shift 2
    mkdir -p "$sid/src"
    mount --bind -o ro "$checkout" "$sid/src"
    mount --rbind /proc "$sid/proc"
    mount --rbind /dev "$sid/dev"
    exec chroot "$sid" /usr/bin/env -i PATH=/usr/bin HOME=/root OMP_PROC_BIND=false OMP_WAIT_POLICY=passive "$@"' sh "$sid" "$root" "$@"
}

# usage: copy_kokkos_headers FOLDER BACKEND Backend MACRO...
# No distribution packages a GPU build of Kokkos, so this switches one on in a copy of sid's headers.
copy_kokkos_headers() {
  local to=$1 backend=$2 header=$3 defines
  shift 3
  defines=$(printf '\\n#define KOKKOS_%s' "ENABLE_$backend" "$@")
  cp -r "$sid/usr/include/kokkos" "$to"
  sed -i "s/^#define KOKKOS_ENABLE_OPENMP$/&$defines/" "$to/KokkosCore_config.h"
  sed -i "/OPENMP/{p;s/OPENMP/$backend/}" "$to"/KokkosCore_Config_{Declare,Fwd}Backend.hpp
  sed -i "/^#define KOKKOS_SETUP_HPP_/a #include <setup/Kokkos_Setup_$header.hpp>" "$to/KokkosCore_Config_SetupBackend.hpp"
  sed -i "s|^/\* #undef \(DESUL_ATOMICS_ENABLE_$backend\) \*/|#define \1|" "$to/desul/atomics/Config.hpp"
}

# usage: use_serial_host FOLDER
# For a compiler without OpenMP's header.
use_serial_host() {
  sed -i 's/^#define KOKKOS_ENABLE_OPENMP$/#define KOKKOS_ENABLE_SERIAL/' "$1/KokkosCore_config.h"
  sed -i 's/OPENMP/SERIAL/' "$1"/KokkosCore_Config_{Declare,Fwd}Backend.hpp
}
