// The files that seidel_solve takes beyond those of the library's reader.
#include "seidel_solve.hpp"

namespace seidel_solve_files_test {

using namespace test;

class SeidelSolveFiles : public SeidelSolve {
 protected:
  SeidelSolveFiles() { folder.write("A.mtx", coordinate + "3 3 3\n1 1 2\n2 2 2\n3 3 2\n"); }

  void shell(const std::string& command) const {
    ASSERT_EQ(std::system(("cd '" + folder.path() + "' && " + command).c_str()), 0) << command;
  }

  void expect_x(const std::string& arguments, const Numbers& expected) const {
    const Run solved = run(arguments + " --write-x x.mtx");
    ASSERT_EQ(solved.status, 0) << arguments << ": " << solved.err;
    EXPECT_TRUE(near(read_vector("x.mtx"), expected)) << arguments;
  }

  void expect_refusal(const std::string& arguments, std::initializer_list<std::string> phrases) const {
    const Run refused = run(arguments);
    EXPECT_EQ(refused.status, 2) << arguments;
    EXPECT_TRUE(mentions(refused.err, phrases));
  }
};

TEST_F(SeidelSolveFiles, MayBeCompressedOrArchived) {
  folder.write("b.mtx", "%%MatrixMarket matrix array real general\n3 1\n2\n4\n6\n");
  shell("gzip -k A.mtx b.mtx && tar -czf one.tgz A.mtx && tar -cf two.tar A.mtx b.mtx");
  shell("mkdir s && cp A.mtx s/s.mtx && cp b.mtx s/s_b.mtx && cp b.mtx s/._s.mtx && cp b.mtx s/s_coord.mtx");
  shell("tar -czf s.tar.gz s/s_coord.mtx s/._s.mtx s/s_b.mtx s/s.mtx");
  for (const char* files : {"A.mtx.gz --rhs b.mtx.gz", "one.tgz --rhs b.mtx", "s.tar.gz --rhs s.tar.gz",
                            "/dev/stdin --rhs b.mtx <A.mtx.gz"})
    expect_x(files, {1, 2, 3});
  expect_refusal("two.tar", {"two.tar", "2 files", "A.mtx and b.mtx"});
}

TEST_F(SeidelSolveFiles, ALongPackedOneIsReadWholeOrRefused) {
  write_matrix("long.mtx", tridiagonal(20000, -1, 4, -1));
  shell("gzip long.mtx && head -c 60000 long.mtx.gz >cut.mtx.gz");
  EXPECT_EQ(run("long.mtx.gz --json").json().at("nonzeros"), 59998);
  expect_refusal("cut.mtx.gz", {"cut.mtx.gz", "cannot unpack it"});
  folder.write("bad.mtx", coordinate + "1 1 1\n1 1 x\n");
  shell("tar -cf bad.tar bad.mtx && touch empty.mtx");
  expect_refusal("bad.tar", {"bad.tar(bad.mtx):3:", "'x'"});
  expect_refusal("empty.mtx", {"empty"});
  expect_refusal(".", {"directory"});
}

TEST_F(SeidelSolveFiles, AVectorMayBeBareNumbersOrARow) {
  for (const char* text :
       {"2\n-5\n6\n", "# from savetxt\n2.000e+00\n-5.000e+00\n6.000e+00", "2 -5 6", "2,-5,6\r\n",
        "2.0, -5, 6", "2;-5;6;\r\n;;\r\n", "\ufeff2\t-5\t6\r\n", "rhs\r\n\"2\"\r\n\"-5\"\r\n\"6\"\r\n",
        "0.2D+01 # first\n\n-5\n+6\n", "%%MatrixMarket matrix array real general\n1 3\n2\n-5\n6\n"}) {
    SCOPED_TRACE(text);
    folder.write("v", text);
    expect_x("A.mtx --rhs v", {1, -2.5, 3});
  }
  expect_x("A.mtx --x0 v --solver none --sweeps 0", {2, -5, 6});
  folder.write("v", " (2.0e+00-4.0e-01j)\n (-5+-2j)\n 6\n");
  expect_x("A.mtx --rhs v", {{1, -0.2}, {-2.5, -1}, 3});
}

TEST_F(SeidelSolveFiles, BareNumbersThatAreAmbiguousOrWrongAreRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"2\n5,5\n6\n", "v:2: '5,5' seems to have a decimal comma"},
      {"2,5;5;6", "decimal comma"},
      {R"("2,5","5","6")", "decimal comma"},
      {"1.002,5E-03\n1\n2", "decimal comma"},
      {"2\n5 1\n6\n", "v:2: this line has 2 numbers"},
      {"2\n5x\n6\n", "v:2: the value '5x' is not a number"},
      {"O.5\n5\n6\n", "it is 2 by 1, but the matrix needs 3 by 1; 'O.5' in line 1 is not a number"},
      {"1 2\n2 5\n3 6\n", "it is 3 by 2"},
      {"nan\n5\n6\n", "NaN"},
      {"only words\n", "nor any numbers"}};
  for (const auto& [text, phrase] : cases) {
    folder.write("v", text);
    expect_refusal("A.mtx --rhs v", {phrase});
  }
}

}  // namespace seidel_solve_files_test
