# shellcheck shell=bash
# Finding a Kokkos, or building one with OpenMP, and configuring Seidel against it.

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# Succeeds if the environment or these CMake arguments name a Kokkos.
points_at_kokkos() {
  [ -z "${Kokkos_ROOT:-}${Kokkos_DIR:-}" ] || return 0
  local argument prefix prefixes=${CMAKE_PREFIX_PATH:-}
  for argument in "$@"; do
    case ${argument#-D} in
      Kokkos_ROOT[=:]* | Kokkos_DIR[=:]*) return 0 ;;
      CMAKE_PREFIX_PATH[=:]*) prefixes+=":${argument#*=}" ;;
    esac
  done
  while read -r prefix; do
    [ -z "$(find -L "$prefix" -maxdepth 5 -name KokkosConfig.cmake -print -quit 2>/dev/null)" ] || return 0
  done < <(tr ':;' '\n' <<<"$prefixes")
  return 1
}

# A variable of the last configuration, if there was one.
configured() { sed -n "s/^$1:[A-Z]*=//p" "$root/build/CMakeCache.txt" 2>/dev/null || true; }
configured_kokkos() { configured Kokkos_DIR; }
configured_kokkos_headers() { configured_kokkos | sed 's|/lib[^/]*/.*cmake/Kokkos$|/include|'; }

# Unpacks the distribution's trilinos source package into $1/source. apt gets a private copy of
# the machine's sources, turned into deb-src lines, and private lists.
unpack_trilinos() {
  local work=$1 file
  mkdir -p "$work/sources" "$work/lists/partial" "$work/download"
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [ -f "$file" ] || continue
    sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$file" \
      >"$work/sources/$(basename "$file")"
  done
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update || echo "Some source lists could not be read; trying with the rest."
  (cd "$work/download" && "${apt[@]}" source --download-only trilinos) ||
    die "apt has no trilinos source package (on Ubuntu it is in universe). Enable it, or set Kokkos_ROOT."
  dpkg-source --no-check -q -x "$work"/download/trilinos_*.dsc "$work/source" >/dev/null
}

# usage: build_package SOURCE BUILD PREFIX CMAKE_ARGUMENT...
build_package() {
  local source=$1 build=$2 prefix=$3
  shift 3
  {
    cmake -S "$source" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 \
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.10 \
      "-DCMAKE_INSTALL_PREFIX=$prefix" "$@" &&
      cmake --build "$build" --parallel "$(build_jobs)" --target install
  } >"$build.log" 2>&1 || {
    tail -n 40 "$build.log" >&2
    die "building $(basename "$source") failed; the whole log is $build.log"
  }
}

# usage: build_cached_kokkos PREFIX [CMAKE_ARGUMENT...]
# Builds Kokkos with OpenMP into the prefix, unless it is there. Without arguments, Kokkos Kernels joins it.
build_cached_kokkos() (
  local prefix=$1 work=$1.work
  shift
  mkdir -p "$cache"
  exec 9>"$prefix.lock"
  flock 9
  [ ! -e "$prefix/complete" ] || return 0
  command -v apt-get >/dev/null || die "no Kokkos given, and no apt-get to fetch one. Set Kokkos_ROOT."
  install_packages dpkg-dev
  say "Building Kokkos from the trilinos source package into $prefix (once; a few minutes)"
  rm -rf "$work" "$prefix"
  unpack_trilinos "$work"
  build_package "$work/source/packages/kokkos" "$work/kokkos" "$prefix" \
    -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON "$@"
  if [ $# -eq 0 ]; then
    build_package "$work/source/packages/kokkos-kernels" "$work/kernels" "$prefix" \
      "-DKokkos_ROOT=$prefix" -DKokkosKernels_ADD_DEFAULT_ETI=OFF
  fi
  touch "$prefix/complete"
  rm -rf "$work"
)

build_debug_kokkos() {
  build_cached_kokkos "$cache/kokkos-debug" -DCMAKE_BUILD_TYPE=Debug -DKokkos_ENABLE_DEBUG=ON \
    -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=ON
}

# usage: require_version NAME FOUND LEAST
require_version() {
  printf '%s\n' "$3" "$2" | sort -CV || die "$1 is version $2, but Seidel needs $3 (Debian 12, Ubuntu 22.04) or later"
}

# Installs what a build needs and configures build/. The arguments go to CMake.
configure_seidel() {
  install_packages g++ cmake ninja-build libgtest-dev libbenchmark-dev libarchive-dev libcli11-dev nlohmann-json3-dev
  local kokkos=()
  require_version CMake "$(cmake --version | awk '{ print $3; exit }')" 3.21
  if points_at_kokkos "$@"; then
    # What an earlier configuration found would outrank it.
    kokkos=(-UKokkos_DIR -UKokkos_ROOT -UKokkosKernels_DIR)
  elif [ ! -d "$(configured_kokkos)" ]; then
    build_cached_kokkos "$cache/kokkos"
    kokkos=("-DKokkos_ROOT=$cache/kokkos")
  fi
  say "Configuring"
  cmake -S "$root" --preset release "${kokkos[@]}" "$@"
  echo "Using the Kokkos in $(configured_kokkos)"
}
