// The result file. docs/output.md describes it.

#include <nlohmann/json.hpp>

#include "gofr/curves/shell.hpp"
#include "gofr/output/build_info.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

using Json = nlohmann::ordered_json;

template <class T, class Convert>
Json or_null(const std::optional<T>& value, const Convert& convert) {
  return value ? Json(convert(*value)) : Json(nullptr);
}

Json cell_json(const Cell& cell) {
  const auto row = [](Vec3d v) { return Json{v.x, v.y, v.z}; };
  return {{"vectors", {row(cell.vectors.a), row(cell.vectors.b), row(cell.vectors.c)}},
          {"periodic", cell.periodic}};
}

std::string hash_text(std::uint64_t hash) {
  return fmt::format("{:016x}", hash);
}

Json hashes_json(std::span<const std::uint64_t> hashes) {
  Json texts = Json::array();
  for (const std::uint64_t hash : hashes) texts.push_back(hash_text(hash));
  return texts;
}

Json file_json(const SourceFile& file) {
  return {{"path", file.path}, {"bytes", file.bytes}, {"fingerprint", hash_text(file.fingerprint)}};
}

Json range_json(const FrameRange& range) {
  return {{"first", range.first}, {"step", range.step}, {"count", range.count}};
}

Json inputs_json(const Result& result) {
  Json inputs = Json::array();
  for (const Source& source : result.sources) {
    Json files = Json::array();
    for (const SourceFile& file : source.files) {
      files.emplace_back(file_json(file))
          .update({{"frames", file.frames}, {"landmarks", hashes_json(file.landmarks)}});
    }
    inputs.push_back({{"files", files},
                      {"format", source.format},
                      {"topology", or_null(source.topology, file_json)},
                      {"index", or_null(source.index, file_json)},
                      {"atoms", source.atoms},
                      {"frames", range_json(source.frames)},
                      {"cell", or_null(source.cell, cell_json)},
                      {"frame_hashes", hashes_json(source.frame_hashes)}});
  }
  return inputs;
}

/// Options that version 1 lacks are written only where they are in use, so that `version`, which is
/// raised for them, stays the oldest that can hold the result.
Json options_json(const Result& result, std::uint64_t& version) {
  Spec spec = result.spec;
  Spec usual;
  const Options defaults = usual.options();
  Json json;
  for (const Option& each : spec.options()) {
    const bool in_use = each.get() != find_option(defaults, each.name).get();
    if (each.version == 0 || (each.version > 1 && !in_use)) continue;
    json[each.name] = std::visit([](const auto& value) { return Json(value); }, each.get());
    version = std::max(version, each.version);
  }
  json["blocks"] = result.blocks.size();
  return json;
}

Json sums_json(const RdfSums& sums, const Geometry& geometry) {
  Json json;
  for_each_sum([&]<class T>(const std::string& name, T RdfSums::* member) {
    const T& sum = sums.*member;
    if constexpr (!std::is_same_v<T, Counts>) {
      json[name] = sum;
    } else if (!sum.empty()) {
      json[name] = geometry.reported(sum);
      if (geometry.first() > 0)
        json[name + "_below"] = Counts(sum.begin(), sum.begin() + geometry.first());
    }
  });
  return json;
}

Json block_json(const Block& block, const Geometry& geometry) {
  Json json{{"frames", Json::array()}, {"rdfs", Json::array()}};
  for (const FrameRun& run : block.done) {
    json["frames"].emplace_back(range_json(run.frames))["input"] = run.source;
  }
  for (const RdfSums& sums : block.sums) json["rdfs"].push_back(sums_json(sums, geometry));
  return json;
}

Json shell_json(const Shell& shell) {
  return {{"peak_r", shell.peak_r},
          {"peak_g", shell.peak_g},
          {"minimum_r", shell.minimum_r},
          {"minimum_g", shell.minimum_g},
          {"coordination", shell.coordination},
          {"coordination_error", shell.coordination_error}};
}

// NaN, which stands for an error that cannot be estimated, is written as null.
Json rdf_json(const Result& result, std::size_t rdf) {
  const Geometry geometry = result.geometry();
  const Curves curves = derive_curves(result, rdf);
  const auto only = [](const Curve& curve) { return curve.empty() ? Json() : Json(curve[0]); };
  Json json{{"ref", result.rdfs[rdf].ref},
            {"sel", result.rdfs[rdf].sel},
            {"first_shell", or_null(first_shell(curves, geometry), shell_json)},
            {"pair_entropy", only(curves.pair_entropy.value)},
            {"pair_entropy_error", only(curves.pair_entropy.error)}};
  if (!result.rdfs[rdf].axes.empty()) json["axes"] = result.rdfs[rdf].axes;
  json.update(sums_json(curves.sums, geometry));
  for (const Column& column : columns_of(curves, geometry)) {
    std::visit([&](const auto& values) { json[column.name] = values; }, column.values);
  }
  return json;
}

Json head_json(const Result& result) {
  const BuildInfo build = build_info();
  const Effort& effort = result.effort;
  std::uint64_t version = result.rdfs.front().axes.empty() ? 1 : 2;
  const Json options = options_json(result, version);
  Json head{{"format", "gofr-result"},
            {"version", version},
            {"backend", effort.backend},
            {"kernel", kernel_name(effort.kernel)},
            {"device", effort.device},
            {"ranks", effort.ranks},
            {"frames", result.frames()},
            {"complete", result.complete},
            {"verified_frames", effort.verified_frames},
            {"inputs", inputs_json(result)},
            {"options", options},
            {"units", {{"length", result.length_unit}}},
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
  head["edges"] = result.geometry().edges();
  head["r"] = result.geometry().centres();
  if (result.spec.structure_factor) head["q"] = wave_numbers(result.geometry());
  return head;
}

/// A file's name or a selection need not be UTF-8, but JSON must be. So such text gets U+FFFD where
/// it stands, and its true bytes are listed by its JSON pointer.
class Dumper {
 public:
  std::string dump(const Json& json, const std::string& pointer) {
    try {
      return json.dump();
    } catch (const Json::type_error&) {
      note_stray_bytes(json, pointer);
      return json.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
  }

  [[nodiscard]] const nlohmann::json& not_utf8() const { return not_utf8_; }

 private:
  void note_stray_bytes(const Json& json, const std::string& pointer) {
    if (json.is_structured()) {
      for (const auto& item : json.items()) {
        if (!item.value().is_number()) note_stray_bytes(item.value(), pointer + "/" + item.key());
      }
    } else if (json.dump(-1, ' ', false, Json::error_handler_t::replace) !=
               json.dump(-1, ' ', false, Json::error_handler_t::ignore)) {
      for (const unsigned char byte : json.get<std::string>()) not_utf8_[pointer].push_back(byte);
    }
  }

  nlohmann::json not_utf8_;
};

}  // namespace

// Each key, RDF and block has a line. That shows the head of the file to a reader, and only one of
// the long parts is ever held as a tree.
std::string format_json(const Result& result) {
  Dumper dumper;
  std::string text = "{\n";
  for (const Json head = head_json(result); const auto& item : head.items()) {
    text += fmt::format("\"{}\": {},\n", item.key(), dumper.dump(item.value(), "/" + item.key()));
  }
  text += "\"rdfs\": [";
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    text += (i == 0 ? "\n" : ",\n") + dumper.dump(rdf_json(result, i), fmt::format("/rdfs/{}", i));
  }
  text += "\n],\n\"blocks\": [";
  for (std::size_t b = 0; b < result.blocks.size(); ++b) {
    text += (b == 0 ? "\n" : ",\n") + block_json(result.blocks[b], result.geometry()).dump();
  }
  text += "\n]";
  if (!dumper.not_utf8().empty()) text += ",\n\"not_utf8\": " + dumper.not_utf8().dump();
  text += "\n}\n";
  return text;
}

}  // namespace gofr
