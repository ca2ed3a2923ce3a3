#include "gofr/formats/stored_array.hpp"

#include "gofr/core/byte_order.hpp"
#include "gofr/io/fields.hpp"
#include "gofr/io/lines.hpp"

namespace gofr {
namespace {

template <class Stored, class T>
void convert(const std::string& bytes, std::endian order, std::vector<T>& numbers) {
  const auto* next = reinterpret_cast<const std::byte*>(bytes.data());
  for (T& number : numbers) {
    if constexpr (sizeof(Stored) >= 4) {
      number = static_cast<T>(load<Stored>(next, order));
    } else {
      std::array<std::byte, sizeof(Stored)> word{};
      std::copy_n(next, word.size(), word.begin());
      if (order != std::endian::native) std::ranges::reverse(word);
      number = static_cast<T>(+std::bit_cast<Stored>(word));
    }
    next += sizeof(Stored);
  }
}

/// Converts from whichever of the `Stored` types has the array's size.
template <class T, class... Stored>
std::vector<T> read_as(const StoredArray& array, const InputFile& file) {
  const std::string bytes = array.bytes(file);
  std::vector<T> numbers(array.count);
  ((sizeof(Stored) == array.type.size ? convert<Stored>(bytes, array.type.order, numbers) : void()),
   ...);
  return numbers;
}

GOFR_FMA_CLONES void swap_words(std::span<std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, 4);
    word = byte_swapped(word);
    std::memcpy(bytes.data() + at, &word, 4);
  }
}

}  // namespace

std::string StoredArray::bytes(const InputFile& file) const {
  if (!lies_in(file)) throw CutShort();
  std::string text(count * type.size, '\0');
  file.read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

std::vector<double> StoredArray::reals(const InputFile& file) const {
  if (type.kind == Scalar::Kind::real) return read_as<double, float, double>(*this, file);
  const std::vector<std::int64_t> whole = integers(file);
  return {whole.begin(), whole.end()};
}

std::vector<std::int64_t> StoredArray::integers(const InputFile& file) const {
  using std::int64_t;
  if (type.kind == Scalar::Kind::real) throw Error("there are reals where integers are due");
  if (type.kind == Scalar::Kind::integer) {
    return read_as<int64_t, std::int8_t, std::int16_t, std::int32_t, int64_t>(*this, file);
  }
  return read_as<int64_t, std::uint8_t, std::uint16_t, std::uint32_t, int64_t>(*this, file);
}

void StoredArray::read_positions(const InputFile& file, std::span<Vec3f> positions,
                                 double scale) const {
  if (count != 3 * positions.size()) throw Error("the file changed while it was being read");
  if (type.kind == Scalar::Kind::real && type.size == sizeof(float)) {
    const std::span<std::byte> raw = std::as_writable_bytes(positions);
    file.read(offset, raw);
    if (type.order != std::endian::native) swap_words(raw);
    if (scale == 1) return;
    for (Vec3f& position : positions) position = to_position(scale * vec_cast<double>(position));
    return;
  }
  // In pieces that stay in the cache.
  constexpr std::size_t piece = 2048;
  for (std::size_t first = 0; first < positions.size(); first += piece) {
    const std::size_t atoms = std::min(piece, positions.size() - first);
    const std::vector<double> v =
        StoredArray{type, offset + 3 * first * type.size, 3 * atoms}.reals(file);
    for (std::size_t i = 0; i < atoms; ++i) {
      positions[first + i] = to_position(scale * Vec3d{v[3 * i], v[3 * i + 1], v[3 * i + 2]});
    }
  }
}

}  // namespace gofr
