#include <thread>

#include "gofr/core/error.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/harness/work.hpp"
#include "support/catch.hpp"
#include "support/faulty_backend.hpp"
#include "support/systems.hpp"

namespace gofr::test {

TEST_CASE("a long batch is counted in parts, and can be left between them", "[harness]") {
  Random random(1);
  const BatchBuffer batch =
      make_batch(Bins::with_count(5, 5), {{cube(10), {random.gas(cube(10), 200)}}});
  DevicePool pool(slow_looking_backend(), {});
  Counts counts(5);
  std::vector<double> shares;
  CHECK(pool.count(0, batch.view(), counts, [&](double share) {
    shares.push_back(share);
    return true;
  }));
  CHECK(counts == naive_counts(batch.view()));
  CHECK(shares.size() > 2);
  CHECK(std::ranges::is_sorted(shares));
  CHECK_FALSE(pool.count(0, batch.view(), counts, [](double) { return false; }));
}

TEST_CASE("the busy clock counts overlapping intervals once", "[harness]") {
  BusyClock clock;
  const Stopwatch wall;
  {
    const BusyClock::Interval outer(clock, "Outer");
    const BusyClock::Interval inner(clock, "Inner");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  CHECK(clock.seconds() >= 0.02);
  CHECK(clock.seconds() <= wall.seconds());
}

TEST_CASE("the work of a drop is not taken for that of its cell's mean density", "[harness]") {
  const BatchBuffer buffer =
      make_batch(Bins::with_count(20, 4), {{cube(1000), {Random(1).gas(cube(10), 5000)}}});
  CHECK(pairs_in_range(buffer.view(), 0, 1e6) == buffer.view().pairs_in(0));
}

}  // namespace gofr::test
