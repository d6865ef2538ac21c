// Smoothed aggregation, step by step against its definition.
#include <set>
#include "reference_cycle.hpp"
#include "structures.hpp"

namespace aggregation_test {

using namespace test;
namespace detail = seidel::detail;
using Complex = Kokkos::complex<double>;
using Csr = seidel::CsrMatrix<>;

Number entry(const Matrix& A, int i, int j) {
  Number sum = 0;
  for (const auto& [column, value] : A.rows[i]) sum += column == j ? value : 0;
  return sum;
}

/// For a graph Laplacian, in which every coupled row needs a coarse level.
std::set<int> strong_neighbors(const Matrix& A, int i, double threshold) {
  std::map<int, double> strengths;
  double strongest = 0;
  for (const auto& [j, value] : A.rows[i]) {
    if (j != i)
      strongest = std::max(strongest, strengths[j] = std::abs(value) / std::sqrt(entry(A, j, j).real()));
  }
  std::set<int> strong;
  for (const auto& [j, strength] : strengths) {
    if (strength >= threshold * strongest) strong.insert(j);
  }
  return strong;
}

template <class Stored = detail::compiled::Real>
auto aggregated(const Matrix& A, const detail::MultigridOptionsFor<Stored>& options = {}) {
  return detail::aggregated_hierarchy<Stored>("test", Space(), to_csr<typename Stored::scalar_type>(A),
                                              options, nullptr);
}

TEST(Aggregation, GivesEachLinkedNodeToARootNearIt) {
  Random random(430);
  for (int trial = 0; trial < 6; ++trial) {
    const int nodes = random_int(random, 50, 900);
    const Matrix A = random_network(random, nodes, nodes * (1 + trial));
    const Csr csr = to_csr(A);
    const detail::StrongLinks<Csr> level(Space(), {csr}, csr, {{nullptr, nodes, 1}}, 0.3);
    const auto aggregates = detail::find_aggregates<Space, Csr>(Space(), level);
    const auto of_node = download(aggregates.of_node);
    std::vector<std::set<int>> strong, members(aggregates.count);
    for (int i = 0; i < nodes; ++i) {
      strong.push_back(strong_neighbors(A, i, 0.3));
      ASSERT_EQ(of_node[i] < 0, strong[i].empty()) << i;
      if (of_node[i] >= 0) members.at(of_node[i]).insert(i);
    }
    EXPECT_LT(aggregates.count, nodes / 2);
    for (const std::set<int>& aggregate : members) {
      const auto is_root = [&](int root) {
        const auto is_taken = [&](int i) {
          return i == root || (strong[root].count(i) & aggregate.count(i)) > 0;
        };
        return std::all_of(aggregate.begin(), aggregate.end(), [&](int i) {
          return is_taken(i) || std::any_of(strong[i].begin(), strong[i].end(), is_taken);
        });
      };
      EXPECT_TRUE(std::any_of(aggregate.begin(), aggregate.end(), is_root));
    }
  }
}

TEST(Aggregation, SmoothsTheProlongatorAlongStrongLinksOnly) {
  Random random(431);
  const int nodes = 400;
  const Matrix A = random_network(random, nodes, 1500);
  const Csr csr = to_csr(A);
  const detail::StrongLinks<Csr> level(Space(), {csr}, csr, {{nullptr, nodes, 1}}, 0.55);
  const auto aggregates = detail::find_aggregates<Space, Csr>(Space(), level);
  const auto of_node = download(aggregates.of_node);
  const Matrix P =
      to_matrix(detail::smoothed_prolongator<Space, Csr>(Space(), level, aggregates, 1.6, true).P.blocks);
  for (int i = 0; i < nodes; ++i) {
    const std::set<int> strong = strong_neighbors(A, i, 0.55);
    std::map<int, Number> row;
    if (!strong.empty()) {
      row[of_node[i]] = 1;
      for (const auto& [j, value] : A.rows[i])
        row[of_node[strong.count(j) > 0 ? j : i]] -= 4 / (3 * 1.6) * value / entry(A, i, i);
    }
    ASSERT_EQ(P.rows[i].size(), row.size()) << i;
    for (const auto& [column, value] : P.rows[i]) EXPECT_NEAR(value.real(), row.at(column).real(), 1e-14);
  }
}

TEST(Aggregation, CyclesOnTheGalerkinLevelsOfItsProlongators) {
  Random random(432);
  const Truss truss(random, 7);
  const Matrix A = with_diagonal_times(truss.A, 1.01);
  seidel::Multigrid<>::Options options{seidel::CycleShape::v, seidel::Precision::full, {}, 30};
  options.near_null_vectors = seidel::rigid_motions(Space(), truss.coordinates());
  options.block_size = 3;
  options.smoothing = {seidel::GaussSeidelOptions<>{seidel::Ordering::natural}};
  const auto hierarchy = aggregated(A, options);
  ASSERT_GE(hierarchy.levels.size(), 3U);
  std::vector<PlainLevel> levels{{A}};
  for (std::size_t k = 0; k + 1 < hierarchy.levels.size(); ++k) {
    levels[k].method = method_named("natural");
    add_level(levels, to_matrix(hierarchy.levels[k].P));
  }
  seidel::Multigrid<> multigrid(Space(), to_csr(A), options);
  const Numbers r = random_numbers(random, A.num_rows());
  EXPECT_TRUE(near(cycled(multigrid, r), reference_cycle(levels, 1, r), 1e-9));

  // New values keep the prolongators.
  levels[0].A = with_diagonal_times(truss.A, 1.5);
  for (std::size_t k = 1; k < levels.size(); ++k)
    levels[k].A = times(levels[k - 1].R, times(levels[k - 1].A, levels[k - 1].P));
  multigrid.update_values(Space(), to_csr(levels[0].A));
  EXPECT_TRUE(near(cycled(multigrid, r), reference_cycle(levels, 1, r), 1e-9));
}

TEST(Aggregation, KeepsEveryRigidMotionOnTheLastLevel) {
  Random random(433);
  const Truss truss(random, 7, /*offset*/ 1e6);
  seidel::Multigrid<>::Options options;
  options.near_null_vectors = seidel::rigid_motions(Space(), truss.coordinates());
  options.block_size = 3;
  const auto last = aggregated(truss.A, options).levels.back().A;
  EXPECT_LE(last.num_rows, 150);
  EXPECT_EQ(detail::DenseInverse<double>(Space(), last).rank(), last.num_rows - 6);
}

TEST(Aggregation, KeepsAComplexNullVectorOfAnyScale) {
  Random random(434);
  Matrix A = laplacian(30, Boundary::free);
  Numbers vector(900);
  for (Number& value : vector)
    value = std::polar(std::exp(random_int(random, -3, 3)), 1.0 * random_int(random, 0, 9));
  for (int i = 0; i < 900; ++i) {
    for (auto& [j, value] : A.rows[i]) value /= std::conj(vector[i]) * vector[j];
  }
  const Kokkos::View<Complex**, Space> columns("vector", 900, 1);
  set_column(columns, 0, vector);
  seidel::Multigrid<Complex>::Options options;
  options.near_null_vectors = columns;
  const auto levels = aggregated<detail::compiled::Complex>(A, options).levels;
  ASSERT_GE(levels.size(), 2U);
  EXPECT_TRUE(near(multiply(to_matrix(levels[0].P), Numbers(levels[1].A.num_rows, std::exp(3))), vector));
  // The scaling changes nothing else.
  const auto plain = aggregated(laplacian(30, Boundary::free)).levels;
  EXPECT_EQ(download(levels[0].P.entries), download(plain[0].P.entries));
}

TEST(Aggregation, BuildsTheSameLevelInFloatWithUnsignedIndices) {
  using Narrow = detail::StoredMatrix<float, unsigned, std::size_t, detail::compiled::Device>;
  const Matrix A = laplacian(40);
  const auto narrow = aggregated<Narrow>(A).levels.at(1).A;
  const auto wide = aggregated(A).levels.at(1).A;
  EXPECT_TRUE(near(to_numbers(narrow.values), to_numbers(wide.values), 1e-5));
}

TEST(RigidMotions, SpanTheNullSpaceOfAFreeTruss) {
  Random random(435);
  const Truss truss(random, 3);
  const auto motions = seidel::rigid_motions(Space(), truss.coordinates());
  ASSERT_EQ(motions.extent(1), 6U);
  for (int c = 0; c < 6; ++c) {
    for (const Number force : multiply(truss.A, get_column(motions, c))) EXPECT_LT(std::abs(force), 1e-12);
  }
  const Kokkos::View<double**, Space> plane("points", 2, 2);
  set_column(plane, 0, {5, 7});
  set_column(plane, 1, {1, 4});
  const auto in_plane = seidel::rigid_motions(Space(), plane);
  EXPECT_EQ(get_column(in_plane, 1), Numbers({0, 1, 0, 1}));
  EXPECT_EQ(get_column(in_plane, 2), Numbers({0, 0, -3, 2}));
  EXPECT_THROW(seidel::rigid_motions(Space(), Kokkos::View<double**, Space>("points", 3, 9)), seidel::Error);
}

}  // namespace aggregation_test
