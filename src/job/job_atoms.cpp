#include "gofr/job/job_atoms.hpp"

#include "gofr/core/note.hpp"

namespace gofr {
namespace {

/// A dump of a region, or of a run that inserts atoms, may start with none.
Topology first_atoms(Trajectory& trajectory) {
  std::size_t frame = 0;
  Topology topology = at_frame(trajectory, 0, [&] { return trajectory.topology(); });
  while (topology.atoms == 0 && trajectory.traits().atoms_may_change &&
         ++frame < trajectory.size()) {
    at_frame(trajectory, frame, [&] {
      std::vector<Vec3f> positions(trajectory.info(frame).atoms);
      if (!positions.empty())
        topology = trajectory.fetch_labelled(frame)(positions).value_or(topology);
    });
  }
  return topology;
}

/// A topology may be given because the frames' own labels cannot be read.
Topology labels_to_compare(Trajectory& trajectory) try {
  return first_atoms(trajectory);
} catch (const Error&) {
  if (trajectory.traits().atoms_may_change) throw;
  return {.atoms = info_at(trajectory, 0).atoms};
}

std::string topology_name(const Job& job) {
  return job.topology ? job.topology->string() : "";
}

/// GROMACS's index groups count all the atoms of a run, and not only the `saved` ones.
void renumber(IndexGroups& index, std::span<const std::int32_t> saved, std::size_t all) {
  for (IndexGroup& group : index) {
    for (const std::int32_t atom : std::exchange(group.atoms, {})) {
      const auto found = std::ranges::lower_bound(saved, atom);
      if (found != saved.end() && *found == atom)
        group.atoms.push_back(static_cast<std::int32_t>(found - saved.begin()));
      // An atom that the run lacks is refused when its group is used.
      if (std::cmp_greater_equal(atom, all)) group.atoms.push_back(atom);
    }
  }
}

/// A plain count takes all atoms alike, so only the number in a given topology has to fit.
Atoms plain_atoms(const Job& job, std::optional<Topology> given, Trajectory& trajectory) {
  if (given) {
    const Topology own = trajectory.traits().atoms_may_change
                             ? first_atoms(trajectory)
                             : Topology{.atoms = info_at(trajectory, 0).atoms};
    if (own.atoms != given->atoms)
      at_frame(trajectory, 0, [&] { places_in(*given, own, topology_name(job)); });
  }
  if (job.index) read_index_file(*job.index);
  // The labels only tell whether it is a mixture, so a plain job runs even if they are unreadable.
  try {
    Atoms atoms{given ? std::move(*given) : trajectory.topology()};
    atoms.topology.warnings.clear();
    return atoms;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

void check_order_in_files(std::span<const std::unique_ptr<Trajectory>> files) {
  if (files.size() < 2 || files.front()->traits().atoms_may_change) return;
  // There may be thousands of files of one frame, and labels take longer to read than positions.
  constexpr std::size_t most_checked = 16;
  const Topology first = labels_to_compare(*files.front());
  const std::size_t step = ceil_div(files.size(), most_checked);
  for (std::size_t k = 1 + (files.size() - 2) % step; k < files.size(); k += step) {
    const Topology own = labels_to_compare(*files[k]);
    files[k]->rest();
    at_frame(*files[k], 0, [&] { check_same_order(own, first, files.front()->where(0)); });
  }
}

std::unique_ptr<Trajectory> with_periodicity_of(const Topology& topology,
                                                std::unique_ptr<Trajectory> trajectory,
                                                const Warn& warn) {
  if (topology.periodic == fully_periodic) return trajectory;
  warn(note(topology.periodic[0] ? "z is open, as the topology's run had pbc = xy"
                                 : "all axes are open, as the topology's run had pbc = no"));
  return amended(std::move(trajectory),
                 [periodic = topology.periodic](std::size_t, FrameInfo& info) {
                   for (std::size_t k = 0; info.cell && k < periodic.size(); ++k)
                     info.cell->periodic[k] = info.cell->periodic[k] && periodic[k];
                 });
}

Atoms read_atoms(const Job& job, std::optional<Topology> given, Trajectory& trajectory,
                 const Warn& warn) {
  Atoms atoms{.given = given.has_value(), .may_change = trajectory.traits().atoms_may_change};
  if (job.index) atoms.index = read_index_file(*job.index);
  if (const auto& caveat = trajectory.traits().order_caveat) {
    if (given) warn("the topology may not fit: " + *caveat);
    if (job.spec.follows_atoms())
      warn(compose("{} may follow the wrong atoms: {}", option(job.spec.lags ? "lags" : "each"),
                   *caveat));
  }
  if (!given) {
    atoms.topology = first_atoms(trajectory);
    return atoms;
  }
  // It may be the trajectory's own file.
  for (const std::string& said : trajectory.warnings()) std::erase(given->warnings, said);
  Topology own = labels_to_compare(trajectory);
  at_frame(trajectory, 0, [&] {
    if (const auto saved = places_in(*given, own, topology_name(job)); saved && own.ids.empty())
      renumber(atoms.index, *saved, given->atoms);
    auto match = std::make_shared<TopologyMatch>(std::move(*given), std::move(own),
                                                 topology_name(job), warn);
    atoms.topology = atoms.may_change ? match->of_first() : std::move(*match).of_first();
    if (atoms.may_change) atoms.match = std::move(match);
  });
  return atoms;
}

Atoms needed_atoms(const Job& job, std::optional<Topology> given, Trajectory& trajectory,
                   const Warn& warn) {
  Atoms atoms = job.spec.is_plain() ? plain_atoms(job, std::move(given), trajectory)
                                    : read_atoms(job, std::move(given), trajectory, warn);
  for (const IndexGroup& group : job.groups) {
    const auto is_past = [&](std::size_t atom) { return atom >= atoms.topology.atoms; };
    if (const auto past = std::ranges::find_if(group.atoms, is_past); past != group.atoms.end()) {
      throw Error("{} or {} has the index {}, but the atoms are 0 to {}", option("ref"),
                  option("sel"), *past, std::max(atoms.topology.atoms, std::size_t{1}) - 1);
    }
    atoms.index.push_back(group);
  }
  return atoms;
}

}  // namespace gofr
