#pragma once

#include <iomanip>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/matrix_market_writer.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/executables.hpp"

namespace test {

inline const std::string coordinate = "%%MatrixMarket matrix coordinate real general\n";

class SeidelSolve : public testing::Test {
 protected:
  using Run = Finished;

  Run run(const std::string& arguments, const std::string& environment = "") const {
    return execute(folder, "seidel_solve", arguments, environment);
  }

  /// Each case has the arguments that follow `common`, and a phrase of the error.
  template <class Cases>
  void expect_refusals(const Cases& cases, const std::string& common = "") const {
    for (const auto& [arguments, phrase] : cases) {
      const Run refused = run(common + arguments);
      EXPECT_EQ(refused.status, 2) << arguments;
      EXPECT_TRUE(mentions(refused.err, {phrase}));
    }
  }

  void write_matrix(const std::string& name, const Matrix& A) const {
    seidel::write_matrix_market(Space(), folder.path(name), to_csr(A));
  }

  Numbers read_vector(const std::string& name) const {
    return get_column(seidel::MatrixMarketFile(folder.path(name)).dense<Kokkos::complex<double>>(Space()), 0);
  }

  Folder folder;
};

}  // namespace test
