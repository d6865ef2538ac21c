// Launches a functor that wants more scratch than any device has at level 0.
#include <iostream>
#include <seidel/launch/launch.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Team = seidel::launch::Team<Space>;

// Each team reverses one row, through scratch if it gets any.
struct ReverseRows {
  Kokkos::View<double**> rows;

  KOKKOS_FUNCTION void operator()(const Team& team, seidel::launch::Scratch scratch) const {
    const int row = team.league_rank(), n = rows.extent_int(1);
    auto* copy = static_cast<double*>(team.team_scratch(scratch.level).get_shmem(n * sizeof(double)));
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n), [&](int j) { copy[j] = rows(row, j); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n), [&](int j) { rows(row, j) = copy[n - 1 - j]; });
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int row = team.league_rank(), n = rows.extent_int(1);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n / 2), [&](int j) {
      const double left = rows(row, j);
      rows(row, j) = rows(row, n - 1 - j);
      rows(row, n - 1 - j) = left;
    });
  }
};

void print_plans() {
  for (const auto& cached : seidel::launch::plans()) {
    std::cout << cached.label << ": " << cached.plan.explanation << '\n';
  }
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = 50000;
  const Kokkos::View<double**> rows("rows", 8, n);
  Kokkos::deep_copy(Kokkos::subview(rows, 0, 0), 1.0);

  seidel::launch::Request request;
  request.league_size = 8;
  request.scratch_per_team = n * sizeof(double);
  seidel::launch::parallel_for(Space(), "reverse rows", request, ReverseRows{rows});
  print_plans();

  // Twice more, as if on another device.
  auto settings = seidel::launch::settings();
  settings.strategy = seidel::launch::Strategy::recommended;
  settings.limits.emplace();
  settings.limits->architecture = seidel::launch::Architecture::kepler;
  settings.scratch_budget = 0;  // so the form without scratch runs
  seidel::launch::configure(settings);
  for (int k = 0; k < 2; ++k)
    seidel::launch::parallel_for(Space(), "reverse rows", request, ReverseRows{rows});
  print_plans();

  double moved = 0;
  Kokkos::deep_copy(moved, Kokkos::subview(rows, 0, n - 1));
  return moved == 1.0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
