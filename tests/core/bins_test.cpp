#include "gofr/core/error.hpp"
#include "gofr/core/pair_bin.hpp"
#include "support/catch.hpp"
#include "support/systems.hpp"

namespace gofr::test {

TEST_CASE("absurd bins are refused", "[core]") {
  CHECK_THROWS_AS(Bins::with_count(4, 0), UsageError);
  CHECK_THROWS_AS(Bins::with_count(4, max_bins + 1LL), UsageError);
  CHECK_THROWS_AS(Bins::with_count(-4, 4), UsageError);
}

TEST_CASE("a distance on an edge on paper belongs to the bin above", "[core]") {
  const Lattice lattice = make_lattice(cube(1000));
  for (int tenths = 10; tenths < 500; ++tenths) {
    const Bins bins = Bins::with_count(tenths / 10.0, tenths);
    for (int r = 1; 10 * r <= tenths; ++r) {
      REQUIRE(pair_bin({}, {0, static_cast<float>(r), 0}, lattice, bins) == 10 * r);
    }
  }
}

TEST_CASE("so does one on an edge of bins that start between two multiples of their width",
          "[core]") {
  const Lattice lattice = make_lattice(cube(1000));
  for (int count = 1; count < 300; ++count) {
    // Edges at 1, 1.3, 1.6 and so on, after four bins that reach down to zero.
    const Bins bins = Bins::with_range(1, (10 + 3 * count) / 10.0, count);
    REQUIRE(bins.count == count + 4);
    for (int k = 0; k <= count; k += 10) {
      const int edge = 1 + 3 * k / 10;
      const auto r = static_cast<float>(edge);
      REQUIRE(pair_bin({}, {r, 0, 0}, lattice, bins) == 4 + k);
      REQUIRE(pair_bin({}, {std::nextafter(r, 0.0F), 0, 0}, lattice, bins) == 3 + k);
    }
  }
}

}  // namespace gofr::test
