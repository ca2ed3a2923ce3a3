#include "gofr/input/formats/stored_array.hpp"

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"
#include "gofr/input/decoding/byte_order.hpp"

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

GOFR_FMA_CLONES void swap_words(std::byte* bytes, std::size_t words) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < words; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + 4 * i, 4);
    word = byte_swapped(word);
    std::memcpy(bytes + 4 * i, &word, 4);
  }
}

}  // namespace

std::string StoredArray::bytes(const InputFile& file) const {
  if (!lies_in(file)) throw CutShort();
  return file.text(offset, count * type.size);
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
  // In pieces that stay in the cache. Smaller ones lose more to system calls than they gain.
  constexpr std::size_t piece = 65536;
  for (std::size_t first = 0; first < positions.size(); first += piece) {
    const std::span<Vec3f> some =
        positions.subspan(first, std::min(piece, positions.size() - first));
    const StoredArray part{type, offset + 3 * first * type.size, 3 * some.size()};
    if (type.kind == Scalar::Kind::real && type.size == sizeof(float)) {
      file.read(part.offset, std::as_writable_bytes(some));
      if (type.order != std::endian::native)
        swap_words(std::as_writable_bytes(some).data(), part.count);
      if (scale == 1) continue;
      for (Vec3f& position : some) position = to_position(scale * vec_cast<double>(position));
    } else {
      const std::vector<double> v = part.reals(file);
      for (std::size_t i = 0; i < some.size(); ++i) {
        some[i] = to_position(scale * Vec3d{v[3 * i], v[3 * i + 1], v[3 * i + 2]});
      }
    }
  }
}

}  // namespace gofr
