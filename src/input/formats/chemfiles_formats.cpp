#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"
#include "gofr/input/formats/pdb/pdb_records.hpp"
#include "gofr/input/formats/readers.hpp"

namespace gofr {
namespace {

using namespace std::string_view_literals;

/// chemfiles applies the symmetry of a small molecule's CIF, but not that of an mmCIF.
std::unique_ptr<Trajectory> open_mmcif(const InputFile& file) {
  constexpr std::string_view key = "_symmetry.space_group_name_H-M";
  std::unique_ptr<Trajectory> trajectory = open_with_chemfiles(file, "cif", "mmCIF");
  FileText text(file);
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    if (!line->starts_with(key) || !trajectory->info(0).cell) continue;
    std::string group(line->substr(key.size()));
    std::erase_if(group, [](char c) { return c == '\'' || c == '"'; });
    if (const auto caveat = pdb::symmetry_caveat(trim(group))) trajectory->add_caveat(*caveat);
    break;
  }
  return trajectory;
}

bool looks_like_cif(std::string_view head) {
  Lines lines(head);
  std::optional<std::string_view> line = lines.next_filled();
  while (line && trim(*line).starts_with('#')) line = lines.next_filled();
  return line && keywords(*line).starts_with("data_") && contains(head, "\n_");
}

bool looks_like_tng(std::string_view head) {
  return has_at(head, 40, "GENERAL INFO\0"sv);
}

std::unique_ptr<Trajectory> open_cif(const InputFile& file) {
  // The macromolecular dialect has a point in each of its names, as in _cell.length_a.
  const std::string head = file.text(0, 1U << 16U);
  if (contains(head, "_atom_site.") || contains(head, "_cell.") || contains(head, "_entry."))
    return open_mmcif(file);
  return open_with_chemfiles(file, "cif", "CIF");
}

std::unique_ptr<Trajectory> open_tng(const InputFile& file) {
  return open_with_chemfiles(file, "tng", "TNG");
}

}  // namespace

const Format cif_format{"cif", "mmcif", looks_like_cif, open_cif};
const Format tng_format{"tng", "", looks_like_tng, open_tng};

}  // namespace gofr
