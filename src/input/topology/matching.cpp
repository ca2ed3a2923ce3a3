#include "gofr/input/topology/matching.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/core/note.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/topology/atom_names.hpp"
#include "gofr/input/topology/subset.hpp"

namespace gofr {
namespace {

using Labels = std::vector<std::string>;

std::string the_topology(const std::string& name) {
  return name.empty() ? "the topology" : "the topology " + name;
}

bool are_numbers(const Labels& types) {
  return !types.empty() && std::ranges::all_of(types, [](const std::string& type) {
    return !type.empty() && std::ranges::all_of(type, is_digit);
  });
}

/// Whether two columns have the same labels, each as often.
bool is_rearranged(const Labels& ours, const Labels& theirs) {
  std::unordered_map<std::string_view, std::int64_t> balance;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i] == theirs[i]) continue;
    ++balance[ours[i]];
    --balance[theirs[i]];
  }
  return std::ranges::all_of(balance, [](const auto& entry) { return entry.second == 0; });
}

/// GROMACS's tools take a trajectory of fewer atoms to have the first ones. That is believed here
/// only if those are whole blocks of molecules, and no other blocks have as many atoms.
bool are_first_blocks(std::span<const std::size_t> sizes, std::size_t atoms) {
  constexpr std::size_t most_steps = 1'000'000;
  // For each number of atoms, how many choices of the blocks so far have it, up to 2.
  std::map<std::size_t, int> ways{{0, 1}};
  std::size_t all = 0;
  bool ends_block = false;
  for (const std::size_t size : sizes) {
    ends_block = ends_block || (all += size) == atoms;
    if (size == 0) continue;
    if (ways.size() * sizes.size() > most_steps) return false;
    for (const auto& [sum, count] : std::map(ways)) {
      if (sum + size <= atoms) ways[sum + size] = std::min(2, ways[sum + size] + count);
    }
  }
  return ends_block && ways[atoms] == 1;
}

/// Compares the labels of a frame and of a topology that have the same number of atoms. Programs
/// spell atoms in many ways, so only what no spelling explains is refused.
class LabelComparison {
 public:
  /// `name` stands for `given` in a message, and `remedy` ends that.
  LabelComparison(const Topology& own, const Topology& given, std::string name,
                  const Message& remedy)
      : own_(own),
        given_(given),
        name_(std::move(name)),
        remedy_(", so the two are in different orders or of different systems; " + remedy) {}

  void check_names() const {
    for (const auto& [column, what] : {std::pair(&Topology::residue_names, "residue name"),
                                       std::pair(&Topology::names, "name")}) {
      const Labels& ours = own_.*column;
      const Labels& theirs = given_.*column;
      if (ours.empty() || theirs.empty() || !is_rearranged(ours, theirs)) continue;
      for (std::size_t i = 0; i < ours.size(); ++i) {
        // Programs number the hydrogens of one atom in different orders.
        const bool equivalent = column == &Topology::names && ours[i] != theirs[i] &&
                                name_stem(ours[i]).starts_with('h') &&
                                name_stem(ours[i]) == name_stem(theirs[i]);
        if (ours[i] != theirs[i] && !equivalent) refuse(i, what, ours[i], theirs[i]);
      }
    }
  }

  /// A writer that has no elements makes some up, one for each type. Those are only misspelled.
  void check_elements(const Warn& warn) const {
    const Labels& ours = own_.elements;
    const Labels& theirs = given_.elements;
    if (ours.empty() || theirs.empty()) return;
    std::map<std::string_view, std::map<std::string_view, std::size_t>> turns_into;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const bool same_name = !own_.names.empty() && !given_.names.empty() &&
                             own_.names[i] == given_.names[i] && ours[i] != theirs[i];
      if (!ours[i].empty() && !theirs[i].empty() && !same_name)
        turns_into[ours[i]].try_emplace(theirs[i], i);
    }
    std::optional<std::size_t> misspelled;
    for (const auto& [from, all] : turns_into) {
      for (const auto& [to, atom] : all) {
        if (from == to) continue;
        const bool is_split = all.size() > 1 && turns_into.size() > 1 && !is_misread(atom);
        if (is_split || leads_back(turns_into, to, from)) refuse(atom, "element", from, to);
        if (!own_.is_guessed(atom, guessed::element)) misspelled = misspelled.value_or(atom);
      }
    }
    if (!misspelled) return;
    warn(note(fmt::format(
        "elements are those of {}, though the frames have others, such as {} for {} at index {}",
        name_, ours[*misspelled], theirs[*misspelled], *misspelled)));
  }

  void check_equal_types() const {
    const auto [ours, theirs] = std::ranges::mismatch(own_.types, given_.types);
    if (ours != own_.types.end()) refuse(ours - own_.types.begin(), "type", *ours, *theirs);
  }

  /// Atoms of one type have one mass, so they cannot be of different elements.
  void check_types_against_elements() const {
    const Labels& elements = given_.elements;
    if (elements.empty() ||
        std::ranges::count(own_.types, own_.types.front()) == std::ssize(elements))
      return;
    std::unordered_map<std::string_view, std::size_t> firsts;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (elements[i].empty()) continue;
      const std::size_t first = firsts.try_emplace(own_.types[i], i).first->second;
      if (elements[i][0] == elements[first][0]) continue;
      throw Error("the atoms with index {} and {} both have type {}, but are {} and {} in {}{}",
                  first, i, own_.types[i], elements[first], elements[i], name_, remedy_);
    }
  }

 private:
  /// Whether an element is only the start of the atom's name in the other file, as S is of SOD.
  [[nodiscard]] bool is_misread(std::size_t atom) const {
    const auto starts = [&](const Topology& named, const Topology& other) {
      return !named.names.empty() &&
             name_stem(named.names[atom]).starts_with(lowered(other.elements[atom]));
    };
    return starts(given_, own_) || starts(own_, given_);
  }

  /// Whether the changes of element lead from `start` to `goal`, as they do if atoms swap places.
  static bool leads_back(const auto& turns_into, std::string_view start, std::string_view goal) {
    std::set<std::string_view> seen{start};
    for (std::vector open{start}; !open.empty();) {
      const auto found = turns_into.find(open.back());
      open.pop_back();
      if (found == turns_into.end()) continue;
      for (const auto& [next, atom] : found->second) {
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return seen.contains(goal);
  }

  [[noreturn]] void refuse(std::size_t atom, std::string_view what, std::string_view ours,
                           std::string_view theirs) const {
    throw Error("the atom with index {} has the {} {}, but {} in {}{}", atom, what, quote(ours),
                quote(theirs), name_, remedy_);
  }

  const Topology& own_;
  const Topology& given_;
  std::string name_;
  Message remedy_;
};

}  // namespace

std::optional<std::vector<std::int32_t>> places_in(const Topology& given, const Topology& own,
                                                   const std::string& name) {
  const bool by_id = !own.ids.empty() && !given.ids.empty();
  if (own.atoms == given.atoms && (!by_id || own.ids == given.ids)) return std::nullopt;
  const auto place_of = [&](std::int64_t id) {
    const auto found = std::ranges::lower_bound(given.ids, id);
    if (found != given.ids.end() && *found == id)
      return static_cast<std::int32_t>(found - given.ids.begin());
    throw Error(
        "an atom has the id {}, which the topology lacks; check that the files belong together",
        id);
  };
  if (own.atoms <= given.atoms && by_id) return transformed(own.ids, place_of);
  if (own.atoms == given.saved.size() && own.atoms > 0) return given.saved;
  if (own.atoms > 0 && are_first_blocks(given.block_sizes, own.atoms)) {
    std::vector<std::int32_t> first(own.atoms);
    std::iota(first.begin(), first.end(), 0);
    return first;
  }
  throw Error(
      "there are {} atoms, but {} has {}{}; give the topology of just the atoms that were saved{}",
      own.atoms, the_topology(name), given.atoms,
      given.saved.empty() ? "" : fmt::format(", of which its run saves {}", given.saved.size()),
      own.atoms < given.atoms && !given.ids.empty() ? ", or dump their ids" : "");
}

void check_same_order(const Topology& own, const Topology& first, const std::string& name) {
  if (own.atoms != first.atoms) return;
  const LabelComparison comparison(own, first, name,
                                   "count the files apart, and merge the results");
  comparison.check_names();
  comparison.check_elements([](const Message&) {});
}

TopologyMatch::TopologyMatch(Topology given, Topology first, std::string name, const Warn& warn)
    : given_(std::move(given)), first_(std::move(first)), name_(std::move(name)) {
  const auto places = places_in(given_, first_, name_);
  if (places && first_.ids.empty()) {
    warn(note(
        fmt::format("the frames have {} of the {} atoms of {}, which are taken for {}",
                    first_.atoms, given_.atoms, the_topology(name_),
                    *places == given_.saved ? "those that its run saves" : "its first molecules")));
  }
  if (first_.names.empty() && first_.types.empty() && first_.elements.empty() && first_.ids.empty())
    return;
  // Only LAMMPS's own files have ids, and other files number their types otherwise.
  const bool numbered = are_numbers(first_.types);
  const bool same_numbers = numbered && !given_.ids.empty() && are_numbers(given_.types);
  if (numbered && !first_.ids.empty()) numbered_types_ = same_numbers ? given_.types : first_.types;
  if (!same_numbers && places) numbered_types_.clear();
  if (given_.ids.empty() && !places) given_.ids = first_.ids;

  const Topology part = places ? subset(given_, *places) : Topology();
  const Topology& theirs = places ? part : given_;
  const LabelComparison comparison(
      first_, theirs, the_topology(name_),
      compose("{}give the topology that the run used, or leave out {}",
              numbered && first_.ids.empty() ? "dump the atoms' ids, " : "", option("topology")));
  if (same_numbers && !first_.ids.empty() && first_.types != theirs.types) {
    // A run may swap or change types, but hardly so that bonded atoms have just changed places.
    if (!theirs.bonds.empty() && is_rearranged(first_.types, theirs.types))
      comparison.check_equal_types();
    warn(note(fmt::format("types are the frames' own, which differ from those of {}",
                          the_topology(name_))));
    return;
  }
  comparison.check_names();
  comparison.check_elements(warn);
  if (!numbered || !first_.elements.empty()) return;
  if (same_numbers) {
    comparison.check_equal_types();
  } else {
    comparison.check_types_against_elements();
  }
}

Topology TopologyMatch::of_first() && {
  const bool is_same = first_.atoms == given_.atoms && numbered_types_.empty();
  return is_same ? std::move(given_) : fitted(first_);
}

Topology TopologyMatch::of_later(const Topology& own) const {
  if (own.atoms == 0) return own;
  if (!own.ids.empty() && !first_.ids.empty()) return fitted(own);
  places_in(given_, own, name_);
  const bool reordered = own.types != first_.types || own.names != first_.names ||
                         own.residue_numbers != first_.residue_numbers;
  if (!reordered) return of_first();
  throw Error(
      "its atoms' names, types or molecules differ from those of the first frame, and it has no "
      "ids to match them to {}; {}leave out {} to go by each frame's own",
      the_topology(name_), are_numbers(own.types) ? "dump the ids, or " : "", option("topology"));
}

// An atom that has changed its type takes all that goes with the type from an atom that had it.
Topology TopologyMatch::fitted(const Topology& own) const {
  const std::optional<std::vector<std::int32_t>> places = places_in(given_, own, name_);
  Topology part = places ? subset(given_, *places) : given_;
  if (numbered_types_.empty() || own.types.empty()) return part;
  std::unordered_map<std::string_view, std::size_t> models;
  for (std::size_t i = 0; i < own.atoms; ++i) {
    if (own.types[i] == numbered_types_[places ? (*places)[i] : i]) continue;
    for (std::size_t k = models.empty() ? 0 : given_.atoms; k < given_.atoms; ++k)
      models.try_emplace(numbered_types_[k], k);
    const auto model = models.find(own.types[i]);
    const auto take = [&](auto column, const auto& otherwise) {
      if ((part.*column).empty()) return;
      (part.*column)[i] = model != models.end()   ? (given_.*column)[model->second]
                          : (own.*column).empty() ? otherwise
                                                  : (own.*column)[i];
    };
    take(&Topology::types, own.types[i]);
    take(&Topology::names, own.types[i]);
    take(&Topology::elements, std::string());
    take(&Topology::masses, unknown_element.mass);
    take(&Topology::guesses, std::uint8_t{0});
  }
  return part;
}

}  // namespace gofr
