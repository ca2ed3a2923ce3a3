#include "gofr/analysis/spec/isotopes.hpp"

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/spec/scattering_tables.hpp"
#include "gofr/input/topology/elements.hpp"
#include "support/catch.hpp"

namespace gofr::test {

TEST_CASE("an atom's form factor starts at its electrons, and falls", "[spec]") {
  for (int number = 1; number <= 98; ++number) {
    const FormFactor f = xray_form_factor(symbol_with_number(number)).value();
    CAPTURE(number);
    REQUIRE(f(0) == near(number, 3e-3));
    REQUIRE(f(10) < f(5));
    REQUIRE(f(1000) > 0);
  }
  CHECK(xray_form_factor("O2-").value()(0) == near(10, 1e-3));
  CHECK_FALSE(xray_form_factor("Es"));
}

TEST_CASE("isotopes, ions and lengths are read, and all else is refused", "[spec]") {
  const auto read = [](const char* text) { return Isotopes::of({.isotopes = text}).text(); };
  CHECK(read("D, 7Li,O = O2-,Na+,2=-1.5") == "2=-1.5,H=D,Li=7Li,Na=Na+,O=O2-");
  for (const char* text :
       {"", "H=", "=D", "H=D,", "3.5", "H=Xx", "H=d", "H=2D", "H=nan", "O=O--", "H=1e9"})
    CHECK_THROWS_WITH(read(text), says("an isotope, an ion or a length"));
  CHECK_THROWS_WITH(read("H=D,H=T"), says("twice"));
  CHECK_THROWS_WITH(read("Li=7"), says("Li=7Li") && says("Li=7.0"));
}

TEST_CASE("derived options that have no meaning are refused with the reason", "[spec]") {
  constexpr Radiation xray = Radiation::xray;
  const auto [spec, reason] = GENERATE_COPY(values<std::pair<Spec, std::string>>({
      {{.sel = {"all"}, .weights = xray}, "pairs all the species"},
      {{.com = Unit::residue, .weights = xray}, "atoms that scatter"},
      {{.plane = Plane::xy, .weights = xray}, "all directions"},
      {{.norm = Normalisation::bootcamp, .weights = xray}, "no partials"},
      {{.surface = true, .lorch = true}, "not of pairs"},
      {{.isotopes = "D"}, "so it needs"},
      {{.qmax = -1}, "a positive number"},
      {{.qmax = std::nan("")}, "a positive number"},
      {{.rmax = 10, .qmax = 0.3}, "where q starts"},
      {{.rmax = 10, .qmax = 63}, "resolve no q above 62.83"},
      {{.rmax = 10, .bins = 100'000, .qmax = 700}, "reach only 628.3"},
      {{.temperature = 0}, "a positive number"},
      {{.temperature = INFINITY}, "a positive number"},
  }));
  CHECK_THROWS_WITH(check_spec(spec), says(reason));
}

}  // namespace gofr::test
