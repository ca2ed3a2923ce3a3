// The result file. docs/output.md describes it.

#include "gofr/output/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "gofr/analysis/report/doubts.hpp"
#include "gofr/analysis/report/shell.hpp"
#include "gofr/analysis/report/total.hpp"
#include "gofr/analysis/results/windows.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/inferred.hpp"
#include "gofr/output/reader.hpp"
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

OrderedJson hashes_json(std::span<const std::uint64_t> hashes) {
  OrderedJson texts = OrderedJson::array();
  for (const std::uint64_t hash : hashes) texts.push_back(hash_text(hash));
  return texts;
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
  std::string keys;
  for (const std::uint64_t key : marks.keys()) keys += hash_text(key);
  return {{"first", or_null(marks.first, mark_json)},
          {"last", or_null(marks.last, mark_json)},
          {"keys", keys}};
}

OrderedJson inputs_json(const Result& result) {
  OrderedJson inputs = OrderedJson::array();
  for (const Source& source : result.sources) {
    OrderedJson files = OrderedJson::array();
    for (const SourceFile& file : source.files) {
      files.emplace_back(file_json(file))
          .update({{"frames", file.frames}, {"landmarks", hashes_json(file.landmarks)}});
      for (const FrameRange& gap : file.left_out)
        files.back()["left_out"].push_back(range_json(gap));
    }
    inputs.push_back({{"files", files},
                      {"format", source.format},
                      {"topology", or_null(source.topology, file_json)},
                      {"index", or_null(source.index, file_json)},
                      {"atoms", source.atoms},
                      {"frames", range_json(source.frames)},
                      {"cell", or_null(source.cell, cell_json)},
                      {"frame_hashes", hashes_json(source.frame_hashes)}});
    OrderedJson& input = inputs.back();
    if (source.times) input["times"] = times_json(*source.times);
    for (const TimeSpan& times : source.window_times)
      input["window_times"].push_back(times_json(times));
    if (source.cell_file) input["cell_file"] = file_json(*source.cell_file);
    if (!source.unit.empty())
      input["unit"] = {{"name", source.unit}, {"rescaled", source.rescaled}};
    if (source.dropped_frames > 0) input["dropped_frames"] = source.dropped_frames;
    if (source.rules > 0) input["rules"] = source.rules;
    if (source.open) input["open"] = true;
    if (source.mixture) input["mixture"] = true;
  }
  return inputs;
}

/// Options that version 1 lacks are written only where they are in use.
OrderedJson options_json(const Result& result) {
  Spec spec = result.spec;
  Spec usual;
  const Options defaults = usual.options();
  OrderedJson json;
  for (const Option& each : spec.options()) {
    const bool in_use = each.get() != find_option(defaults, each.name).get();
    if (each.version == 0 || (each.version > 1 && !in_use)) continue;
    json[each.name] = std::visit([](const auto& value) { return OrderedJson(value); }, each.get());
  }
  json["blocks"] = result.blocks_in(0).size();
  return json;
}

OrderedJson shell_json(const Shell& shell) {
  return {{"peak_r", shell.peak_r},
          {"peak_g", shell.peak_g},
          {"minimum_r", shell.minimum_r},
          {"minimum_g", shell.minimum_g},
          {"coordination", shell.coordination},
          {"coordination_error", shell.coordination_error}};
}

OrderedJson cutoff_json(const Cutoff& cutoff) {
  return {{"r", cutoff.r},
          {"coordination", cutoff.forward.mean},
          {"coordination_error", cutoff.forward.error},
          {"distribution", cutoff.forward.distribution},
          {"coordination_reverse", cutoff.reverse.mean},
          {"coordination_reverse_error", cutoff.reverse.error},
          {"distribution_reverse", cutoff.reverse.distribution}};
}

OrderedJson window_json(const Window& window) {
  return {{"frames", {{"first", window.first_frame}, {"last", window.last_frame}}},
          {"times", or_null(window.times, times_json)}};
}

/// What is derived, but is no list by r or q. NaN, which stands for an error that cannot be
/// estimated, is written as null.
OrderedJson figures_json(const Curves& curves, const Geometry& geometry) {
  const auto only = [](const Curve& curve) {
    return curve.empty() ? OrderedJson() : OrderedJson(curve[0]);
  };
  OrderedJson json{{"first_shell", or_null(first_shell(curves, geometry), shell_json)},
                   {"pair_entropy", only(curves.pair_entropy.value)},
                   {"pair_entropy_error", only(curves.pair_entropy.error)},
                   {"kb_limit", only(curves.kirkwood_buff_limit.value)},
                   {"kb_limit_error", only(curves.kirkwood_buff_limit.error)},
                   {"cell_corrected", curves.cell_corrected},
                   {"missing", curves.missing}};
  if (curves.cutoff) json["cutoff"] = cutoff_json(*curves.cutoff);
  if (curves.bulk) json["bulk"] = {{"density", curves.bulk->density}, {"from", curves.bulk->from}};
  return json;
}

OrderedJson total_json(const Result& result, Total total) {
  OrderedJson species = OrderedJson::array();
  for (std::size_t a = 0; a < total.scatterers.size(); ++a) {
    const auto& [name, taken_as, f] = total.scatterers[a];
    species.push_back({{"name", printable(name)},
                       {"scatters_as", taken_as},
                       {"concentration", total.concentrations[a]},
                       {"f", f(0)}});
  }
  OrderedJson json{{"weights", radiation_name(*result.spec.weights)},
                   {"divisor", total.divisor()},
                   {"density", total.density},
                   {"species", species},
                   {"missing", total.missing}};
  for (const Column& column : columns_of(std::move(total), result.geometry(), ""))
    json[column.name] = std::get<Curve>(column.values);
  return json;
}

OrderedJson species_json(const Result& result) {
  OrderedJson all = OrderedJson::array();
  for (const auto& [name, mass, nuclides] : result.species) {
    all.push_back({{"name", name},
                   {"mass", mass ? OrderedJson(*mass) : OrderedJson()},
                   {"nuclides", nuclides}});
  }
  return all;
}

OrderedJson head_json(const Result& result, Contents contents) {
  const BuildInfo build = build_info();
  const Effort& effort = result.effort;
  const std::vector<Message> warnings =
      contents == Contents::all ? all_warnings(result) : result.remarks.warnings;
  return {
      {"format", "gofr-result"},
      {"version", result_version},
      {"backend", effort.backend},
      {"kernel", kernel_name(effort.kernel)},
      {"device", effort.device},
      {"ranks", effort.ranks},
      {"frames", result.frames()},
      {"complete", result.complete},
      {"verified_frames", effort.verified_frames},
      {"warnings", stored_texts(warnings)},
      {"warnings_of_curves", warnings.size() - result.remarks.warnings.size()},
      {"notes", stored_texts(result.remarks.notes)},
      {"inputs", inputs_json(result)},
      {"options", options_json(result)},
      {"species", species_json(result)},
      {"units", {{"length", result.length_unit}, {"energy", energy_unit(result.length_unit).name}}},
      {"build",
       {{"version", build.version},
        {"commit", build.commit},
        {"compiler", build.compiler},
        {"flags", build.flags}}},
      {"seconds",
       {{"startup", effort.seconds.startup},
        {"read", effort.seconds.read},
        {"count", effort.seconds.count},
        {"total", effort.seconds.total}}}};
}

/// A file's name or a selection need not be UTF-8, but JSON must be. So such text gets U+FFFD where
/// it stands, and its true bytes are listed by its JSON pointer.
class Dumper {
 public:
  std::string dump(const OrderedJson& json, const std::string& pointer) {
    try {
      return json.dump();
    } catch (const OrderedJson::type_error&) {
      note_stray_bytes(json, pointer);
      return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
    }
  }

  [[nodiscard]] const nlohmann::json& not_utf8() const { return not_utf8_; }

 private:
  void note_stray_bytes(const OrderedJson& json, const std::string& pointer) {
    if (json.is_structured()) {
      for (const auto& item : json.items()) {
        if (!item.value().is_number()) note_stray_bytes(item.value(), pointer + "/" + item.key());
      }
    } else if (json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) !=
               json.dump(-1, ' ', false, OrderedJson::error_handler_t::ignore)) {
      for (const unsigned char byte : json.get<std::string>()) not_utf8_[pointer].push_back(byte);
    }
  }

  nlohmann::json not_utf8_;
};

/// Each key, RDF and block has a line, which shows the head of the file to a reader. The long lists
/// are never a tree: one takes four times their memory, and more to be destroyed.
class Writer {
 public:
  using Sink = std::function<void(std::string_view)>;

  Writer(const Result& result, Contents contents, Sink sink)
      : result_(result),
        geometry_(result.geometry()),
        contents_(contents),
        sink_(std::move(sink)) {}

  void write() {
    put("{\n");
    for (const OrderedJson head = head_json(result_, contents_); const auto& item : head.items()) {
      put(fmt::format("\"{}\": {},\n", item.key(), dumper_.dump(item.value(), "/" + item.key())));
    }
    put_line("edges", geometry_.edges());
    put_line("r", geometry_.centres());
    if (result_.spec.structure_factor) put_line("q", wave_numbers(result_.spec));
    if (result_.spec.weights && contents_ == Contents::all) put_total();
    if (contents_ == Contents::all) derive_ = curves_of(result_);
    put("\"rdfs\": [");
    for (std::size_t i = 0; i < result_.rdfs.size(); ++i) {
      put(i == 0 ? "\n" : ",\n");
      put_rdf(i);
    }
    put("\n],\n\"blocks\": [");
    for (std::size_t b = 0; b < result_.blocks.size(); ++b) {
      put(b == 0 ? "\n" : ",\n");
      put_block(result_.blocks[b]);
    }
    put("\n]");
    put_marks();
    if (!dumper_.not_utf8().empty()) put(",\n\"not_utf8\": " + dumper_.not_utf8().dump());
    put("\n}\n");
    sink_(pending_);
  }

 private:
  void put(std::string_view text) {
    constexpr std::size_t piece = 1U << 16U;
    pending_ += text;
    if (pending_.size() < piece) return;
    sink_(pending_);
    pending_.clear();
  }

  void put_number(std::uint64_t value) { put(fmt::format_int(value).c_str()); }

  void put_number(double value) {
    if (!std::isfinite(value)) return put("null");
    const std::string text = fmt::to_string(value);
    put(text);
    // Otherwise many parsers would make it an integer.
    if (text.find_first_of(".e") == std::string::npos) put(".0");
  }

  void put_list(const auto& values) {
    put("[");
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (k > 0) put(",");
      put_number(values[k]);
    }
    put("]");
  }

  void put_line(std::string_view key, const Curve& values) {
    put(fmt::format("\"{}\": ", key));
    put_list(values);
    put(",\n");
  }

  void put_member(std::string_view key, const auto& values) {
    put(fmt::format(",\"{}\":", key));
    put_list(values);
  }

  /// Leaves the object open for more.
  void open_with_sums(OrderedJson object, const RdfSums& sums, const std::string& pointer) {
    for_each_sum([&]<class T>(const char* name, T RdfSums::* member) {
      if constexpr (std::is_arithmetic_v<T>) object[name] = sums.*member;
    });
    if (sums.excluded_pairs == infer_excluded_pairs(sums, result_.spec)) object.erase(inferred_key);
    const std::string text = dumper_.dump(object, pointer);
    put(std::string_view(text).substr(0, text.size() - 1));
    for_each_sum([&]<class T>(const std::string& name, T RdfSums::* member) {
      if constexpr (std::is_same_v<T, Counts>) {
        const std::span counts(sums.*member);
        if (counts.empty()) return;
        put_member(name, counts.subspan(geometry_.first()));
        if (geometry_.first() > 0) put_member(name + "_below", counts.first(geometry_.first()));
      }
    });
    for (const auto& [name, counts] : sums.tallies) {
      if (!counts.empty()) put_member(name, counts);
    }
  }

  void put_total() {
    std::string text = total_json(result_, derive_total(result_)).dump();
    text.pop_back();
    put("\"total\": " + text);
    for (std::size_t w = 0; w < result_.spec.windows.value_or(0); ++w) {
      put(w == 0 ? ",\"windows\":[\n" : ",\n");
      put(total_json(result_, derive_total(result_, w, 1)).dump());
    }
    put(result_.spec.windows ? "\n]},\n" : "},\n");
  }

  void put_rdf(std::size_t rdf) {
    const RdfLabels& labels = result_.rdfs[rdf];
    const std::string pointer = fmt::format("/rdfs/{}", rdf);
    OrderedJson object{{"ref", labels.ref}, {"sel", labels.sel}};
    if (!labels.axes.empty()) object["axes"] = labels.axes;
    if (result_.spec.windows)
      object["window"] = or_null(window_of(result_, rdf % result_.windows()), window_json);
    if (contents_ == Contents::sums) {
      open_with_sums(std::move(object), result_.total(rdf), pointer);
    } else {
      Curves curves = derive_(rdf);
      object.update(figures_json(curves, geometry_));
      open_with_sums(std::move(object), curves.sums, pointer);
      for (const Column& column : columns_of(std::move(curves), geometry_)) {
        // The columns of counts are among the sums.
        if (const auto* curve = std::get_if<Curve>(&column.values)) put_member(column.name, *curve);
      }
    }
    put("}");
  }

  /// They come last, since they are long and of no use to a reader.
  void put_marks() {
    put(",\n\"marks\": [");
    for (const Source& source : result_.sources) {
      put(&source == &result_.sources.front() ? "\n" : ",\n");
      std::string text = marks_json(source.marks).dump();
      text.pop_back();
      put(text);
      if (source.opening && !source.opening->done.empty()) {
        put(",\"opening\":");
        put_block(*source.opening);
      }
      put("}");
    }
    put("\n]");
  }

  void put_block(const Block& block) {
    OrderedJson frames = OrderedJson::array();
    for (const FrameRun& run : block.done) {
      frames.emplace_back(range_json(run.frames))["input"] = run.source;
    }
    put(R"({"frames":)" + frames.dump() + R"(,"rdfs":[)");
    for (std::size_t i = 0; i < block.sums.size(); ++i) {
      if (i > 0) put(",");
      open_with_sums(OrderedJson::object(), block.sums[i], "");
      put("}");
    }
    put("]}");
  }

  const Result& result_;
  Geometry geometry_;
  Contents contents_;
  Sink sink_;
  std::function<Curves(std::size_t)> derive_;
  Dumper dumper_;
  std::string pending_;
};

}  // namespace

void write_json(const Result& result, OutputFile& file, Contents contents) {
  Writer(result, contents, [&](std::string_view piece) { file.write(piece); }).write();
}

std::string format_json(const Result& result) {
  std::string text;
  Writer(result, Contents::all, [&](std::string_view piece) { text += piece; }).write();
  return text;
}

}  // namespace gofr
