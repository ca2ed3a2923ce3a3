// A user's C++17 program with the names in the docs of version 0.2.0. It prints what it sees as
// JSON.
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

static_assert(std::is_base_of_v<RDF::Error, RDF::UsageError> && GOFR_VERSION >= 200);
static_assert(std::is_base_of_v<RDF::Error, RDF::NoDeviceError>);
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

template <class Member, class Value>
Options with(Member Options::* member, const Value& value) {
  Options options;
  options.*member = value;
  return options;
}

void show_named(const std::string& name, const RDF& rdf, const std::vector<std::string>& columns,
                const std::vector<std::string>& values) {
  const std::size_t last = rdf.size() - 1;
  const std::string prefix = name + "/";
  print(prefix + "size", std::array{rdf.size()});
  for (const std::string& column : columns) print(prefix + column, rdf.column(column, last));
  for (const std::string& value : values) print(prefix + value, std::array{rdf.value(value, last)});
}

void use_files() {
  Options options;
  options.topology = "md.gro";
  options.index = "index.ndx";
  options.ref = "resid 493:494";
  options.sel = {"group Water_oxygens"};
  options.exclude = "residue";
  options.each = "atom";
  options.windows = 2;
  options.blocks = 2;
  options.cutoff = 3;
  options.temperature = 298;
  options.rmin = 2;
  options.bin_width = 0.25;
  options.start = 2;
  options.stop = 40;
  options.step = 2;
  options.begin = "25";
  options.end = "0.06ns";
  options.format = "xtc";
  options.drop_repeats = true;
  const RDF sites = RDF::from_files({"md.xtc"}, 5, 0, options);
  show_named("sites", sites,
             {"r", "edges", "g", "n", "counts", "density", "g_error", "n_error", "g_excluded",
              "n_excluded", "excluded", "pmf", "pmf_error", "cutoff.distribution",
              "cutoff.distribution_reverse"},
             {"cutoff.r", "cutoff.coordination", "cutoff.coordination_error",
              "cutoff.coordination_reverse", "cutoff.coordination_reverse_error"});
  for (const char* label : {"ref", "sel", "site", "window"})
    std::cout << '"' << label << "\": \"" << sites.label(label, 3) << "\",\n";

  show_named("oxygen", RDF::load("recorded/structure-factor/g.json"),
             {"kb", "kb_error", "q", "s", "s_error"},
             {"first_shell.peak_r", "first_shell.peak_g", "first_shell.minimum_r",
              "first_shell.minimum_g", "first_shell.coordination", "first_shell.coordination_error",
              "kb_limit", "kb_limit_error", "pair_entropy", "pair_entropy_error"});
  show_named("surface", RDF::load("recorded/surface/g.json"), {}, {"bulk.density", "bulk.from"});
  show_named("glass", RDF::load("recorded/weights-windows/g.json"),
             {"s_fz", "total.s", "total.f", "total.g", "total.reduced_g", "total.s_error",
              "total.windows.s", "total.windows.reduced_g_error"},
             {});

  // The docs give these options too, and text or a number for each.
  options.partials = options.com = options.com_weights = options.types = options.plane = "";
  options.weights = options.isotopes = options.frame_time = options.unit = options.cell_file = "";
  options.surface = options.lorch = options.structure_factor = false;
  options.qmax = 0;
  options.cell = Cell::from_lengths(30, 30, 30);
}

void use_layouts() {
  RDF::Topology topology;
  for (std::int32_t atom = 0; atom < std::int32_t{atoms}; ++atom) {
    topology.names.emplace_back(atom % 2 == 0 ? "Na" : "Cl");
    topology.residues.push_back(atom / 4);
  }
  Options options = with(&Options::topology, topology);
  options.partials = "name";
  options.exclude = "residue";
  const std::vector<double> xyz = positions<double>(3);
  RDF::Positions by_axis(xyz.data(), atoms);
  by_axis.by_atom = 1;
  by_axis.by_axis = atoms;
  RDF rdf(4, 4, options);
  RDF other(4, 4, options);
  rdf.accumulate(by_axis, {Cell::from_lengths(10, 10, 10)});
  other.accumulate(RDF::Positions(xyz.data(), atoms, 1), {Cell::from_lengths(11, 11, 11)});
  rdf.merge(other);
  other.reset();
  show_named("layouts", rdf, {"counts", "g"}, {});
  print("reset", std::array{other.frames(), other.warnings().size()});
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

  Options serial;
  serial.norm = RDF::Norm::product;
  serial.backend = "serial";
  serial.kernel = "naive";
  RDF one(4.5, 5, serial);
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

  RDF far(12, 4, with(&Options::all_images, true));
  feed_one<float>(far, cube);
  show("far", far);

  const std::vector<float> xyz = positions<float>(1);
  print("refuses",
        std::array{
            refuses([] { const RDF rdf(-1, 5); }),
            refuses([] { const RDF rdf(4, 0); }),
            refuses([] { const RDF rdf(4, 4, with(&Options::backend, "other")); }),
            refuses([] { const RDF rdf(4, 4, with(&Options::devices, std::vector{-1})); }),
            refuses([] { const RDF rdf(4, 4, with(&Options::threads, -1)); }),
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
  use_files();
  use_layouts();
  std::cout << "\"ended\": true\n}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
