#include "gofr/input/selection/conditions.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/selection/name_table.hpp"
#include "gofr/input/topology/molecules.hpp"
#include "gofr/input/topology/type_names.hpp"

namespace gofr {
namespace {

using Kind = Expression::Kind;

template <class T>
const std::vector<T>& required(const Topology& topology, std::vector<T> Topology::* member,
                               Property property) {
  const std::vector<T>& column = topology.*member;
  if (column.size() != topology.atoms) {
    const bool has_chains = property == Property::segid && !topology.chains.empty();
    const bool can_name =
        (property == Property::element || property == Property::name) && topology.atoms > 0;
    throw Error("'{}' is not known for these atoms; {}give a topology that has it with {}{}",
                keyword(property), can_name ? naming_remedy(topology, 0) : Message(),
                option("topology"), has_chains ? ", or use 'chain'" : "");
  }
  return column;
}

/// A column repeats a few short names, so a comparison with a recent one spares most of the
/// hashing. Returns what `find` gave for the same name.
template <class Find>
auto remembering(Find find) {
  using Entry = std::pair<const std::string*, std::invoke_result_t<Find, const std::string&>>;
  return [find, recent = std::array<Entry, 256>{}](const std::string& name) mutable {
    std::size_t slot = 0;
    for (const unsigned char c : name) slot = 31 * slot + c;
    Entry& entry = recent[slot % recent.size()];
    if (entry.first == nullptr || *entry.first != name) entry = {&name, find(name)};
    return entry.second;
  };
}

template <class Test>
Mask where_named(const std::vector<std::string>& column, Test test) {
  auto remembered = remembering(test);
  return where(column, std::ref(remembered));
}

Mask named(const Expression& expression, const Topology& topology) {
  const std::vector<std::string>& column = text_column(topology, expression.property);
  std::unordered_set<std::string_view> distinct;
  std::ranges::for_each(
      column, remembering([&](const std::string& name) { return distinct.insert(name).second; }));
  const NameTable table({distinct.begin(), distinct.end()});
  std::unordered_set<std::string_view> wanted;
  for (const Pattern& pattern : expression.patterns) {
    for (const std::size_t place : table.find(pattern, expression.property == Property::element)) {
      wanted.insert(table.names()[place]);
    }
  }
  return where_named(column, [&](const std::string& name) { return wanted.contains(name); });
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
        "these residues have no insertion codes; give a PDB or PSF file that has them with {}",
        option("topology"));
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
      throw Error("the index file has no group {}; it has {}", pattern.text,
                  spell_values(table.names()));
    }
    places.insert(found.begin(), found.end());
  }
  return places;
}

Mask grouped(const std::vector<Pattern>& patterns, const IndexGroups& index, std::size_t atoms) {
  if (index.empty()) throw Error("'group' needs an index file; give one with " + option("index"));
  const NameTable names(transformed(index, &IndexGroup::name));
  std::unordered_map<std::string_view, const IndexGroup*> first_named;
  Mask mask(atoms);
  for (const std::size_t place : find_groups(patterns, names)) {
    const IndexGroup& group = index[place];
    // gmx make_ndx repeats some groups, which is harmless as long as they agree.
    if (first_named.try_emplace(group.name, &group).first->second->atoms != group.atoms) {
      throw Error("the index file has different groups named {}; rename one",
                  spell_value(group.name));
    }
    for (const std::size_t atom : group.atoms) {
      if (atom >= atoms) {
        throw Error("group {} holds atom {}, but there are {} atoms", spell_value(group.name),
                    atom + 1, atoms);
      }
      mask[atom] = 1;
    }
  }
  return mask;
}

}  // namespace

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

const std::vector<std::string>& text_column(const Topology& topology, Property property) {
  constexpr std::array columns{&Topology::names,         &Topology::types,  &Topology::elements,
                               &Topology::residue_names, &Topology::chains, &Topology::segments};
  return required(topology, columns.at(static_cast<std::size_t>(property)), property);
}

std::pair<std::size_t, std::string_view> listing_key(const std::string& value) {
  const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
  return {is_number ? value.size() : std::string::npos, value};
}

std::vector<std::string> distinct_values(const std::vector<std::string>& column, const Mask& mask) {
  std::unordered_set<std::string_view> seen;
  auto add = remembering([&](const std::string& name) { return seen.insert(name).second; });
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (mask[i] != 0 && !column[i].empty()) add(column[i]);
  }
  std::vector<std::string> values(seen.begin(), seen.end());
  std::ranges::sort(values, {}, listing_key);
  return values;
}

}  // namespace gofr
