#include "gofr/selection/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "gofr/core/batch.hpp"
#include "gofr/core/error.hpp"
#include "gofr/neighbours/neighbours.hpp"
#include "gofr/selection/name_table.hpp"
#include "gofr/topology/molecules.hpp"

namespace gofr {
namespace {

using Kind = Expression::Kind;

std::string listed(std::vector<std::string> values) {
  constexpr std::size_t most = 40;
  const std::size_t count = values.size();
  values.resize(std::min(count, most));
  std::ranges::transform(values, values.begin(), spell_value);
  return fmt::format("{}{}", fmt::join(values, " "),
                     count > most ? fmt::format(" and {} more", count - most) : "");
}

template <class T>
const std::vector<T>& required(const Topology& topology, std::vector<T> Topology::* member,
                               Property property) {
  const std::vector<T>& column = topology.*member;
  if (column.size() != topology.atoms) {
    const bool has_chains = property == Property::segid && !topology.chains.empty();
    throw Error(compose("'{}' is not known for these atoms; give a topology that has it with {}{}",
                        keyword(property), option("topology"),
                        has_chains ? ", or use 'chain'" : ""));
  }
  return column;
}

template <class Values, class Test>
Mask where(const Values& values, const Test& test) {
  Mask mask(values.size());
  std::ranges::transform(values, mask.begin(), test);
  return mask;
}

/// Through plain pointers, so that it is vectorised although a byte may alias anything.
template <class Operation>
Mask merged(Mask mask, const Mask& other, Operation operation) {
  std::uint8_t* to = mask.data();
  const std::uint8_t* from = other.data();
  for (std::size_t i = 0, size = mask.size(); i < size; ++i) to[i] = operation(to[i], from[i]);
  return mask;
}

Mask both(Mask mask, const Mask& other) {
  return merged(std::move(mask), other, std::bit_and{});
}

Mask either(Mask mask, const Mask& other) {
  return merged(std::move(mask), other, std::bit_or{});
}

Mask without(Mask mask, const Mask& other) {
  return merged(std::move(mask), other, std::greater{});
}

std::vector<Vec3f> gathered(std::span<const Vec3f> positions, std::span<const std::int32_t> atoms,
                            const Cell& cell) {
  std::vector<Vec3f> some(atoms.size());
  std::ranges::transform(atoms, some.begin(), [&](std::int32_t atom) { return positions[atom]; });
  check_positions(cell, some);
  return some;
}

/// Tests each different name once, as there are far fewer of them than atoms.
Mask where_named(const std::vector<std::string>& column,
                 const std::function<bool(const std::string&)>& test) {
  std::unordered_map<std::string_view, bool> known;
  return where(column, [&](const std::string& name) {
    const auto [entry, is_new] = known.try_emplace(name);
    if (is_new) entry->second = test(name);
    return entry->second;
  });
}

Mask named(const Expression& expression, const Topology& topology) {
  const std::vector<std::string>& column = text_column(topology, expression.property);
  const std::unordered_set<std::string_view> distinct(column.begin(), column.end());
  const NameTable table({distinct.begin(), distinct.end()});
  std::unordered_set<std::string_view> wanted;
  for (const Pattern& pattern : expression.patterns) {
    for (const std::size_t place : table.find(pattern, expression.property == Property::element)) {
      wanted.insert(table.names()[place]);
    }
  }
  return where(column, [&](const std::string& name) { return wanted.contains(name); });
}

template <class T>
bool within(const std::vector<Interval>& intervals, T value) {
  const auto next = std::ranges::partition_point(
      intervals, [&](const Interval& i) { return static_cast<T>(i.high) < value; });
  return next != intervals.end() && next->contains(value);
}

Mask numbered(const Expression& expression, const Topology& topology) {
  const auto test = [&](auto value) {
    return within(expression.intervals, static_cast<double>(value));
  };
  if (expression.property == Property::resid) {
    return where(required(topology, &Topology::residue_numbers, Property::resid), test);
  }
  if (expression.property == Property::mass) {
    for (std::size_t i = 0; i < topology.atoms; ++i) known_mass(topology, i);
    return where(topology.masses, test);
  }
  // A pasted list can hold as many indices as there are atoms, so visit each interval once.
  Mask mask(topology.atoms);
  const auto place = [&](double index) {
    return static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(mask.size())));
  };
  for (const Interval& interval : expression.intervals) {
    for (std::size_t i = place(interval.low); i < place(interval.high + 1); ++i) {
      if (interval.contains(static_cast<double>(i))) mask[i] = 1;
    }
  }
  return mask;
}

Mask inserted(const Expression& expression, const Topology& topology) {
  const auto& numbers = required(topology, &Topology::residue_numbers, Property::resid);
  if (topology.insertion_codes.empty()) {
    throw Error(
        compose("these residues have no insertion codes; give a PDB or PSF file that has "
                "them with {}",
                option("topology")));
  }
  Mask mask(topology.atoms);
  std::ranges::transform(numbers, topology.insertion_codes, mask.begin(), [&](auto n, char code) {
    return within(expression.intervals, insertion_key(static_cast<double>(n), code));
  });
  return mask;
}

/// The places in the index of the groups that some pattern names, ascending.
std::set<std::size_t> find_groups(const std::vector<Pattern>& patterns, const NameTable& table) {
  std::set<std::size_t> places;
  for (const Pattern& pattern : patterns) {
    std::vector<std::size_t> found = table.find(pattern, false);
    if (found.empty()) found = table.find(pattern, true);
    if (found.empty()) {
      throw Error(fmt::format("the index file has no group {}; it has {}", pattern.text,
                              listed(table.names())));
    }
    places.insert(found.begin(), found.end());
  }
  return places;
}

Mask grouped(const std::vector<Pattern>& patterns, const IndexGroups& index, std::size_t atoms) {
  if (index.empty()) throw Error("'group' needs an index file; give one with " + option("index"));
  std::vector<std::string> names(index.size());
  std::ranges::transform(index, names.begin(), &IndexGroup::name);
  std::unordered_map<std::string_view, const IndexGroup*> first_named;
  Mask mask(atoms);
  for (const std::size_t place : find_groups(patterns, NameTable(std::move(names)))) {
    const IndexGroup& group = index[place];
    // gmx make_ndx repeats some groups, which is harmless as long as they agree.
    if (first_named.try_emplace(group.name, &group).first->second->atoms != group.atoms) {
      throw Error(fmt::format("the index file has different groups named {}; rename one",
                              spell_value(group.name)));
    }
    for (const std::size_t atom : group.atoms) {
      if (atom >= atoms) {
        throw Error(fmt::format("group {} holds atom {}, but there are {} atoms",
                                spell_value(group.name), atom + 1, atoms));
      }
      mask[atom] = 1;
    }
  }
  return mask;
}

Mask fixed_mask(const Expression& expression, const Topology& topology, const IndexGroups& index) {
  switch (expression.kind) {
    case Kind::water:
      return where_named(text_column(topology, Property::resname), is_water);
    case Kind::protein:
      return where_named(text_column(topology, Property::resname), is_amino_acid);
    case Kind::backbone:
      return both(fixed_mask({Kind::protein}, topology, index),
                  named({Kind::text, Property::name, {{"N"}, {"CA"}, {"C"}, {"O"}}}, topology));
    case Kind::nucleic:
      return where_named(text_column(topology, Property::resname), is_nucleotide);
    case Kind::insertion:
      return inserted(expression, topology);
    case Kind::group:
      return grouped(expression.patterns, index, topology.atoms);
    case Kind::number:
      return numbered(expression, topology);
    case Kind::text:
      return named(expression, topology);
    default:
      return Mask(topology.atoms, 1);
  }
}

void note_properties(const Expression& expression, std::set<Property>& properties) {
  if (expression.kind >= Kind::water && expression.kind <= Kind::nucleic) {
    properties.insert(Property::resname);
  } else if (expression.kind >= Kind::text && expression.kind <= Kind::insertion) {
    properties.insert(expression.property);
  }
  for (const Expression& operand : expression.operands) note_properties(operand, properties);
}

template <class T>
std::string extent(const std::vector<T>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  return fmt::format("{} to {}", low, high);
}

}  // namespace

Selection::Selection(const Expression& expression, const Topology& topology,
                     const IndexGroups& index)
    : kind_(expression.kind), atoms_(topology.atoms), distance_(expression.distance) {
  if (kind_ == Kind::number && expression.property >= Property::x) {
    constexpr std::array axes{&Vec3f::x, &Vec3f::y, &Vec3f::z};
    axis_ = axes[static_cast<int>(expression.property) - static_cast<int>(Property::x)];
    intervals_ = expression.intervals;
    return;
  }
  if (expression.operands.empty()) {
    mask_ = fixed_mask(expression, topology, index);
    kind_ = Kind::all;
    return;
  }
  if (kind_ == Kind::same) units_ = unit_column(topology, expression.unit);
  for (const Expression& operand : expression.operands) {
    Selection next(operand, topology, index);
    // The fixed operands become one, which comes first and so spares the others work.
    if (next.moves() || operands_.empty() || operands_.front().moves()) {
      operands_.insert(next.moves() ? operands_.end() : operands_.begin(), std::move(next));
      continue;
    }
    Mask& fixed = operands_.front().mask_;
    fixed = (kind_ == Kind::conjunction ? both : either)(std::move(fixed), next.mask_);
  }
  if (depends_on_position(expression)) return;
  mask_ = candidates();
  kind_ = Kind::all;
  operands_.clear();
  units_.clear();
}

Mask Selection::evaluate(const Scene& scene, Mask wanted) const {
  switch (kind_) {
    case Kind::all:
      return both(std::move(wanted), mask_);
    case Kind::number:
      // In float32, so that an atom which a file puts at 2.3 satisfies x >= 2.3.
      return both(std::move(wanted), where(scene.tested, [&](const Vec3f& p) {
                    return within(intervals_, p.*axis_);
                  }));
    case Kind::same:
      return both(std::move(wanted),
                  whole_units(operands_.front().evaluate({scene.atoms, scene.atoms, scene.cell})));
    case Kind::negation:
      return without(wanted, operands_.front().evaluate(scene, wanted));
    case Kind::conjunction:
      for (const Selection& operand : operands_)
        wanted = operand.evaluate(scene, std::move(wanted));
      return wanted;
    case Kind::disjunction: {
      Mask found(atoms_);
      for (const Selection& operand : operands_) {
        found = either(operand.evaluate(scene, without(wanted, found)), found);
      }
      return found;
    }
    default:
      return nearby(scene, std::move(wanted));
  }
}

Mask Selection::nearby(const Scene& scene, Mask wanted) const {
  if (!scene.cell.allows(distance_)) {
    throw Error(
        fmt::format("a selection's distance of {:g} is past half the cell's smallest width, {:.8g}",
                    distance_, scene.cell.largest_rmax()));
  }
  const Mask inner = operands_.front().evaluate({scene.atoms, scene.atoms, scene.cell});
  // The operand's own atoms need no search, unless they are tested at a centre.
  const bool in_place = scene.tested.data() == scene.atoms.data();
  const std::vector<std::int32_t> asked =
      members_of(in_place || kind_ == Kind::around ? without(wanted, inner) : wanted);
  // The distance itself is within, as in other programs.
  const double radius = std::max(distance_ * (1 + 1e-12), 1e-15);
  const Mask found =
      have_neighbour(gathered(scene.tested, asked, scene.cell),
                     gathered(scene.atoms, members_of(inner), scene.cell), scene.cell, radius);
  Mask mask = in_place && kind_ == Kind::within ? both(std::move(wanted), inner) : Mask(atoms_);
  for (const std::int32_t k : members_of(found)) mask[asked[k]] = 1;
  return mask;
}

Mask Selection::whole_units(const Mask& mask) const {
  Mask touched(atoms_);
  for (const std::int32_t atom : members_of(mask)) touched[units_[atom]] = 1;
  return where(units_, [&](std::int32_t unit) { return touched[unit]; });
}

Mask Selection::bound(bool most) const {
  if (!moves()) return mask_;
  Mask all(atoms_, 1);
  if (most && (kind_ == Kind::number || kind_ == Kind::within)) return all;
  if (!most && (kind_ == Kind::number || kind_ == Kind::within || kind_ == Kind::around))
    return Mask(atoms_);
  if (kind_ == Kind::negation || kind_ == Kind::around) {
    return without(std::move(all), operands_.front().bound(!most));
  }
  Mask mask = operands_.front().bound(most);
  for (const Selection& operand : std::span(operands_).subspan(1)) {
    mask = (kind_ == Kind::conjunction ? both : either)(std::move(mask), operand.bound(most));
  }
  return kind_ == Kind::same ? whole_units(mask) : mask;
}

Mask Selection::looks_at(Mask wanted) const {
  if (!moves()) return Mask(atoms_);
  if (kind_ == Kind::number) return wanted;
  if (kind_ == Kind::same) return operands_.front().looks_at(Mask(atoms_, 1));
  if (kind_ == Kind::within || kind_ == Kind::around) {
    const Selection& inner = operands_.front();
    return either(either(std::move(wanted), inner.candidates()), inner.looks_at(Mask(atoms_, 1)));
  }
  Mask seen(atoms_);
  for (const Selection& operand : operands_) {
    seen = either(std::move(seen), operand.looks_at(wanted));
    if (kind_ == Kind::conjunction) wanted = both(std::move(wanted), operand.candidates());
  }
  return seen;
}

// It runs for each frame, so it takes eight atoms at a time.
std::vector<std::int32_t> members_of(const Mask& mask) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<std::int32_t> members(std::accumulate(mask.begin(), mask.end(), 0U));
  std::int32_t* next = members.data();
  const std::size_t whole = mask.size() / 8 * 8;
  for (std::size_t first = 0; first < whole; first += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &mask[first], 8);
    for (; eight != 0; eight &= eight - 1) {
      *next++ = static_cast<std::int32_t>(first) + std::countr_zero(eight) / 8;
    }
  }
  for (std::size_t i = whole; i < mask.size(); ++i) {
    if (mask[i] != 0) *next++ = static_cast<std::int32_t>(i);
  }
  return members;
}

const std::vector<std::string>& text_column(const Topology& topology, Property property) {
  constexpr std::array columns{&Topology::names,         &Topology::types,  &Topology::elements,
                               &Topology::residue_names, &Topology::chains, &Topology::segments};
  return required(topology, columns.at(static_cast<std::size_t>(property)), property);
}

std::vector<std::string> distinct_values(const std::vector<std::string>& column, const Mask& mask) {
  std::unordered_set<std::string_view> seen;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (mask[i] != 0 && !column[i].empty()) seen.insert(column[i]);
  }
  std::vector<std::string> values(seen.begin(), seen.end());
  std::ranges::sort(values, {}, [](const std::string& value) {
    const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
    return std::pair(is_number ? value.size() : std::string::npos, std::string_view(value));
  });
  return values;
}

bool depends_on_position(const Expression& expression, std::optional<Plane> plane) {
  const int axis = static_cast<int>(expression.property) - static_cast<int>(Property::x);
  return (axis >= 0 && plane != static_cast<Plane>(axis)) || expression.kind == Kind::within ||
         expression.kind == Kind::around ||
         std::ranges::any_of(expression.operands, [&](const Expression& operand) {
           return depends_on_position(operand, plane);
         });
}

std::vector<Expression> text_values(const Expression& expression) {
  std::vector<Expression> values;
  if (expression.kind == Kind::text) {
    for (const Pattern& pattern : expression.patterns) {
      values.push_back({Kind::text, expression.property, {pattern}});
    }
  }
  for (const Expression& operand : expression.operands) {
    std::ranges::move(text_values(operand), std::back_inserter(values));
  }
  return values;
}

void drop_matched(std::vector<Expression>& values, const Topology& topology) {
  std::unordered_map<Property, NameTable> present;
  std::erase_if(values, [&](const Expression& value) {
    if (!present.contains(value.property)) {
      present.emplace(value.property, distinct_values(text_column(topology, value.property),
                                                      Mask(topology.atoms, 1)));
    }
    return !present.at(value.property)
                .find(value.patterns.front(), value.property == Property::element)
                .empty();
  });
}

std::string describe_choices(const Expression& expression, const Topology& topology) {
  std::set<Property> properties;
  note_properties(expression, properties);
  if (!topology.names.empty()) properties.insert(Property::name);
  std::string text;
  for (const Property property : properties) {
    if (topology.atoms == 0 || property >= Property::x) break;
    text += fmt::format("; there is {} ", keyword(property));
    if (property == Property::resid) {
      text += extent(topology.residue_numbers);
    } else if (property == Property::index) {
      text += fmt::format("0 to {}", topology.atoms - 1);
    } else if (property == Property::mass) {
      text += extent(topology.masses);
    } else {
      text += listed(distinct_values(text_column(topology, property), Mask(topology.atoms, 1)));
    }
  }
  return text;
}

}  // namespace gofr
