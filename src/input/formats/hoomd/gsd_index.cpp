// A GSD file is little-endian. Its header points to a list of names and to an index, whose entries
// give each chunk's frame, name, shape and place. They ascend by frame, and a place of 0 ends them.
#include "gofr/input/formats/hoomd/gsd_index.hpp"

#include <algorithm>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/decoding/byte_order.hpp"

namespace gofr {
namespace {

constexpr std::uint64_t header_size = 256;
constexpr std::uint64_t entry_size = 32;

template <class T>
T field(const std::string& bytes, std::size_t offset) {
  return load<T>(reinterpret_cast<const std::byte*>(&bytes[offset]), std::endian::little);
}

/// Nothing for a code that stands for no type.
std::optional<Scalar> type_with_code(std::uint32_t code) {
  using enum Scalar::Kind;
  // Four sizes each of unsigned and signed integers, two of reals, and characters.
  constexpr std::array<std::uint8_t, 11> sizes{1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 1};
  if (code == 0 || code > sizes.size()) return std::nullopt;
  const Scalar::Kind kind = code == 9 || code == 10 ? real : code > 4 ? integer : natural;
  return Scalar{kind, sizes[code - 1], std::endian::little};
}

}  // namespace

GsdIndex::GsdIndex(const InputFile& file) : file_(file) {
  const std::string header = file.text(0, header_size);
  if (!header.starts_with(gsd_magic)) throw Error("does not start with a GSD header");
  if (header.size() < header_size) throw CutShort();
  if (const auto version = field<std::uint32_t>(header, 44); version >> 16U > 2) {
    throw Error("is a GSD file of version {}.{}, and gofr reads versions 1 and 2", version >> 16U,
                version & 0xffffU);
  }
  const std::string_view schema = std::string_view(header).substr(112, 64);
  if (!schema.starts_with(std::string_view("hoomd", 6))) {
    throw Error("is a GSD file with the schema {}, and gofr reads 'hoomd'",
                quote(schema.substr(0, schema.find('\0'))));
  }
  location_ = field<std::uint64_t>(header, 8);
  // The list is measured in units of 64 bytes.
  const StoredArray list{.offset = field<std::uint64_t>(header, 24),
                         .count = 64 * std::min(field<std::uint64_t>(header, 32), file.size())};
  if (location_ > file.size() - entry_size || !list.lies_in(file)) {
    throw Error("the file ends before its index, without which no frame can be found; it was cut");
  }
  list_ = list.bytes(file);
  // Version 1 pads each name with zeros, and version 2 ends it with one.
  for (std::size_t at = 0; (at = list_.find_first_not_of('\0', at)) != std::string::npos;)
    at += names_.emplace_back(&list_[at]).size();
  scan(field<std::uint64_t>(header, 16));
}

std::vector<GsdChunk> GsdIndex::entries(std::uint64_t first, std::uint64_t count) const {
  const std::string bytes =
      StoredArray{.offset = location_ + first * entry_size, .count = count * entry_size}.bytes(
          file_);
  std::vector<GsdChunk> found;
  found.reserve(count);
  for (std::size_t at = 0; at < bytes.size(); at += entry_size) {
    const auto rows = field<std::uint64_t>(bytes, at + 8);
    const std::uint64_t columns = field<std::uint32_t>(bytes, at + 24);
    // Two bytes of name, one of type and one of flags.
    const auto packed = field<std::uint32_t>(bytes, at + 28);
    const std::uint32_t name = packed & 0xffffU;
    const std::optional<Scalar> type = type_with_code(packed >> 16U);
    const StoredArray values{type.value_or(Scalar{}), field<std::uint64_t>(bytes, at + 16),
                             rows * columns};
    const bool is_sound = type && name < names_.size() && columns != 0 && rows <= ~0ULL / columns;
    found.push_back(
        {field<std::uint64_t>(bytes, at), is_sound ? names_[name] : "", values, columns});
  }
  return found;
}

void GsdIndex::scan(std::uint64_t allocated) {
  const std::uint64_t present = std::min(allocated, (file_.size() - location_) / entry_size);
  // The first frame with a chunk past the file's end.
  std::optional<std::uint64_t> first_cut;
  const auto damaged = [&] {
    return Error("frame {}: the GSD index is damaged here", first_cut.value_or(size()));
  };
  constexpr std::uint64_t block = 4096;
  std::vector<GsdChunk> some;
  std::uint64_t used = 0;
  for (; used < present; ++used) {
    if (used % block == 0) some = entries(used, std::min(block, present - used));
    const GsdChunk& entry = some[used % block];
    if (entry.values.offset == 0) break;
    if (entry.name.empty() || entry.frame < size() || entry.frame >= file_.size() / entry_size) {
      throw damaged();
    }
    starts_.resize(entry.frame + 1, used);
    if (!entry.values.lies_in(file_)) {
      first_cut = first_cut.value_or(entry.frame);
    } else if (first_cut && entry.frame > *first_cut && entry.values.count != 0) {
      throw damaged();
    }
    if (entry.frame > 0) recurring_.insert(entry.name);
  }
  // Where the index itself is cut, the last frame in it may have had more entries.
  if (used == present && present < allocated) first_cut = first_cut.value_or(size());
  if (used > 0) starts_.push_back(used);
  cut_ = first_cut.has_value();
  if (first_cut) starts_.resize(*first_cut + 1);
}

std::vector<GsdChunk> GsdIndex::chunks(std::size_t frame) const {
  std::vector<GsdChunk> own = entries(starts_[frame], starts_[frame + 1] - starts_[frame]);
  const auto is_own = [&](const GsdChunk& c) { return !c.name.empty() && c.frame == frame; };
  if (!std::ranges::all_of(own, is_own)) throw Error("the file changed while it was being read");
  return own;
}

}  // namespace gofr
