#include "gofr/input/formats/atom_table.hpp"

#include <cstring>
#include <functional>

#include "gofr/input/bytes/table_block.hpp"
#include "gofr/input/formats/id_order.hpp"
#include "gofr/input/topology/periodic_table.hpp"

namespace gofr {
namespace {

/// Hashes the first 8 characters in one step. `bytes` starts with them.
std::uint64_t hash_of_label(Role role, std::string_view word, const char* bytes) {
  std::uint64_t head = 0;
  std::memcpy(&head, bytes, sizeof head);
  const std::uint64_t seed = static_cast<std::uint64_t>(role) * 0x94d049bb133111eb;
  if (word.size() > sizeof head) return label_hash(seed, word);
  return atom_seed(seed + (head & ~0ULL >> 8 * (sizeof head - word.size())));
}

/// Decodes the atoms of one frame in the order of their lines.
class TableDecoder {
 public:
  /// `ids` is empty if the table has none.
  TableDecoder(const AtomTable& table, std::span<Vec3f> positions, std::span<std::int64_t> ids)
      : table_(table), positions_(positions), ids_(ids) {}

  /// Takes each line that is usual with a block of others. The rest are read one by one, which
  /// also words the messages. Returns the hash of the labels.
  std::uint64_t decode(Lines& lines) {
    while (done_ < positions_.size()) {
      const std::size_t most = std::min(positions_.size() - done_, TableBlock::most_rows);
      const std::size_t rows =
          TableBlock::is_supported()
              ? block_.take(lines.ahead(), most, table_.roles.size(), !table_.header.empty())
              : 0;
      if (rows > 0 && add_block(rows)) {
        lines.pass(rows, block_.bytes());
        continue;
      }
      for (std::size_t row = 0; row < std::max<std::size_t>(rows, 1); ++row)
        add_line(lines.require());
    }
    return hash_;
  }

 private:
  [[nodiscard]] Vec3d placed(Vec3d v) const {
    if (!table_.vectors) return table_.unit * v;
    const Matrix3& m = *table_.vectors;
    return table_.origin + v.x * m.a + v.y * m.b + v.z * m.c;
  }

  /// An atom without an id is known by its place.
  [[nodiscard]] std::uint64_t hash_of_atom(std::size_t i, std::uint64_t labels) const {
    return atom_seed((ids_.empty() || ids_[i] == 0 ? ~i : ids_[i]) + labels);
  }

  void add_line(std::string_view line) {
    std::uint64_t labels = 0;
    const Vec3d v = table_.read_atom(line, [&](Role role, std::string_view word) {
      if (role == Role::id) {
        ids_[done_] = parse_integer(word);
        return;
      }
      std::array<char, sizeof labels> head{};
      word.copy(head.data(), head.size());
      labels += hash_of_label(role, word, head.data());
    });
    positions_[done_] = to_position(placed(v));
    hash_ += hash_of_atom(done_++, labels);
  }

  /// Returns false, and adds none of the atoms, if a field is unusual.
  bool add_block(std::size_t rows) {
    std::array<std::uint64_t, TableBlock::most_rows> labels{};
    std::array<TableBlock::Column, 3> v;
    // A run in two dimensions may have no z.
    if (!table_.has(Role::z)) v[2].fill(0);
    for (std::size_t column = 0; column < table_.roles.size(); ++column) {
      const Role role = table_.roles[column];
      if (role <= Role::z) {
        if (!block_.read_reals(column, rows, v[static_cast<std::size_t>(role)])) return false;
      } else if (role == Role::id) {
        if (!block_.read_integers(column, ids_.subspan(done_, rows))) return false;
      } else if (role != Role::other) {
        for (std::size_t row = 0; row < rows; ++row) {
          const std::string_view word = block_.word(row, column);
          labels[row] += hash_of_label(role, word, word.data());
        }
      }
    }
    std::uint64_t sum = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      const Vec3d position = placed({v[0][row], v[1][row], v[2][row]});
      if (!fits_float(position)) return false;
      positions_[done_ + row] = vec_cast<float>(position);
      sum += hash_of_atom(done_ + row, labels[row]);
    }
    hash_ += sum;
    done_ += rows;
    return true;
  }

  const AtomTable& table_;
  std::span<Vec3f> positions_;
  std::span<std::int64_t> ids_;
  std::uint64_t hash_ = 0;
  std::size_t done_ = 0;
  TableBlock block_;
};

}  // namespace

std::uint64_t AtomTable::decode(Lines& lines, std::span<Vec3f> positions) const {
  // Fresh memory for each frame would cost page faults, which threads take in turns.
  thread_local std::vector<std::int64_t> ids;
  thread_local std::vector<Vec3f> memory;
  ids.resize(has(Role::id) ? positions.size() : 0);
  const std::uint64_t hash = TableDecoder(*this, positions, ids).decode(lines);
  if (std::ranges::adjacent_find(ids, std::greater_equal()) != ids.end()) {
    memory.assign(positions.begin(), positions.end());
    std::ranges::transform(order_of_ids(ids), positions.begin(),
                           [rows = memory.data()](std::uint32_t row) { return rows[row]; });
  }
  return hash;
}

Topology AtomTable::describe(Lines& lines, std::size_t atoms) const {
  Topology topology{.atoms = atoms};
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> molecules;
  const auto add = [&](Role role, std::string_view word) {
    if (role == Role::id) ids.push_back(parse_integer(word));
    if (role == Role::molecule) molecules.push_back(parse_integer(word));
    if (role == Role::type) topology.types.emplace_back(word);
    if (role == Role::label) topology.names.emplace_back(word);
    if (role == Role::element) topology.elements.emplace_back(word);
    if (role == Role::number)
      topology.elements.emplace_back(symbol_with_number(parse_integer(word)));
    if (role == Role::mass) topology.masses.push_back(parse_real(word));
  };
  for (std::size_t i = 0; i < atoms; ++i) read_atom(lines.require(), add);
  if (!ids.empty()) {
    const std::vector<std::uint32_t> order = order_of_ids(ids);
    for (auto* words : {&topology.types, &topology.names, &topology.elements})
      reorder(*words, order);
    reorder(topology.masses, order);
    reorder(molecules, order);
    reorder(ids, order);
    if (ids.back() != 0) topology.ids = std::move(ids);
  }
  set_molecule_ids(topology, std::move(molecules));
  return topology;
}

}  // namespace gofr
