// One parameter list, given to both libraries.
#include <Ifpack2_Chebyshev.hpp>
#include <Ifpack2_Relaxation.hpp>
#include "common/errors.hpp"
#include "to_tpetra.hpp"

namespace ifpack2_keys_test {

using namespace test;
using Teuchos::ParameterList;

class Ifpack2Keys : public testing::Test {
 protected:
  static constexpr int n = 240;
  Random random{720};
  Matrix A = assembled_matrix(random, n);
  Partition partition = in_runs(random, n);
  Numbers b = random_numbers(random, n), x = random_numbers(random, n);

  static ParameterList of_type(const char* type) { return ParameterList().set("relaxation: type", type); }

  template <class Smoother>
  Numbers swept(const ParameterList& list) const {
    Smoother smoother(to_tpetra(A, partition).getConst());
    smoother.setParameters(list);
    smoother.initialize();
    smoother.compute();
    TpetraVectors y = to_tpetra({x}, partition);
    smoother.apply(to_tpetra({b}, partition), y);
    return own_column(y);
  }

  Numbers by_seidel(const ParameterList& list) const {
    return swept<seidel::tpetra::Relaxation<TpetraMatrix>>(list);
  }

  /// Ifpack2 fills the list with its defaults, so Seidel gets it both before and after.
  void expect_same(ParameterList list) const {
    for (const bool from_zero : {true, false}) {
      list.set("relaxation: zero starting solution", from_zero);
      const Numbers before = by_seidel(list);
      EXPECT_TRUE(near(before, swept<Ifpack2::Relaxation<Tpetra::RowMatrix<double>>>(list), 1e-12)) << list;
      EXPECT_EQ(by_seidel(list), before);
    }
  }

  void expect_refused(const ParameterList& list, std::initializer_list<std::string> phrases) const {
    EXPECT_TRUE(refuses([&] { by_seidel(list); }, phrases));
  }
};

TEST_F(Ifpack2Keys, TheUnthreadedTypesGiveIfpack2sIterates) {
  expect_same({});
  for (const char* type : {"Jacobi", "Richardson", "Gauss-Seidel", "Symmetric Gauss-Seidel",
                           "Two-stage Gauss-Seidel", "Two-stage Symmetric Gauss-Seidel"}) {
    expect_same(of_type(type));
    expect_same(of_type(type).set("relaxation: sweeps", 3).set("relaxation: damping factor", 0.75));
  }
  expect_same(of_type("Gauss-Seidel").set("relaxation: backward mode", true).set("relaxation: sweeps", 2));
}

TEST_F(Ifpack2Keys, ARankMayHaveNoRows) {
  partition = in_runs(random, n, 0);
  expect_same(of_type("Symmetric Gauss-Seidel").set("relaxation: sweeps", 2));
}

TEST_F(Ifpack2Keys, TheDiagonalsAreIfpack2s) {
  const ParameterList plain = of_type("Symmetric Gauss-Seidel").set("relaxation: sweeps", 2);
  const ParameterList l1 =
      ParameterList(plain).set("relaxation: use l1", true).set("relaxation: l1 eta", 8.0);
  expect_same(l1);
  EXPECT_EQ(by_seidel(l1) == by_seidel(plain), num_ranks() == 1);
  expect_same(of_type("Jacobi").set("relaxation: use l1", true));
  const ParameterList floored = ParameterList(plain)
                                    .set("relaxation: fix tiny diagonal entries", true)
                                    .set("relaxation: min diagonal value", 4.0);
  expect_same(floored);
  EXPECT_NE(by_seidel(floored), by_seidel(plain));
}

TEST_F(Ifpack2Keys, ByDefaultOnlyExactZerosAreFixed) {
  const ParameterList fixed = of_type("Jacobi").set("relaxation: fix tiny diagonal entries", true);
  A.rows.back().back().second = 0;
  expect_same(fixed);
  A.rows.back().back().second = 1;
  for (auto& row : A.rows) {
    for (auto& entry : row) entry.second *= 1e-30;
  }
  expect_same(fixed);
}

TEST_F(Ifpack2Keys, WhatMueLuAddsIsAccepted) {
  EXPECT_EQ(by_seidel(of_type("Jacobi")
                          .set("timer for apply", true)
                          .set("relaxation: mtgs coloring algorithm", "default")),
            by_seidel(of_type("Jacobi")));
}

TEST_F(Ifpack2Keys, ChebyshevsListGivesIfpack2sIterates) {
  using Ours = seidel::tpetra::Chebyshev<TpetraMatrix>;
  partition = in_runs(random, n, 2);
  ParameterList list = ParameterList().set("chebyshev: max eigenvalue", 1.75);
  for (int trial = 0; trial < 4; ++trial) {
    EXPECT_TRUE(near(swept<Ours>(list), swept<Ifpack2::Chebyshev<Tpetra::RowMatrix<double>>>(list), 1e-12))
        << list;
    list.set(trial == 0 ? "relaxation: sweeps" : "chebyshev: degree", trial + 2)
        .set("chebyshev: ratio eigenvalue", 7.0);
    list.set("chebyshev: boost factor", 1.25).set("chebyshev: zero starting solution", trial == 1);
  }
  EXPECT_TRUE(refuses([&] { swept<Ours>(ParameterList(list).set("chebyshev: algorithm", "fourth")); },
                      {"first kind"}));
  EXPECT_TRUE(
      refuses([&] { swept<Ours>(list.set("chebyshev: order", 2)); }, {"'chebyshev: order'", "no key"}));
}

TEST_F(Ifpack2Keys, ChebyshevEstimatesTheEigenvalueOfTheWholeMatrix) {
  // Each row is coupled to one that lies half the matrix away, so the eigenvalues are 1 / 4 and 7 / 4.
  for (int i = 0; i < n; ++i) A.rows[i] = {{i, 4}, {(i + n / 2) % n, 3}};
  for (const int block_size : {1, 3}) {
    const ParameterList list =
        ParameterList().set("chebyshev: degree", 3).set("seidel: block_size", block_size);
    using Ours = seidel::tpetra::Chebyshev<TpetraMatrix>;
    EXPECT_TRUE(near(swept<Ours>(list),
                     swept<Ours>(ParameterList(list).set("chebyshev: max eigenvalue", 1.75)), 1e-10));
  }
}

TEST_F(Ifpack2Keys, TheTwoStageKeysAreIfpack2s) {
  const auto two_stage = [] {
    return of_type("Two-stage Symmetric Gauss-Seidel").set("relaxation: sweeps", 2);
  };
  expect_same(two_stage().set("relaxation: inner sweeps", 3).set("relaxation: inner damping factor", 0.75));
  expect_same(two_stage().set("relaxation: outer sweeps", 2));
  // On several ranks, Trilinos 16's own compact form throws.
  if (num_ranks() == 1 || KOKKOS_VERSION < 40000)
    expect_same(two_stage().set("relaxation: compact form", true));
  EXPECT_TRUE(near(by_seidel(two_stage()
                                 .set("relaxation: inner sparse-triangular solve", true)
                                 .set("relaxation: outer sweeps", 2)),
                   partition.own_part(hybrid_reference(method_named("natural"), A, partition, Numbers(n), b,
                                                       {Direction::symmetric, 2}, 2))));
}

TEST_F(Ifpack2Keys, LocalSmoothingIndicesAreSweptInTheirOrder) {
  const Teuchos::ArrayRCP<int> rows(4);
  std::copy_n(std::array{5, 0, 3, 1}.begin(), 4, rows.begin());
  expect_same(of_type("Symmetric Gauss-Seidel")
                  .set("relaxation: local smoothing indices", rows)
                  .set("relaxation: sweeps", 2));
  const Teuchos::ArrayRCP<int> none(rows.getRawPtr(), 0, 0, false);
  expect_same(of_type("Gauss-Seidel").set("relaxation: local smoothing indices", rank() == 0 ? none : rows));
  expect_refused(of_type("Jacobi").set("relaxation: local smoothing indices", rows), {"no effect"});
}

TEST_F(Ifpack2Keys, TheThreadedTypesUseSeidelsOrders) {
  const auto expect_method = [&](const ParameterList& list, const char* keys, Direction direction) {
    EXPECT_TRUE(near(by_seidel(list), partition.own_part(hybrid_reference({keys, keys}, A, partition,
                                                                          Numbers(n), b, {direction}))));
  };
  expect_method(of_type("MT Gauss-Seidel").set("relaxation: long row threshold", 4), "long_row_threshold=4",
                Direction::forward);
  expect_method(of_type("MT Symmetric Gauss-Seidel").set("relaxation: mtgs cluster size", 5),
                "method=cluster cluster_size=5", Direction::symmetric);
  expect_method(of_type("Gauss-Seidel").set("seidel: method", "multicolor"), "method=multicolor",
                Direction::forward);
}

TEST_F(Ifpack2Keys, WhatCannotBeHonoredIsRefused) {
  expect_refused(of_type("Gauss Seidel"), {"'Gauss Seidel'", "one of", "Richardson"});
  expect_refused(of_type("Jacobi").set("relaxation: sweep", 2), {"'relaxation: sweep'", "no key"});
  expect_refused(of_type("Jacobi").set("relaxation: sweeps", 2.0), {"'relaxation: sweeps'", "not int"});
  expect_refused(of_type("Jacobi").set("relaxation: damping factor", 1), {"not double"});
  expect_refused(of_type("Jacobi").set("relaxation: damping factor", std::complex<double>(1, 1)),
                 {"must be real"});
  expect_refused(of_type("Jacobi").set("relaxation: damping factor", test::nan), {"omega"});
  expect_refused(of_type("Jacobi").set("relaxation: ifpack2 dump matrix", true), {"not supported"});
  expect_refused(of_type("Jacobi").set("relaxation: inner sweeps", 2),
                 {"inner sweeps", "no effect", "'Jacobi'"});
  expect_refused(of_type("Jacobi").set("relaxation: l1 eta", 2.0), {"l1 eta", "no effect"});
  expect_refused(of_type("Symmetric Gauss-Seidel").set("relaxation: backward mode", true), {"no effect"});
  expect_refused(of_type("Gauss-Seidel").set("relaxation: mtgs cluster size", 4), {"no effect"});
  expect_refused(of_type("MT Gauss-Seidel").set("relaxation: mtgs coloring algorithm", "VBBIT"),
                 {"first-fit"});
  expect_refused(of_type("Jacobi").set("seidel: degree", 3), {"no key 'degree'"});
  expect_refused(of_type("Jacobi").set("relaxation: sweeps", 2).set("seidel: sweeps", 3), {"already set"});
}

}  // namespace ifpack2_keys_test
