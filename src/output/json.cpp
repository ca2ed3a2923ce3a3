// The result file. docs/output.md describes it.

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "gofr/analysis/measures/reports.hpp"
#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/output/reader.hpp"
#include "gofr/output/text.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

using OrderedJson = nlohmann::ordered_json;

template <class T, class Convert>
OrderedJson or_null(const std::optional<T>& value, const Convert& convert) {
  return value ? OrderedJson(convert(*value)) : OrderedJson(nullptr);
}

OrderedJson cell_json(const Cell& cell) {
  const auto row = [](Vec3d v) { return OrderedJson{v.x, v.y, v.z}; };
  return {{"vectors", {row(cell.vectors.a), row(cell.vectors.b), row(cell.vectors.c)}},
          {"periodic", cell.periodic}};
}

std::string hash_text(std::uint64_t hash) {
  return fmt::format("{:016x}", hash);
}

OrderedJson file_json(const SourceFile& file) {
  OrderedJson json{
      {"path", file.path}, {"bytes", file.bytes}, {"fingerprint", hash_text(file.fingerprint)}};
  if (file.digest) json["digest"] = hash_text(*file.digest);
  return json;
}

OrderedJson range_json(const FrameRange& range) {
  return {{"first", range.first}, {"step", range.step}, {"count", range.count}};
}

OrderedJson times_json(const TimeSpan& times) {
  return {{"first", times.first}, {"last", times.last}};
}

OrderedJson mark_json(const FrameMark& mark) {
  return {{"hash", hash_text(mark.hash)}, {"tick", mark.tick}};
}

/// The keys are one text, which is far smaller in memory than a list.
OrderedJson marks_json(const Marks& marks) {
  return {{"first", or_null(marks.first, mark_json)},
          {"last", or_null(marks.last, mark_json)},
          {"keys", join_texts(marks.keys(), "", hash_text)}};
}

OrderedJson piece_json(const SourceFile& file) {
  OrderedJson json = file_json(file);
  json["frames"] = file.frames;
  json["landmarks"] = transformed(file.landmarks, hash_text);
  if (!file.left_out.empty()) json["left_out"] = transformed(file.left_out, range_json);
  return json;
}

OrderedJson source_json(const Source& source) {
  OrderedJson input{{"files", transformed(source.files, piece_json)},
                    {"format", source.format},
                    {"topology", or_null(source.topology, file_json)},
                    {"index", or_null(source.index, file_json)},
                    {"atoms", source.atoms},
                    {"frames", range_json(source.frames)},
                    {"cell", or_null(source.cell, cell_json)},
                    {"frame_hashes", transformed(source.frame_hashes, hash_text)}};
  if (source.times) input["times"] = times_json(*source.times);
  for (const TimeSpan& times : source.window_times)
    input["window_times"].push_back(times_json(times));
  if (source.cell_file) input["cell_file"] = file_json(*source.cell_file);
  if (!source.unit.empty()) input["unit"] = {{"name", source.unit}, {"rescaled", source.rescaled}};
  if (source.dropped_frames > 0) input["dropped_frames"] = source.dropped_frames;
  if (source.rules > 0) input["rules"] = source.rules;
  if (source.open) input["open"] = true;
  if (source.mixture) input["mixture"] = true;
  return input;
}

/// It gives the blocks that there are, and not those that were asked for.
OrderedJson options_json(const Result& result) {
  Spec spec = result.spec;
  OrderedJson json;
  for (const Option& each : spec.options()) {
    if (each.name == "blocks" || !(is_among(each.name, always_stored) || is_in_use(each))) continue;
    json[each.name] = std::visit([](const auto& value) { return OrderedJson(value); }, each.get());
  }
  json["blocks"] = result.blocks_in(0).size();
  return json;
}

OrderedJson species_json(const Species& species) {
  const auto& [name, mass, nuclides] = species;
  return {{"name", name}, {"mass", or_null(mass, std::identity())}, {"nuclides", nuclides}};
}

OrderedJson head_json(const Result& result, bool has_curves) {
  const BuildInfo build = build_info();
  const RunStats& stats = result.stats;
  const std::vector<Message> warnings = has_curves ? all_warnings(result) : result.remarks.warnings;
  return {
      {"format", "gofr-result"},
      {"version", result_version},
      {"backend", stats.backend},
      {"kernel", kernel_name(stats.kernel)},
      {"device", stats.device},
      {"ranks", stats.ranks},
      {"frames", result.frames()},
      {"complete", result.complete},
      {"verified_frames", stats.verified_frames},
      {"warnings", stored_texts(warnings)},
      {"warnings_of_curves", warnings.size() - result.remarks.warnings.size()},
      {"notes", stored_texts(result.remarks.notes)},
      {"inputs", transformed(result.sources, source_json)},
      {"options", options_json(result)},
      {"species", transformed(result.species, species_json)},
      {"units", {{"length", result.length_unit}, {"energy", energy_unit(result.length_unit).name}}},
      {"build",
       {{"version", build.version},
        {"commit", build.commit},
        {"compiler", build.compiler},
        {"flags", build.flags}}},
      {"seconds",
       {{"startup", stats.seconds.startup},
        {"read", stats.seconds.read},
        {"count", stats.seconds.count},
        {"total", stats.seconds.total}}}};
}

void mark_stray_bytes(OrderedJson& json) {
  if (json.is_string()) json = with_stray_bytes_marked(json.get_ref<const std::string&>());
  if (json.is_structured()) std::ranges::for_each(json, mark_stray_bytes);
}

/// A file's name or a selection need not be UTF-8, but JSON must be.
std::string dump(OrderedJson json) {
  std::string text = json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
  if (text.find(stray_mark) == std::string::npos) return text;
  mark_stray_bytes(json);
  return json.dump();
}

/// Each key, RDF and block gets a line, so that a person can read the head of the file. The long
/// lists are never made into a tree, which takes four times their memory.
class JsonWriter {
 public:
  JsonWriter(const Result& result, Sink& sink) : result_(result), sink_(sink) {}

  void write(bool has_curves) {
    sink_ << "{\n";
    for (const OrderedJson head = head_json(result_, has_curves); const auto& item : head.items())
      sink_ << "\"" << item.key() << "\": " << dump(item.value()) << ",\n";
    put_list("\"edges\": ", geometry_.edges());
    put_list(",\n\"r\": ", geometry_.centres());
    if (result_.spec.structure_factor) put_list(",\n\"q\": ", wave_numbers(result_.spec));
    if (result_.spec.weights && has_curves) {
      sink_ << ",\n\"total\": ";
      open_with_report(OrderedJson::object(), derive_total(result_));
      if (result_.spec.windows) {
        put_objects("windows", result_.windows(), [&](std::size_t w) {
          open_with_report(OrderedJson::object(), derive_total(result_, w, 1));
        });
      }
      sink_ << "}";
    }
    const auto derive = reports_of(result_, {.curves = has_curves});
    put_objects("rdfs", result_.rdfs.size(), [&](std::size_t i) {
      const RdfLabels& labels = result_.rdfs[i];
      OrderedJson object{{"ref", labels.ref}, {"sel", labels.sel}};
      if (!labels.axes.empty()) object["axes"] = labels.axes;
      const RdfSums sums = result_.total(i);
      open_with_report(std::move(object), derive(i), &sums);
    });
    put_objects("blocks", result_.blocks.size(),
                [&](std::size_t b) { open_with_block(result_.blocks[b]); });
    // The marks come last, since they are long and of no use to a person.
    put_objects("marks", result_.sources.size(), [&](std::size_t s) {
      const Source& source = result_.sources[s];
      open(marks_json(source.marks));
      if (!source.opening || source.opening->done.empty()) return;
      sink_ << ",\"opening\":";
      open_with_block(*source.opening);
      sink_ << "}";
    });
    sink_ << "\n}\n";
  }

 private:
  /// Writes a member that is a list of objects. `open_item` leaves each of them open.
  void put_objects(std::string_view key, std::size_t count,
                   const std::function<void(std::size_t)>& open_item) {
    sink_ << ",\n\"" << key << "\": [";
    for (std::size_t i = 0; i < count; ++i) {
      sink_ << (i == 0 ? "\n" : ",\n");
      open_item(i);
      sink_ << "}";
    }
    sink_ << "\n]";
  }

  void put_number(std::uint64_t value) { sink_.number(value); }

  void put_number(double value) {
    if (!std::isfinite(value)) {
      sink_ << "null";
    } else if (std::ranges::none_of(sink_.number(value),
                                    [](char c) { return c == '.' || c == 'e'; })) {
      // Many parsers would otherwise make it an integer.
      sink_ << ".0";
    }
  }

  void put_list(std::string_view before, const auto& values) {
    sink_ << before << "[";
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (k > 0) sink_ << ",";
      put_number(values[k]);
    }
    sink_ << "]";
  }

  void put_member(const std::string& key, const auto& values) {
    put_list(",\"" + key + "\":", values);
  }

  /// Writes an object that is not empty, but for its closing brace.
  void open(OrderedJson object) {
    const std::string text = dump(std::move(object));
    sink_ << std::string_view(text).substr(0, text.size() - 1);
  }

  /// Returns the names of the lists that it wrote.
  Texts open_with_sums(OrderedJson object, const RdfSums& sums) {
    for_each_sum([&]<class T>(const char* name, T RdfSums::* member) {
      if constexpr (std::is_arithmetic_v<T>) object[name] = sums.*member;
    });
    open(std::move(object));
    Texts names;
    for_each_sum([&]<class T>(const std::string& name, T RdfSums::* member) {
      if constexpr (std::is_same_v<T, Counts> || std::is_same_v<T, Curve>) {
        const std::span counts(sums.*member);
        if (counts.empty()) return;
        put_member(names.emplace_back(name), counts.subspan(geometry_.first()));
        if (geometry_.first() > 0) put_member(name + "_below", counts.first(geometry_.first()));
      }
    });
    for (const auto& [name, counts] : sums.tallies) {
      if (!counts.empty()) put_member(names.emplace_back(name), counts);
    }
    return names;
  }

  /// Single values and nested quantities go through the tree, and the other curves follow it.
  void open_with_report(OrderedJson object, const Report& report, const RdfSums* sums = nullptr) {
    std::vector<std::pair<std::string, const Values*>> lists;
    report.walk([&](const Quantity& quantity, std::string name, const Values& values) {
      if (quantity.is_implied) return;
      const bool is_nested = name.find('.') != std::string::npos;
      if (!quantity.along.empty() && !is_nested) return lists.push_back({name, &values});
      std::ranges::replace(name, '.', '/');
      OrderedJson& place = is_nested ? object[OrderedJson::json_pointer("/" + name)] : object[name];
      std::visit(
          [&]<class T>(const T& value) {
            if constexpr (!std::is_same_v<T, std::monostate>) place = value;
          },
          values);
    });
    object["missing"] = report.missing;
    Texts written;
    if (sums != nullptr) {
      written = open_with_sums(std::move(object), *sums);
    } else {
      open(std::move(object));
    }
    for (const auto& [name, values] : lists) {
      if (std::ranges::count(written, name) > 0) continue;
      if (const auto* curve = std::get_if<Curve>(values)) put_member(name, *curve);
      if (const auto* counts = std::get_if<Counts>(values)) put_member(name, *counts);
    }
  }

  void open_with_block(const Block& block) {
    OrderedJson frames = OrderedJson::array();
    for (const FrameRun& run : block.done)
      frames.emplace_back(range_json(run.frames))["input"] = run.source;
    sink_ << R"({"frames":)" << frames.dump() << R"(,"rdfs":[)";
    for (std::size_t i = 0; i < block.sums.size(); ++i) {
      if (i > 0) sink_ << ",";
      open_with_sums(OrderedJson::object(), block.sums[i]);
      sink_ << "}";
    }
    sink_ << "]";
  }

  const Result& result_;
  Sink& sink_;
  Geometry geometry_ = result_.geometry();
};

}  // namespace

void write_json(const Result& result, Sink& sink) {
  JsonWriter(result, sink).write(true);
}

void write_json_of_sums(const Result& result, Sink& sink) {
  JsonWriter(result, sink).write(false);
}

}  // namespace gofr
