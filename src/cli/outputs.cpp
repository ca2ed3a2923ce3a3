#include "outputs.hpp"

#include "gofr/core/error.hpp"
#include "gofr/output/output_file.hpp"

namespace gofr::cli {

namespace fs = std::filesystem;

std::vector<Output> named_outputs(std::span<const fs::path> paths, Normalisation normalisation) {
  std::vector<Output> outputs;
  outputs.reserve(paths.size());
  for (const fs::path& path : paths) outputs.push_back(output_for(path));
  if (normalisation == Normalisation::bootcamp) {
    outputs.push_back({"RDF.dat", format_bootcamp_rdf});
    outputs.push_back({"Pair_entropy.dat", format_bootcamp_entropy});
  }
  return outputs;
}

void check_outputs(std::span<const Output> outputs, std::span<const fs::path> inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto& [path, format] = outputs[i];
    check_output(path, inputs);
    for (const Output& other : outputs.first(i)) {
      if (other.format != format && same_place(other.path, path)) {
        throw UsageError(path.string() + ": two different outputs have this name");
      }
    }
  }
}

bool same_place(const fs::path& a, const fs::path& b) {
  return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

}  // namespace gofr::cli
