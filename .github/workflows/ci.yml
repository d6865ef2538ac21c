name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all-stages:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # The stages on Debian sid and on MPI ranks make mount and network namespaces.
      options: --privileged
    env:
      SEIDEL_CACHE: /var/cache/seidel
    steps:
      - name: Install git
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the stage `release` reads earlier releases
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: |
            /var/cache/seidel/ccache
            /var/cache/seidel/kokkos
            /var/cache/seidel/kokkos-debug
          key: debian12-${{ hashFiles('scripts/lib/kokkos.sh') }}-${{ github.sha }}
          restore-keys: debian12-${{ hashFiles('scripts/lib/kokkos.sh') }}-
      - run: .ci/run
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: |
            /var/cache/seidel/ccache
            /var/cache/seidel/kokkos
            /var/cache/seidel/kokkos-debug
          key: ${{ steps.cache.outputs.cache-primary-key }}
