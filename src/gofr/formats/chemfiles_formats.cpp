#include "gofr/core/byte_order.hpp"
#include "gofr/formats/readers.hpp"
#include "gofr/io/fields.hpp"
#include "gofr/io/lines.hpp"

namespace gofr {
namespace {

using namespace std::string_view_literals;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool has_at(std::span<const std::byte> head, std::size_t offset, std::string_view text) {
  return head.size() >= offset && as_text(head).substr(offset).starts_with(text);
}

std::vector<std::byte> head_of(const InputFile& file) {
  std::vector<std::byte> head(std::min<std::uint64_t>(file.size(), 1U << 16U));
  file.read(0, head);
  return head;
}

/// chemfiles would allocate for whatever the dimension "atom" claims.
void check_netcdf_atoms(std::span<const std::byte> head, std::uint64_t file_size) {
  constexpr std::string_view name = "\0\0\0\4atom"sv;
  const std::size_t at = as_text(head).find(name);
  if (at == std::string_view::npos || at + name.size() + 4 > head.size()) return;
  const std::size_t atoms =
      checked_atom_count(load<std::uint32_t>(&head[at + name.size()], std::endian::big));
  if (atoms * sizeof(Vec3f) > file_size) {
    throw Error(fmt::format("holds no whole frame of the {} atoms that its header claims", atoms));
  }
}

}  // namespace

bool looks_like_cif(std::span<const std::byte> head) {
  Lines lines(as_text(head));
  std::optional<std::string_view> line = lines.next_filled();
  while (line && trim(*line).starts_with('#')) line = lines.next_filled();
  return line && keywords(*line).starts_with("data_") &&
         as_text(head).find("\n_") != std::string_view::npos;
}

bool looks_like_netcdf(std::span<const std::byte> head) {
  return has_at(head, 0, "CDF\1") || has_at(head, 0, "CDF\2");
}

bool looks_like_tng(std::span<const std::byte> head) {
  return has_at(head, 40, "GENERAL INFO\0"sv);
}

bool looks_like_tpr(std::span<const std::byte> head) {
  return has_at(head, 0, "\0\0\0"sv) && has_at(head, 8, "VERSION");
}

// NOLINTBEGIN(performance-unnecessary-value-param): the table of formats fixes the signature.

std::unique_ptr<Trajectory> open_cif(InputFile file) {
  // The macromolecular dialect has a point in each of its names, as in _cell.length_a.
  const std::vector<std::byte> head = head_of(file);
  const auto has = [&](std::string_view text) {
    return as_text(head).find(text) != std::string_view::npos;
  };
  const bool macromolecular = has("_atom_site.") || has("_cell.") || has("_entry.");
  return open_with_chemfiles(file, "cif", macromolecular ? "mmCIF" : "CIF");
}

std::unique_ptr<Trajectory> open_netcdf(InputFile file) {
  const std::vector<std::byte> head = head_of(file);
  check_netcdf_atoms(head, file.size());
  const bool restart = as_text(head).find("AMBERRESTART") != std::string_view::npos;
  return open_with_chemfiles(file, "netcdf", restart ? "Amber Restart" : "Amber NetCDF");
}

std::unique_ptr<Trajectory> open_tng(InputFile file) {
  return open_with_chemfiles(file, "tng", "TNG");
}

std::unique_ptr<Trajectory> open_tpr(InputFile file) {
  return open_with_chemfiles(file, "tpr", "TPR");
}

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace gofr
