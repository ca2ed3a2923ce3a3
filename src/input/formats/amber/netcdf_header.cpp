// The header is the number of records, then three lists: dimensions, attributes and variables. The
// variables of fixed size follow it. Then come the records, each with a slice of all the others.
#include "gofr/input/formats/amber/netcdf_header.hpp"

#include <limits>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/xdr_reader.hpp"

namespace gofr {
namespace {

// Far above any file's size, and low enough that sums and products with a frame number do not wrap.
constexpr std::uint64_t max_bytes = 1ULL << 56U;

class HeaderReader {
 public:
  explicit HeaderReader(const InputFile& file) : file_(file), stream_(file) {}

  NetcdfHeader read() {
    if (stream_.take_text(3) != "CDF") throw Error("does not start with a NetCDF header");
    version_ = static_cast<unsigned char>(stream_.take_text(1)[0]);
    require(version_ == 1 || version_ == 2 || version_ == 5);

    NetcdfHeader header;
    const std::uint64_t open_ended = ~0ULL >> (version_ == 5 ? 0U : 32U);
    if (const std::uint64_t records = count(); records != open_ended) header.records = records;
    for (std::uint64_t left = list(dimensions_tag); left > 0; --left) {
      name();
      dimensions_.push_back(count());
    }
    header.program = words(read_attributes()["program"]);
    for (std::uint64_t left = list(variables_tag); left > 0; --left) {
      std::string key = name();
      require(header.variables.emplace(std::move(key), read_variable()).second);
    }
    lay_out_records(header);
    return header;
  }

 private:
  static constexpr std::uint32_t dimensions_tag = 10;
  static constexpr std::uint32_t variables_tag = 11;
  static constexpr std::uint32_t attributes_tag = 12;

  static void require(bool sound) {
    if (!sound) throw Error("the NetCDF header is damaged");
  }

  std::uint64_t number(bool wide) {
    return wide ? stream_.take<std::uint64_t>() : stream_.take<std::uint32_t>();
  }

  std::uint64_t count() { return number(version_ == 5); }

  /// Returns the number of items. An empty list may have no tag.
  std::uint64_t list(std::uint32_t tag) {
    const auto found = stream_.take<std::uint32_t>();
    const std::uint64_t items = count();
    require(found == tag || (found == 0 && items == 0));
    return stream_.room_for(items, 8);
  }

  std::string name() {
    constexpr std::uint64_t longest = 256;
    const std::uint64_t length = count();
    require(length > 0 && length <= longest);
    std::string text = stream_.take_text(length);
    stream_.align();
    return text;
  }

  Scalar type() {
    using enum Scalar::Kind;
    // Byte, char, short, int, float and double, then the types that CDF-5 adds.
    static constexpr auto types = std::to_array<Scalar>({{integer, 1},
                                                         {natural, 1},
                                                         {integer, 2},
                                                         {integer, 4},
                                                         {real, 4},
                                                         {real, 8},
                                                         {natural, 1},
                                                         {natural, 2},
                                                         {natural, 4},
                                                         {integer, 8},
                                                         {natural, 8}});
    const auto code = stream_.take<std::uint32_t>();
    require(code > 0 && code <= types.size());
    return types[code - 1];
  }

  using Attributes = std::map<std::string, StoredArray>;

  Attributes read_attributes() {
    Attributes attributes;
    for (std::uint64_t left = list(attributes_tag); left > 0; --left) {
      StoredArray& values = attributes[name()];
      values = {.type = type(), .count = count()};
      values.offset = stream_.offset();
      stream_.skip(values.count, values.type.size);
      stream_.align();
    }
    return attributes;
  }

  [[nodiscard]] std::string words(const StoredArray& attribute) const {
    const std::string text = attribute.bytes(file_);
    return keywords(checked_name(std::string_view(text).substr(0, text.find('\0'))));
  }

  /// `stride` is left at 1 for a variable in the records.
  NetcdfVariable read_variable() {
    NetcdfVariable variable;
    variable.values.count = 1;
    const std::uint64_t rank = stream_.room_for(count(), 4);
    for (std::uint64_t k = 0; k < rank; ++k) {
      const std::uint64_t id = count();
      require(id < dimensions_.size());
      const std::uint64_t length = dimensions_[id];
      // The dimension of the records has length 0, and comes first.
      if (length == 0 && k == 0) {
        variable.stride = 1;
        continue;
      }
      require(length > 0 && length <= max_bytes / variable.values.count);
      variable.shape.push_back(length);
      variable.values.count *= length;
    }
    Attributes attributes = read_attributes();
    variable.units = words(attributes["units"]);
    if (const StoredArray& factor = attributes["scale_factor"]; factor.count != 0) {
      const bool is_number = factor.count == 1 && factor.type.size > 1;
      variable.scale =
          is_number ? factor.reals(file_)[0] : std::numeric_limits<double>::quiet_NaN();
    }
    variable.values.type = type();
    count();  // Its size in bytes, which overflows for a large variable.
    variable.values.offset = number(version_ != 1);
    require(variable.values.offset <= max_bytes);
    return variable;
  }

  void lay_out_records(NetcdfHeader& header) const {
    std::map<std::uint64_t, NetcdfVariable*> by_offset;
    for (auto& [key, variable] : header.variables) {
      require(variable.values.offset >= stream_.offset());
      require(variable.stride == 0 || by_offset.emplace(variable.values.offset, &variable).second);
    }
    if (by_offset.empty()) return;
    header.records_start = by_offset.begin()->first;
    for (const auto& [offset, variable] : by_offset) {
      require(offset == header.records_start + header.record_size);
      const std::uint64_t bytes = variable->values.count * variable->values.type.size;
      // Each is padded to four bytes, unless it is the only one.
      header.record_size += by_offset.size() == 1 ? bytes : (bytes + 3) / 4 * 4;
    }
    for (const auto& [offset, variable] : by_offset) variable->stride = header.record_size;
  }

  const InputFile& file_;
  XdrReader stream_;
  int version_ = 0;
  std::vector<std::uint64_t> dimensions_;
};

}  // namespace

NetcdfHeader read_netcdf_header(const InputFile& file) try {
  return HeaderReader(file).read();
} catch (const CutShort&) {
  throw Error("the NetCDF header is damaged or cut short");
}

}  // namespace gofr
