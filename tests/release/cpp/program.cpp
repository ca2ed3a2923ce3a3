// A user's C++17 program with every public name of version 0.1.0. It prints what it sees as JSON.
#include <cmath>
#include <functional>
#include <gofr/gofr.hpp>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace {

using gofr::RDF;
using Cell = RDF::Cell;
using Options = RDF::Options;
using Curve = std::vector<double> (RDF::*)() const;
template <class T>
using AddOne = void (RDF::*)(const T*, std::size_t, const Cell&);
template <class T>
using AddTwo = void (RDF::*)(const T*, std::size_t, const T*, std::size_t, const Cell&);

static_assert(std::is_aggregate_v<Options> && std::is_aggregate_v<Cell>);
static_assert(!std::is_copy_constructible_v<RDF> && !std::is_copy_assignable_v<RDF>);
static_assert(std::is_nothrow_move_constructible_v<RDF> && std::is_nothrow_move_assignable_v<RDF>);
static_assert(std::is_same_v<decltype(&RDF::counts), std::vector<std::uint64_t> (RDF::*)() const>);
static_assert(std::is_same_v<decltype(&RDF::frames), std::size_t (RDF::*)() const>);
static_assert(std::is_same_v<decltype(&RDF::backend), std::string (RDF::*)() const>);
static_assert(std::is_same_v<decltype(&RDF::device), std::string (RDF::*)() const>);
static_assert(std::is_same_v<decltype(&RDF::save), void (RDF::*)(const std::string&) const>);
static_assert(std::is_same_v<decltype(&Options::norm), RDF::Norm Options::*>);
static_assert(std::is_same_v<decltype(&Options::all_images), bool Options::*>);
static_assert(std::is_same_v<decltype(&Options::backend), std::string Options::*>);
static_assert(std::is_same_v<decltype(&Options::devices), std::vector<int> Options::*>);
static_assert(std::is_same_v<decltype(&Options::threads), int Options::*>);
static_assert(std::is_same_v<decltype(&Cell::periodic), std::array<bool, 3> Cell::*>);

constexpr std::size_t atoms = 40;

/// Coordinates from -4 to 12, the same on every machine.
template <class T>
std::vector<T> positions(std::uint32_t seed) {
  std::vector<T> xyz(3 * atoms);
  for (T& x : xyz) {
    seed = seed * 1664525U + 1013904223U;
    x = static_cast<T>(seed / 268435456.0 - 4);
  }
  return xyz;
}

template <class T>
void feed_one(RDF& rdf, const Cell& cell) {
  const AddOne<T> add = &RDF::accumulate;
  for (std::uint32_t frame = 0; frame < 3; ++frame) {
    (rdf.*add)(positions<T>(frame).data(), atoms, cell);
  }
}

template <class T>
void feed_two(RDF& rdf, const Cell& cell) {
  const AddTwo<T> add = &RDF::accumulate;
  (rdf.*add)(positions<T>(7).data(), atoms, positions<T>(8).data(), atoms - 9, cell);
}

template <class Values>
void print(const std::string& name, const Values& values) {
  std::cout << '"' << name << "\": [";
  const char* separator = "";
  for (const auto value : values) {
    std::cout << std::exchange(separator, ", ");
    std::isnan(static_cast<double>(value)) ? std::cout << "null" : std::cout << value;
  }
  std::cout << "],\n";
}

void show(const std::string& name, const RDF& rdf) {
  const std::pair<const char*, Curve> curves[] = {{" r", &RDF::r},
                                                  {" edges", &RDF::edges},
                                                  {" g", &RDF::g},
                                                  {" g_error", &RDF::g_error},
                                                  {" n", &RDF::n}};
  for (const auto& [label, curve] : curves) print(name + label, (rdf.*curve)());
  print(name + " counts", rdf.counts());
  print(name + " frames", std::array{rdf.frames()});
  print(name + " has run", std::array{!rdf.backend().empty(), !rdf.device().empty()});
}

bool refuses(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    return *error.what() != '\0';
  }
  return false;
}

void use_everything() {
  const Cell cube = Cell::from_lengths(10, 10, 10);
  const Cell skewed = Cell::from_lengths(11, 12, 13, 80, 75, 100);
  const Cell slab{{{{10, 0, 0}, {2, 10, 0}, {0, 0, 12}}}, {true, true, false}};
  for (std::size_t i = 0; i < 3; ++i) print("vector " + std::to_string(i), skewed.vectors[i]);
  print("periodic", Cell{}.periodic);

  RDF plain(4.5, 5);
  show("empty", plain);
  feed_one<float>(plain, cube);
  show("plain", plain);

  RDF one(4.5, 5, Options{RDF::Norm::product, false, "serial", {}, 1});
  feed_one<double>(one, skewed);
  for (const char* path : {"one.json", "one.dat", "one.csv", "one.xvg", "one.svg"}) one.save(path);

  Options options;
  print("defaults",
        std::array{options.norm == RDF::Norm::pairs, options.all_images, options.backend.empty(),
                   options.devices.empty(), options.threads == 0});
  options.backend = "simd";
  options.threads = 2;
  RDF two(4, 4, options);
  feed_two<float>(two, slab);
  show("two", two);
  RDF moved(std::move(two));
  feed_two<double>(moved, cube);
  two = std::move(moved);
  show("moved", two);
  std::cout << R"("backends": [")" << one.backend() << R"(", ")" << two.backend() << "\"],\n";

  RDF far(12, 4, {RDF::Norm::pairs, true});
  feed_one<float>(far, cube);
  show("far", far);

  const std::vector<float> xyz = positions<float>(1);
  print("refuses", std::array{
                       refuses([] { const RDF rdf(-1, 5); }),
                       refuses([] { const RDF rdf(4, 0); }),
                       refuses([] { const RDF rdf(4, 4, {RDF::Norm::pairs, false, "other"}); }),
                       refuses([] { const RDF rdf(4, 4, {RDF::Norm::pairs, false, "", {-1}}); }),
                       refuses([] { const RDF rdf(4, 4, {RDF::Norm::pairs, false, "", {}, -1}); }),
                       refuses([] { Cell::from_lengths(10, -10, 10); }),
                       refuses([&] { feed_one<float>(one, Cell::from_lengths(5, 5, 5)); }),
                       refuses([&] { feed_two<float>(one, cube); }),
                       refuses([&] { feed_one<float>(two, cube); }),
                       refuses([&] { two.accumulate(xyz.data(), atoms, xyz.data(), atoms, cube); }),
                       refuses([&] { one.accumulate(static_cast<float*>(nullptr), atoms, cube); }),
                       refuses([&] { one.save("one.txt"); }),
                   });
  show("one", one);
}

}  // namespace

int main() try {
  std::cout << std::boolalpha << std::scientific << std::setprecision(16) << "{\n";
  use_everything();
  std::cout << "\"ended\": true\n}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
