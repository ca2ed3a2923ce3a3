#include "gofr/output/reader.hpp"

#include <cmath>
#include <fstream>
#include <numeric>
#include <set>

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/spec/execution.hpp"
#include "gofr/input/bytes/input_file.hpp"
#include "gofr/output/json_tree.hpp"
#include "gofr/output/text.hpp"

namespace gofr {
namespace {

using Json = nlohmann::json;

// The largest result, with all its curves, takes about half of this.
constexpr std::uint64_t max_file_bytes = 16'000'000'000;
// Keeps sums and products of frame numbers within 64 bits.
constexpr std::uint64_t max_frames = 1'000'000'000'000;

const Texts& tally_names() {
  static const Texts all = [] {
    Texts names;
    for (const Measure* measure : all_measures())
      std::ranges::copy(measure->tally_names(), std::back_inserter(names));
    return names;
  }();
  return all;
}

/// The curves are most of a file, and are derived again from the blocks.
JsonTree::Keep what_to_keep(std::span<const std::string> keys) {
  using enum JsonTree::Keep;
  static const std::set<std::string_view> top{
      "format", "version", "backend",  "kernel",  "device",   "ranks",
      "frames", "inputs",  "options",  "units",   "complete", "verified_frames",
      "rdfs",   "blocks",  "not_utf8", "seconds", "warnings", "warnings_of_curves",
      "notes",  "marks",   "species"};
  if (keys.size() == 1 && keys[0] == "edges") return last;
  if (keys.size() == 1) return top.contains(keys[0]) ? all : nothing;
  bool is_sum = std::ranges::count(tally_names(), keys.back()) > 0;
  for_each_sum([&](const char* name, auto) { is_sum = is_sum || keys.back().starts_with(name); });
  if (keys.back().starts_with("shell_density")) return all;
  if (is_sum || keys[0] == "not_utf8") return counts;
  const bool is_label = keys[1] == "ref" || keys[1] == "sel" || keys[1] == "axes";
  return keys[0] != "rdfs" || is_label ? all : nothing;
}

std::uint64_t read_hash(const JsonField& field) {
  const std::optional hash = to_number<std::uint64_t>(field.text(), 16);
  field.require(hash.has_value(), "is not a hash");
  return *hash;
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
  SourceFile file{field["path"].text(), field["bytes"].whole(), read_hash(field["fingerprint"])};
  if (field.has("digest")) file.digest = read_hash(field["digest"]);
  return file;
}

TimeSpan read_times(const JsonField& field) {
  return {field["first"].number(), field["last"].number()};
}

Source read_source(const JsonField& field) {
  std::size_t frames = 0;
  const auto read_piece = [&](const JsonField& piece) {
    SourceFile file = read_file(piece);
    frames += file.frames = piece["frames"].whole(max_frames - frames);
    file.landmarks = piece["landmarks"].list(read_hash);
    if (piece.has("left_out")) file.left_out = piece["left_out"].list(read_range);
    std::size_t end = 0;
    std::size_t kept = 0;
    for (const FrameRange& gap : file.left_out) {
      piece["left_out"].require(gap.first >= end && (kept += gap.first - end) <= file.frames,
                                "is not in order");
      end = gap.first + gap.count;
    }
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
  if (field.has("times")) source.times = read_times(field["times"]);
  if (field.has("window_times")) source.window_times = field["window_times"].list(read_times);
  if (field.has("cell_file")) source.cell_file = read_file(field["cell_file"]);
  if (field.has("unit")) {
    source.unit = field["unit"]["name"].text();
    source.rescaled = field["unit"]["rescaled"].flag();
  }
  if (field.has("dropped_frames"))
    source.dropped_frames = field["dropped_frames"].whole(max_frames);
  if (field.has("rules")) source.rules = field["rules"].whole();
  if (field.has("open")) source.open = field["open"].flag();
  if (field.has("mixture")) source.mixture = field["mixture"].flag();
  return source;
}

void read_option(const JsonField& field, const Option& option) {
  const Json& json = field.json();
  try {
    if (option.repeats) {
      for (const std::string& text : field.list(&JsonField::text)) option.set(text);
    } else if (json.is_number()) {
      option.set(field.number());
    } else if (json.is_boolean()) {
      option.set(field.flag());
    } else {
      option.set(json.is_null() ? Value() : field.text());
    }
  } catch (const UsageError&) {
    field.require(false, "has an unknown value");
  }
}

Spec read_spec(const JsonField& options) {
  Spec spec;
  for (const Option& each : spec.options()) {
    const bool stored = is_among(each.name, always_stored) || options.has(each.name);
    if (stored && each.name != "blocks") read_option(options[each.name], each);
  }
  options.require(spec.rmax && spec.bins, "has no range");
  options["bins"].require(*spec.bins <= max_bins, "is too large");
  check_spec(spec);
  return spec;
}

constexpr const char* inferred_key = "excluded_pairs";

/// Older files leave this sum out where it follows from the others. If P leaves the excluded pairs
/// out, it gives their number. Otherwise only those in range are known.
std::uint64_t infer_excluded_pairs(const RdfSums& sums, const Spec& spec) {
  const std::uint64_t in_range = std::reduce(sums.excluded.begin(), sums.excluded.end());
  if (!spec.exclude.any() || spec.divides_by_product() || sums.frames == 0) return in_range;
  const double missing = static_cast<double>(sums.sel_atoms) / static_cast<double>(sums.frames) -
                         sums.pair_density / sums.ref_density;
  const double pairs = std::round(missing * static_cast<double>(sums.ref_atoms) -
                                  static_cast<double>(sums.shared_atoms));
  return pairs > 0 && pairs < 0x1p63 ? std::max(in_range, static_cast<std::uint64_t>(pairs))
                                     : in_range;
}

bool is_left_out(const JsonField& sums, std::string_view name) {
  return (name == inferred_key || name == "own_frames") && !sums.has(name);
}

RdfSums read_sums(const JsonField& field, std::size_t frames, const Result& result) {
  const Geometry geometry = result.geometry();
  const auto read_counts = [&](const std::string& name, std::int32_t size) {
    Counts counts = field[name].wholes();
    field[name].require(std::ssize(counts) == size, "does not have one count for each bin");
    return counts;
  };
  RdfSums sums{.frames = frames};
  for_each_sum([&]<class T>(const std::string& name, T RdfSums::* member) {
    T& sum = sums.*member;
    if (is_left_out(field, name)) return;
    if constexpr (std::is_floating_point_v<T>) {
      sum = field[name].amount();
    } else if constexpr (std::is_integral_v<T>) {
      sum = field[name].whole();
    } else if constexpr (std::is_same_v<T, Tallies>) {
      for (const std::string& own : tally_names()) {
        if (field.has(own)) sum[own] += field[own].wholes();
      }
    } else if constexpr (std::is_same_v<T, Curve>) {
      if (!field.has(name)) return;
      if (geometry.first() > 0) sum = field[name + "_below"].list(&JsonField::amount);
      std::ranges::copy(field[name].list(&JsonField::amount), std::back_inserter(sum));
      field[name].require(std::ssize(sum) == geometry.size(),
                          "does not have one value for each bin");
    } else if (member != &RdfSums::excluded || result.spec.counts_excluded()) {
      if (geometry.first() > 0) sum = read_counts(name + "_below", geometry.first());
      const Counts reported = read_counts(name, geometry.size() - geometry.first());
      sum.insert(sum.end(), reported.begin(), reported.end());
    }
  });
  if (is_left_out(field, inferred_key)) {
    sums.excluded_pairs = infer_excluded_pairs(sums, result.spec);
  }
  for (const Measure* measure : measures_of(result.spec)) {
    if (const auto lack = measure->damage(result, sums))
      field.require(false, "does not have " + *lack);
  }
  return sums;
}

RdfLabels read_labels(const JsonField& rdf) {
  RdfLabels labels{rdf["ref"].text(), rdf["sel"].text()};
  for (const Json axes = rdf.json().value("axes", Json::object());
       const auto& item : axes.items()) {
    labels.axes[item.key()] = rdf["axes"][item.key()].text();
  }
  return labels;
}

RunStats read_stats(const JsonField& root) {
  const JsonField seconds = root["seconds"];
  Execution execution;
  read_option(root["kernel"], find_option(execution.options(), "kernel"));
  return {root["backend"].text(),
          execution.kernel,
          root["device"].text(),
          root["ranks"].whole(),
          root["verified_frames"].whole(max_frames),
          {seconds["startup"].amount(), seconds["read"].amount(), seconds["count"].amount(),
           seconds["total"].amount()}};
}

/// The last warnings are those of the curves, which are derived again.
Remarks read_remarks(const JsonField& root) {
  if (root["version"].whole() < 3) return {};
  const Texts warnings = root["warnings"].list(&JsonField::text);
  const Texts notes = root["notes"].list(&JsonField::text);
  const auto derived =
      static_cast<std::ptrdiff_t>(root["warnings_of_curves"].whole(warnings.size()));
  return {{warnings.begin(), warnings.end() - derived}, {notes.begin(), notes.end()}};
}

Species read_species(const JsonField& field) {
  const Texts nuclides = field["nuclides"].list(&JsonField::text);
  field["nuclides"].require(!nuclides.empty(), "is empty");
  return {field["name"].text(),
          field["mass"].unless_null(std::mem_fn(&JsonField::amount)),
          {nuclides.begin(), nuclides.end()}};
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
  field["rdfs"].require(block.sums.size() == result.rdfs_in_window(), "does not have every RDF");
  return block;
}

Marks read_marks(const JsonField& field) {
  constexpr std::size_t digits = 16;
  const auto read_mark = [](const JsonField& mark) {
    return FrameMark{read_hash(mark["hash"]), mark["tick"].number()};
  };
  Marks marks;
  marks.first = field["first"].unless_null(read_mark);
  marks.last = field["last"].unless_null(read_mark);
  const std::string keys = field["keys"].text();
  for (std::size_t at = 0; at < keys.size(); at += digits) {
    const auto key = to_number<std::uint64_t>(std::string_view(keys).substr(at, digits), 16);
    field["keys"].require(key.has_value(), "are not hashes");
    marks.add(*key);
  }
  return marks;
}

void read_all_marks(const JsonField& field, Result& result) {
  field.require(field.json().size() == result.sources.size(), "are not one for each input");
  for (std::size_t s = 0; const JsonField& item : field.items()) {
    Source& source = result.sources[s++];
    source.marks = read_marks(item);
    if (item.has("opening")) source.opening = read_block(item["opening"], result);
  }
}

void restore_marked_bytes(Json& json) {
  if (json.is_string()) json = with_stray_bytes_restored(std::move(json.get_ref<std::string&>()));
  if (json.is_structured()) std::ranges::for_each(json, restore_marked_bytes);
}

/// Files before version 3 list the true bytes of such text in a table of their own.
void restore_stray_bytes(Json& root) {
  if (root["version"] >= 3) restore_marked_bytes(root);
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
  for (std::size_t rdf = 0; const JsonField& item : root["rdfs"].items()) {
    const RdfSums stated = read_sums(item, result.frames(), result);
    const RdfSums sum = result.total(rdf++);
    for_each_sum([&]<class T>(const char* name, T RdfSums::* member) {
      bool agrees = stated.*member == sum.*member;
      if constexpr (std::is_floating_point_v<T>) agrees = near(stated.*member, sum.*member);
      if constexpr (std::is_same_v<T, Curve>)
        agrees = std::ranges::equal(stated.*member, sum.*member, near);
      if (!agrees && !is_left_out(item, name)) {
        (std::is_same_v<T, Tallies> || std::is_same_v<T, Curve> ? item : item[name])
            .require(false, "is not the sum of the blocks");
      }
    });
  }
  const std::vector<double> edges = root["edges"].list(&JsonField::number);
  root["edges"].require(!edges.empty() && near(edges.back(), *result.spec.rmax),
                        "do not end at rmax");
  const Source& first = result.sources.front();
  const bool is_one_run = result.sources.size() == 1 && !first.files.empty();
  root["complete"].require(!is_one_run || !result.complete || result.frames() == first.frames.count,
                           "is true, but frames are missing");
}

Result read_root(const JsonField& root) {
  Result result{.spec = read_spec(root["options"]),
                .length_unit = root["units"]["length"].text(),
                .sources = root["inputs"].list(read_source),
                .rdfs = root["rdfs"].list(read_labels),
                .complete = root["complete"].flag(),
                .stats = read_stats(root),
                .remarks = read_remarks(root)};
  if (root.has("species")) result.species = root["species"].list(read_species);
  root["inputs"].require(!result.sources.empty(), "is empty");
  root["rdfs"].require(!result.rdfs.empty(), "is empty");
  root["rdfs"].require(result.rdfs.size() % result.windows() == 0, "does not have every window");
  root["rdfs"].require(result.rdfs.size() * result.geometry().size() <= max_values,
                       "has too many bins");
  result.blocks =
      root["blocks"].list([&](const JsonField& block) { return read_block(block, result); });
  if (root.has("marks")) read_all_marks(root["marks"], result);
  check_totals(root, result);
  return result;
}

}  // namespace

Result parse_result(std::istream& text, const std::atomic<bool>* stop) {
  JsonTree tree(text, [stop](std::span<const std::string> keys) {
    if (stop != nullptr && *stop) throw Stopped();
    return what_to_keep(keys);
  });
  Json& root = tree.root();
  if (!root.contains("format") || root["format"] != "gofr-result") {
    throw Error("is not a result of gofr; those are written by " + option("output", "FILE.json"));
  }
  if (const Json& version = root["version"]; version.is_number() && version > result_version) {
    throw Error("is a result of version {}, and this gofr reads up to version {}; use a newer gofr",
                version.dump(), result_version);
  }
  try {
    if (!tree.fault().empty()) throw Error(tree.fault());
    restore_stray_bytes(root);
    const JsonField field(root);
    field["version"].require(field["version"].whole() > 0, "is 0");
    return read_root(field);
  } catch (const Error& error) {
    throw Error("is damaged: " + error.message());
  }
}

Result read_result(const std::filesystem::path& path, const std::atomic<bool>* stop) {
  try {
    if (InputFile(path).size() > max_file_bytes)
      throw Error("is over {} GB, so it is no result", max_file_bytes / 1'000'000'000);
    std::ifstream text(path, std::ios::binary);
    return parse_result(text, stop);
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.message());
  }
}

}  // namespace gofr
