#include "gofr/analysis/spec/spec.hpp"

#include "support/catch.hpp"

namespace gofr::test {
namespace {

Spec with_width(double rmax, double width, double rmin = 0) {
  return Spec{.rmin = rmin, .rmax = rmax, .bin_width = width}.with_whole_bins({});
}

std::string in_brackets(const std::string& name, const std::string& value) {
  return "<" + name + "|" + value + ">";
}

}  // namespace

TEST_CASE("a range that is a multiple of the width on paper keeps all its bins", "[spec]") {
  CHECK(with_width(0.3, 0.1).bins == 3);
  for (int k = 1; k <= 2000; ++k) {
    const Spec spec = with_width(k / 20.0, 0.05);
    REQUIRE(spec.bins == k);
    REQUIRE(spec.rmax == k / 20.0);
  }
}

TEST_CASE("any other range is rounded down", "[spec]") {
  const Spec spec = with_width(1.09, 0.1);
  CHECK(spec.bins == 10);
  CHECK(*spec.rmax == near(1));
}

TEST_CASE("bins of a width run from r_min", "[spec]") {
  CHECK(with_width(1.3, 0.1, 1).bins == 3);
  CHECK(with_width(1.3, 0.1, 1).rmax == 1.3);
  CHECK(with_width(1.3, 0.1, 1.02).bins == 2);
  CHECK(*with_width(1.3, 0.1, 1.02).rmax == near(1.22));
}

TEST_CASE("a range that cannot be is refused", "[spec]") {
  CHECK_THROWS_WITH(with_width(4, 1e-20), says("a bin width of 1e-20"));
  CHECK_THROWS_AS(with_width(4, 5), UsageError);
  CHECK_THROWS_WITH(Spec{.bin_width = 1e-30}.check(), says("the bin width") && says("1e-30"));
  for (const double rmin : {-1.0, 4.0, 5.0, std::nan("")}) {
    CHECK_THROWS_WITH((Spec{.rmin = rmin, .rmax = 4}.check()), says("--rmin must be"));
  }
  CHECK_THROWS_WITH((Spec{.rmin = 3.9999, .rmax = 4, .bins = 1000}.check()), says("the limit"));
}

TEST_CASE("an option sets its member from a value of its kind, or from text", "[spec]") {
  Spec spec;
  const Options options = spec.options();
  find_option(options, "rmax").set(2.5);
  find_option(options, "bins").set(std::string("+010"));
  find_option(options, "com").set(std::string("molecule"));
  CHECK(spec.rmax == 2.5);
  CHECK(spec.bins == 10);
  CHECK(spec.com == Unit::molecule);
  CHECK(find_option(options, "bins").get() == Value(std::int64_t{10}));
  CHECK_THROWS_WITH(find_option(options, "bins").set(2.5), says("whole number"));
  CHECK_THROWS_WITH(find_option(options, "com").set(true), says("residue|molecule"));
}

TEST_CASE("a front end spells the options in a message, and none of a user's text", "[spec]") {
  const std::string typed = std::string("--rmax {}") + '\0' + "rmax";
  const Message message = "a: " + compose("'{}' or {}, {:g}", typed, option("stop", "5"), 1.5);
  CHECK(message.spelled(in_brackets) == "a: '--rmax {}?rmax' or <stop|5>, 1.5");
  CHECK(Message::from_code(message.code()) == message);
}

}  // namespace gofr::test
