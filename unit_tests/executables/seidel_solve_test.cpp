#include "seidel_solve.hpp"
#include "common/corpus.hpp"

namespace seidel_solve_test {

using namespace test;

TEST_F(SeidelSolve, SolvesEveryModelProblem) {
  for (const char* problem : {"hpcg:8", "poisson:8", "blocks:5", "mesh:8", "circuit:30", "coarse:8"}) {
    const Run solved = run(problem + std::string(" --json --tolerance 1e-10 --write-x x.mtx"));
    ASSERT_EQ(solved.status, 0) << problem << solved.err << solved.out;
    EXPECT_EQ(solved.json().at("solver"), "cg");
    EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(solved.json().at("rows").get<int>(), 1), 1e-6)) << problem;
  }
}

TEST_F(SeidelSolve, WritesTheGraphOfCgsIteration) {
  EXPECT_EQ(run("hpcg:4 --write-graph cg.dot").status, 0);
  EXPECT_TRUE(mentions(folder.read("cg.dot"), {"digraph", "call (E + U)^-1", "call (E + L)^-1", "}\n"}));
  EXPECT_EQ(run("hpcg:4 --method jacobi --write-graph cg.dot").status, 0);
  EXPECT_TRUE(mentions(folder.read("cg.dot"), {"call M", "call A", "norm2"}));
  const Run refused = run("hpcg:4 --solver gmres --write-graph cg.dot");
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(mentions(refused.err, {"--write-graph", "CG"}));
}

TEST_F(SeidelSolve, OffersEveryMethod) {
  const std::pair<std::string, std::string> methods[] = {
      {"natural", "--set precision=single"},
      {"cluster", "--set cluster_size=4"},
      {"multicolor", "--set block_size=3"},
      {"block", "--set block_size=3 --set ordering=natural"},
      {"two-stage", "--set inner_sweeps=2,outer_sweeps=2"},
      {"jacobi", "--set diagonal=l1 --sweeps 2"},
      {"chebyshev", "--set degree=3"}};
  for (const auto& [method, more] : methods) {
    const Run solved = run(seidel::detail::concat("--method ", method, " ", more,
                                                  " blocks:5 --json --tolerance 1e-10 --write-x x.mtx"));
    ASSERT_EQ(solved.status, 0) << method << solved.err;
    EXPECT_EQ(solved.json().at("method"), method);
    EXPECT_EQ(solved.json().at("solver"), "cg");
    EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(375, 1), 1e-6)) << method;
  }
}

TEST_F(SeidelSolve, RefusesWhatTheMethodCannotHonor) {
  const std::pair<std::string, std::string> cases[] = {
      {"--set degree=2", "no key 'degree'"},
      {"--set omega=2", "flag of its own"},
      {"--set degree", "key=value"},
      {"--method jacobi --direction forward", "no forward"},
      {"--method two-stage --set form=compact --solver cg", "not symmetric"}};
  expect_refusals(cases, "hpcg:4 ");
  EXPECT_EQ(run("hpcg:4 --method two-stage --set form=compact --json").json().at("solver"), "gmres");
}

TEST_F(SeidelSolve, ReportsInJsonAndInWords) {
  const auto json = run("hpcg:4 --json").json();
  EXPECT_EQ(json.at("rows"), 64);
  EXPECT_EQ(json.at("nonzeros"), 1000);
  EXPECT_EQ(json.at("backend"), Space::name());
  EXPECT_EQ(json.at("method"), sweeps_tiles ? "natural" : "multicolor");
  EXPECT_EQ(json.at("colors"), sweeps_tiles ? 1 : 8);
  EXPECT_EQ(json.at("converged"), true);
  EXPECT_LE(json.at("relative_residual"), 1e-8);
  for (const char* key : {"iterations", "setup_seconds", "solve_seconds"}) EXPECT_GT(json.at(key), 0) << key;
  EXPECT_TRUE(mentions(
      run("hpcg:24 --method multicolor --explain", "SEIDEL_LAUNCH_STRATEGY=recommended").out,
      {"13824 rows", "8 colors", "converged", "seidel::GaussSeidel::", "seidel::norm2", "the settings ask"}));
}

TEST_F(SeidelSolve, AFilesNameStaysText) {
  const std::string name = "a\"b\\N\t{}<\u00e9>\n.mtx", text = coordinate + "1 1 1\n1 1 2\n";
  folder.write(name, text);
  folder.write("plain.mtx", text);
  EXPECT_EQ(run("'" + name + "' --json --write-graph odd.dot").json().at("matrix"), name);
  EXPECT_EQ(run("plain.mtx --write-graph plain.dot").status, 0);
  EXPECT_EQ(folder.read("odd.dot"), folder.read("plain.dot"));

  folder.write("latin\xe9.mtx", text);
  EXPECT_EQ(run("latin\xe9.mtx --json").json().at("matrix"), "latin\ufffd.mtx");
}

TEST_F(SeidelSolve, HasTheSameBitsForEveryThreadCount) {
  for (const std::string problem :
       {"circuit:150", "mesh:20 --solver gmres --max-iterations 12",
        "circuit:100 --method natural --max-iterations 2", "mesh:20 --method cluster --max-iterations 3",
        "blocks:12 --method block --set block_size=3 --max-iterations 3",
        "circuit:100 --method two-stage --max-iterations 3",
        "circuit:100 --method chebyshev --max-iterations 3",
        "circuit:200 --method multigrid --max-iterations 3",
        "blocks:14 --method multigrid --max-iterations 3", "mesh:28 --method multigrid --max-iterations 3"}) {
    const char* const order = mentions(problem, {"multigrid"}) ? "" : " --write-order order.mtx";
    std::string first;
    for (const int threads : {1, 2, 2, 5, 32}) {
      const auto json = run(problem + " --json --write-x x.mtx" + order,
                            "OMP_PROC_BIND=false OMP_NUM_THREADS=" + std::to_string(threads))
                            .json();
      if (json.at("backend") == "OpenMP") {
        EXPECT_EQ(json.at("concurrency"), threads);
      }
      const std::string all = json.at("iterations").dump() + json.at("relative_residual").dump() +
                              folder.read("x.mtx") + folder.read("order.mtx");
      if (first.empty()) first = all;
      EXPECT_TRUE(all == first) << problem << " with " << threads << " threads";
    }
  }
}

TEST_F(SeidelSolve, SweepsAsTold) {
  const Matrix A = from_dense({{4, 1, 0}, {2, 5, 1}, {0, 1, 0}});
  folder.write("a.mtx", coordinate + "3 3 6\n1 1 4\n1 2 1\n2 1 2\n2 2 5\n2 3 1\n3 2 1\n");
  folder.write("b.mtx", "%%MatrixMarket matrix array complex general\n3 1\n1 2\n3 4\n5 6\n");
  folder.write("x0.mtx", coordinate + "3 1 1\n3 1 9\n");
  const Run swept =
      run("a.mtx --method multicolor --solver none --direction backward --sweeps 2 --omega 0.75 "
          "--zero-diagonal skip "
          "--rhs b.mtx --x0 x0.mtx --write-x x.mtx --write-order order.mtx --json");
  ASSERT_EQ(swept.status, 0) << swept.err;
  const Numbers b{{1, 2}, {3, 4}, {5, 6}};
  const Numbers expected = relax(A, {0, 0, 9}, b, {1, 2, 0, 1, 2, 0}, 0.75, inverse_diagonal(A));
  EXPECT_EQ(read_vector("order.mtx"), Numbers({1, 3, 2}));
  EXPECT_TRUE(near(read_vector("x.mtx"), expected));
  EXPECT_NEAR(swept.json().at("relative_residual"), relative_residual(A, expected, b), 1e-12);
}

TEST_F(SeidelSolve, WritesToStdoutWithoutLosingTheSummary) {
  EXPECT_TRUE(mentions(run("hpcg:1 --write-x /dev/stdout").out, {"real general\n1 1\n", "converged"}));
}

TEST_F(SeidelSolve, ChoosesGmresWhereCgDoesNotApply) {
  folder.write("unsymmetric.mtx", coordinate + "2 2 3\n1 1 2\n1 2 1\n2 2 2\n");
  folder.write("indefinite.mtx", coordinate + "2 2 4\n1 1 1\n1 2 3\n2 1 3\n2 2 1\n");
  for (const std::string arguments : {"unsymmetric.mtx", "indefinite.mtx", "hpcg:4 --direction forward"}) {
    const auto json = run(arguments + " --json").json();
    EXPECT_EQ(json.at("solver"), "gmres") << arguments;
    EXPECT_EQ(json.at("converged"), true) << arguments;
  }
}

TEST_F(SeidelSolve, TakesCgForANegativeDefiniteMatrix) {
  write_matrix("A.mtx", tridiagonal(50, 1, -2, 1));
  EXPECT_EQ(run("A.mtx --json --write-x x.mtx").json().at("solver"), "cg");
  EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(50, 1), 1e-6));
}

TEST_F(SeidelSolve, TakesARightHandSideInTheRangeWhereTheRowsSumToZero) {
  for (const auto& [unit, digits] : {std::pair(1.0, 17), {0.1, 17}, {1.0 / 3, 7}}) {
    Matrix A = laplacian(8, Boundary::free);
    for (Matrix::Row& row : A.rows) {
      for (auto& [column, value] : row)
        value = std::stod(seidel::detail::concat(std::setprecision(digits), value.real() * unit));
    }
    write_matrix("A.mtx", A);
    const Run solved = run("A.mtx --json --tolerance 1e-5");
    EXPECT_EQ(solved.status, 0) << solved.out;
    EXPECT_GT(solved.json().at("iterations"), 3);
    EXPECT_TRUE(mentions(solved.json().at("rhs"), {"pseudo-random", "sum to zero"})) << unit;
  }
  write_matrix("A.mtx", tridiagonal(3, -1, 2, -1));
  EXPECT_TRUE(mentions(run("A.mtx").out, {"A times ones"}));
}

TEST_F(SeidelSolve, ProjectsOutNullVectors) {
  write_matrix("A.mtx", from_dense({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}}));
  folder.write("b.txt", "-0.9 0.1 1.1");
  folder.write("z.txt", "2 2 2");
  const Run failed = run("A.mtx --rhs b.txt");
  EXPECT_EQ(failed.status, 1);
  EXPECT_TRUE(mentions(failed.out, {"singular", "null vectors"}));
  for (const std::string given : {"constant", "z.txt"}) {
    EXPECT_EQ(run("A.mtx --rhs b.txt --write-x x.mtx --null-vectors " + given).status, 0);
    EXPECT_TRUE(near(read_vector("x.mtx"), {-1, 0, 1}, 1e-8));
  }
}

TEST_F(SeidelSolve, TurnsToJacobiWhereTheSweepBlowsUp) {
  write_matrix("A.mtx", tridiagonal(40, -21, 2, 19));
  const Run chosen = run("A.mtx --method natural");
  EXPECT_EQ(chosen.status, 1);
  EXPECT_TRUE(mentions(chosen.out, {"blows up", "Jacobi"}));

  write_matrix("A.mtx", tridiagonal(700, -11, 2, 9));
  EXPECT_EQ(run("A.mtx --write-x x.mtx").status, 0);
  EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(700, 1), 1e-5));

  Random random(65);
  std::vector<Numbers> dense;
  for (int i = 0; i < 40; ++i) dense.emplace_back(random_numbers(random, 40))[i] = 0.125;
  write_matrix("A.mtx", from_dense(dense));
  const Run solved = run("A.mtx --json --write-x x.mtx");
  EXPECT_EQ(solved.status, 0) << solved.out;
  EXPECT_EQ(solved.json().at("method"), "jacobi");
  EXPECT_TRUE(mentions(solved.json().at("message"), {"blew up"}));
  EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(40, 1), 1e-6));
}

TEST_F(SeidelSolve, WarnsOfSweepsThatBlowUpButNotOfHeavyRows) {
  write_matrix("A.mtx", tridiagonal(30, 1, 1.5, 1));
  const Run blown = run("A.mtx --solver none --sweeps 20");
  EXPECT_EQ(blown.status, 0);
  EXPECT_TRUE(mentions(blown.out, {"blew up", "--solver auto"}));
  EXPECT_TRUE(mentions(blown.err, {"warning", "blew up"}));
  EXPECT_EQ(run("A.mtx --solver auto").status, 0);

  Matrix A = tridiagonal(30, -1e17, 2e17, -1e17);
  A.rows.front() = {{0, 1}};
  A.rows.back() = {{29, 1}};
  write_matrix("A.mtx", A);
  const Run calm = run("A.mtx --solver none --json");
  EXPECT_GT(calm.json().at("relative_residual"), 1e10);
  EXPECT_EQ(calm.json().at("message"), "swept");
}

TEST_F(SeidelSolve, ExitsWith1WhenNotConverged) {
  const Run stopped = run("poisson:10 --max-iterations 2");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_TRUE(mentions(stopped.out, {"iteration limit"}));
  EXPECT_EQ(run("poisson:20 --max-iterations +010 --json").json().at("iterations"), 10);
  const Run overflowed = run("hpcg:4 --solver none --omega 1000 --sweeps 200");
  EXPECT_EQ(overflowed.status, 1);
  EXPECT_TRUE(mentions(overflowed.out, {"diverged"}));
}

TEST_F(SeidelSolve, ExitsWith2AndTheCauseOnBadInput) {
  folder.write("zero.mtx", coordinate + "2 2 2\n1 1 1\n2 1 1\n");
  folder.write("wide.mtx", coordinate + "1 2 1\n1 1 1\n");
  const std::pair<const char*, const char*> cases[] = {
      {"", "MATRIX"},
      {"none.mtx", "none.mtx: cannot open"},
      {"hpcg:x", "grid size"},
      {"zero.mtx", "diagonal of row 1"},
      {"wide.mtx", "square"},
      {"hpcg:2 --rhs zero.mtx", "needs 8 by 1"},
      {"hpcg:2 --method spai", "multicolor"},
      {"hpcg:2 --omega 0", "--omega"},
      {"hpcg:2 --solver cg --direction forward", "CG needs"},
      {"hpcg:2 --write-x no/x.mtx", "no folder"},
      {"zero.mtx --write-x .", "is a folder"},
      {"hpcg:2 --tolerance ''", "--tolerance: the number is empty"},
      {"zero.mtx --write-x ./zero.mtx", "would overwrite"},
      {"hpcg:2 --write-x a --write-order ./a", "would overwrite"},
      {"hpcg:2 --kokkos-fast", "--kokkos-fast"},
      {"hpcg:2 --fast", "--fast"}};
  expect_refusals(cases);
}

TEST_F(SeidelSolve, AFileThatOutgrowsTheDiskLeavesTheOldOne) {
  folder.write("x.mtx", "old");
  for (const char* problem : {"hpcg:5", "hpcg:20"}) {  // fails when flushed, and when written
    const Run refused =
        run(problem + std::string(" --solver none --write-x x.mtx"), "trap '' XFSZ; ulimit -f 1;");
    EXPECT_EQ(refused.status, 2);
    EXPECT_TRUE(mentions(refused.err, {"x.mtx: cannot write it", "too large"}));
    EXPECT_EQ(folder.read("x.mtx"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);  // with out and err
  }
}

TEST_F(SeidelSolve, RefusesHugeSizesUnderAMemoryCap) {
  if (!on_host) GTEST_SKIP() << "a GPU's driver reserves more address space than the cap";
  for (const char* sizes : {"2000000000 2000000000 1", "9 9 9000000000"}) {
    folder.write("A.mtx", coordinate + sizes + "\n1 1 1\n");
    const Run refused = run("A.mtx", "ulimit -v 1000000; OMP_NUM_THREADS=1");
    EXPECT_EQ(refused.status, 2);
    EXPECT_TRUE(mentions(refused.err, {"A.mtx:2", "the size line promises"}));
  }
}

TEST_F(SeidelSolve, CgConvergesOnThePositiveDefiniteCorpus) {
  const auto files = corpus("matrices");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  for (const auto& file : files) {
    if (file.at("spd").rfind("yes", 0) != 0) continue;
    SCOPED_TRACE(file.at("file"));
    const bool is_nos7 = file.at("file") == "nos7.mtx";  // rounding errors in its heavy rows are 3e-8 of b
    const Matrix A =
        to_matrix(seidel::MatrixMarketFile(file.at("path")).sparse<Kokkos::complex<double>>(Space()));
    for (const char* method : {"auto", "multigrid"}) {
      SCOPED_TRACE(method);
      const Run solved = run("'" + file.at("path") + "' --solver cg --write-x x.mtx --method " + method);
      EXPECT_EQ(solved.status, 0) << solved.out;
      if (is_nos7) {
        EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(729, 1), 1e-7));
      }
      EXPECT_LE(relative_residual(A, read_vector("x.mtx"), multiply(A, Numbers(A.num_cols, 1))),
                is_nos7 ? 1e-6 : 1e-8);
    }
  }
}

}  // namespace seidel_solve_test
