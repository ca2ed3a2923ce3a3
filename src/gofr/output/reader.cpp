#include "gofr/output/reader.hpp"

#include <charconv>
#include <cmath>
#include <fstream>
#include <set>

#include "gofr/analysis/plan.hpp"
#include "gofr/io/input_file.hpp"
#include "gofr/output/json_tree.hpp"

namespace gofr {
namespace {

using Json = nlohmann::json;

// The largest result, with all its curves, takes about half of this.
constexpr std::uint64_t max_file_bytes = 16'000'000'000;
// Keeps sums and products of frame numbers within 64 bits.
constexpr std::uint64_t max_frames = 1'000'000'000'000;

/// The curves are most of a file, and are derived again from the blocks.
bool is_stored(std::span<const std::string> keys) {
  static const std::set<std::string_view> top{
      "format", "version", "backend",  "kernel",  "device",   "ranks",
      "frames", "inputs",  "options",  "units",   "complete", "verified_frames",
      "rdfs",   "blocks",  "not_utf8", "seconds", "edges"};
  static const std::set<std::string_view> of_rdf{
      "ref",       "sel",       "counts",       "excluded",    "pair_density",
      "ref_atoms", "sel_atoms", "shared_atoms", "ref_density", "sel_density"};
  if (keys.size() == 1) return top.contains(keys[0]);
  return keys[0] != "rdfs" || of_rdf.contains(keys[1]);
}

template <class T>
T read_choice(const JsonField& field, const std::vector<std::type_identity_t<T>>& choices,
              std::string_view (*name_of)(T)) {
  const auto found = std::ranges::find(choices, field.text(), name_of);
  field.require(found != choices.end(), "has an unknown value");
  return *found;
}

std::uint64_t read_hash(const JsonField& field) {
  const std::string text = field.text();
  std::uint64_t hash = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  field.require(error == std::errc{} && end == text.data() + text.size(), "is not a hash");
  return hash;
}

Cell read_cell(const JsonField& field) {
  const std::vector<Vec3d> rows = field["vectors"].list([](const JsonField& row) {
    const std::vector<double> v = row.list(&JsonField::number);
    row.require(v.size() == 3, "is not a vector");
    return Vec3d{v[0], v[1], v[2]};
  });
  const std::vector<bool> periodic = field["periodic"].list(&JsonField::flag);
  field.require(rows.size() == 3 && periodic.size() == 3, "does not have three axes");
  return {{rows[0], rows[1], rows[2]}, {periodic[0], periodic[1], periodic[2]}};
}

FrameRange read_range(const JsonField& field) {
  const FrameRange range{field["first"].whole(max_frames), field["step"].whole(max_frames),
                         field["count"].whole()};
  field.require(range.step > 0 && range.count <= max_frames / range.step + 1,
                "is not a range of frames");
  return range;
}

SourceFile read_file(const JsonField& field) {
  return {field["path"].text(), field["bytes"].whole(), read_hash(field["fingerprint"])};
}

Source read_source(const JsonField& field) {
  std::size_t frames = 0;
  const auto read_piece = [&](const JsonField& piece) {
    SourceFile file = read_file(piece);
    frames += file.frames = piece["frames"].whole(max_frames - frames);
    file.landmarks = piece["landmarks"].list(read_hash);
    return file;
  };
  Source source{field["files"].list(read_piece),
                field["format"].text(),
                field["topology"].unless_null(read_file),
                field["index"].unless_null(read_file),
                field["atoms"].whole(),
                read_range(field["frames"]),
                field["cell"].unless_null(read_cell)};
  field["frames"].require(source.files.empty() || source.frames.last() < frames,
                          "are not all in the files");
  for (const std::uint64_t hash : field["frame_hashes"].list(read_hash)) source.note_hash(hash);
  return source;
}

Analysis read_analysis(const JsonField& options) {
  const auto read_property = [](const JsonField& field) {
    using enum Property;
    return read_choice(field, {name, type, element, resname}, keyword);
  };
  const auto read_unit = [](const JsonField& field) {
    return read_choice(field, {Unit::residue, Unit::molecule}, unit_name);
  };
  using enum Normalisation;
  Analysis analysis{options["ref"].text(),
                    options["sel"].list(&JsonField::text),
                    options["partials"].unless_null(read_property),
                    Exclusion::from_name(options["exclude"].text()),
                    options["com"].unless_null(read_unit),
                    options["all_images"].flag(),
                    read_choice(options["norm"], {pairs, product, bootcamp}, normalisation_name),
                    options["structure_factor"].flag()};
  check_analysis(analysis);
  return analysis;
}

RdfSums read_sums(const JsonField& field, std::size_t frames, const Result& result) {
  const auto read_counts = [&](const JsonField& list) {
    std::vector<std::uint64_t> counts = list.wholes();
    list.require(std::ssize(counts) == result.bins.count, "does not have one count for each bin");
    return counts;
  };
  RdfSums sums{.counts = read_counts(field["counts"]),
               .pair_density = field["pair_density"].amount(),
               .ref_atoms = field["ref_atoms"].whole(),
               .sel_atoms = field["sel_atoms"].whole(),
               .shared_atoms = field["shared_atoms"].whole(),
               .ref_density = field["ref_density"].amount(),
               .sel_density = field["sel_density"].amount(),
               .frames = frames};
  if (result.analysis.exclude.any()) sums.excluded = read_counts(field["excluded"]);
  return sums;
}

Block read_block(const JsonField& field, const Result& result) {
  Block block;
  block.done = field["frames"].list([&](const JsonField& item) {
    const FrameRun run{item["input"].whole(result.sources.size() - 1), read_range(item)};
    const FrameRange& chosen = result.sources[run.source].frames;
    item.require(
        run.frames.count > 0 && common_frames(run.frames, chosen).count == run.frames.count,
        "are not among the input's frames");
    return run;
  });
  const std::size_t frames = block.frames();
  block.sums =
      field["rdfs"].list([&](const JsonField& item) { return read_sums(item, frames, result); });
  field["rdfs"].require(block.sums.size() == result.rdfs.size(), "does not have every RDF");
  return block;
}

void restore_stray_bytes(Json& root) {
  const Json texts = root.value("not_utf8", Json::object());
  for (const auto& item : texts.items()) {
    const JsonField field(item.value(), "/not_utf8");
    const std::vector<std::uint64_t> bytes = field.wholes();
    try {
      root.at(Json::json_pointer(item.key())).get_ref<std::string&>() = {bytes.begin(),
                                                                         bytes.end()};
    } catch (const Json::exception&) {
      field.require(false, "points at no text");
    }
  }
}

/// The file has each total twice, which shows a changed digit.
void check_totals(const JsonField& root, const Result& result) {
  root["frames"].require(root["frames"].whole() == result.frames(), "is not the sum of the blocks");
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
  std::size_t rdf = 0;
  static_cast<void>(root["rdfs"].list([&](const JsonField& item) {
    const RdfSums stated = read_sums(item, result.frames(), result);
    const RdfSums sum = result.total(rdf);
    const auto require = [&](const char* key, bool agrees) {
      if (!agrees) item[key].require(false, "is not the sum of the blocks");
    };
    require("counts", stated.counts == sum.counts);
    require("excluded", stated.excluded == sum.excluded);
    require("pair_density", near(stated.pair_density, sum.pair_density));
    require("ref_atoms", stated.ref_atoms == sum.ref_atoms);
    require("sel_atoms", stated.sel_atoms == sum.sel_atoms);
    require("shared_atoms", stated.shared_atoms == sum.shared_atoms);
    require("ref_density", near(stated.ref_density, sum.ref_density));
    require("sel_density", near(stated.sel_density, sum.sel_density));
    return ++rdf;
  }));
  const std::vector<double> edges = root["edges"].list(&JsonField::number);
  root["edges"].require(!edges.empty() && near(edges.back(), result.bins.rmax),
                        "do not end at rmax");
  const Source& first = result.sources.front();
  const bool is_one_run = result.sources.size() == 1 && !first.files.empty();
  root["complete"].require(!is_one_run || !result.complete || result.frames() == first.frames.count,
                           "is true, but frames are missing");
}

Result read_version_1(const JsonField& root) {
  const JsonField options = root["options"];
  const JsonField seconds = root["seconds"];
  const auto read_name = [](const JsonField& rdf) {
    return RdfName{rdf["ref"].text(), rdf["sel"].text()};
  };
  Result result{
      .bins = Bins::with_count(options["rmax"].number(),
                               static_cast<std::int64_t>(options["bins"].whole(max_bins))),
      .analysis = read_analysis(options),
      .length_unit = root["units"]["length"].text(),
      .sources = root["inputs"].list(read_source),
      .rdfs = root["rdfs"].list(read_name),
      .complete = root["complete"].flag(),
      .verified_frames = root["verified_frames"].whole(max_frames),
      .backend = root["backend"].text(),
      .kernel = read_choice(root["kernel"], {Kernel::naive, Kernel::tuned}, kernel_name),
      .device = root["device"].text(),
      .ranks = root["ranks"].whole(),
      .seconds = {seconds["startup"].amount(), seconds["read"].amount(), seconds["count"].amount(),
                  seconds["total"].amount()}};
  root["inputs"].require(!result.sources.empty(), "is empty");
  root["rdfs"].require(!result.rdfs.empty(), "is empty");
  root["rdfs"].require(result.rdfs.size() * result.bins.count <= max_values, "has too many bins");
  result.blocks =
      root["blocks"].list([&](const JsonField& block) { return read_block(block, result); });
  check_totals(root, result);
  return result;
}

}  // namespace

Result parse_result(std::istream& text) {
  JsonTree tree(text, is_stored);
  Json& root = tree.root();
  if (!root.contains("format") || root["format"] != "gofr-result") {
    throw Error("is not a result of gofr; those are written by -o FILE.json");
  }
  if (const Json& version = root["version"]; version.is_number() && version > result_version) {
    throw Error(fmt::format(
        "is a result of version {}, and this gofr reads up to version {}; use a newer gofr",
        version.dump(), result_version));
  }
  try {
    if (!tree.fault().empty()) throw Error(tree.fault());
    restore_stray_bytes(root);
    const JsonField field(root);
    field["version"].require(field["version"].whole() == 1, "is 0");
    return read_version_1(field);
  } catch (const Error& error) {
    throw Error(std::string("is damaged: ") + error.what());
  }
}

Result read_result(const std::filesystem::path& path) {
  try {
    if (InputFile(path).size() > max_file_bytes) {
      throw Error(fmt::format("is over {} GB, so it is no result", max_file_bytes / 1'000'000'000));
    }
    std::ifstream text(path, std::ios::binary);
    return parse_result(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace gofr
