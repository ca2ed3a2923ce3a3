// gofr info: what a trajectory and its topology hold.

#include <algorithm>
#include <map>

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/formats/formats.hpp"
#include "gofr/job/cell_check.hpp"
#include "gofr/job/job_atoms.hpp"
#include "gofr/job/reading.hpp"

namespace gofr::cli {
namespace {

std::string describe(const Cell& cell) {
  const Vec3d l = cell.lengths();
  const Vec3d a = cell.angles();
  std::string text = fmt::format("{:.6g} {:.6g} {:.6g}, angles {:.6g} {:.6g} {:.6g}, volume {:.6g}",
                                 l.x, l.y, l.z, a.x, a.y, a.z, cell.volume());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!cell.periodic[axis]) text += fmt::format(", open along {}", "abc"[axis]);
  }
  return text;
}

std::string describe_largest_rmax(const Frames& frames) {
  try {
    const double rmax = survey(frames).largest_rmax;
    return std::isinf(rmax) ? "any, as no axis is periodic" : fmt::format("{:.8g}", rmax);
  } catch (const Error& error) {
    return fmt::format("none: {}", error.message().spelled(spell_flag));
  }
}

std::string describe_times(const Frames& frames) {
  const std::optional<TimeSpan> span = time_span(frames.trajectory, frames.range);
  if (!span) return "none in a known unit; --frame-time gives the time between frames";
  const std::size_t count = frames.range.count;
  if (count == 1) return span->spelled();
  if (span->first == span->last) {
    return span->spelled() + " in every frame; --frame-time gives the time between frames";
  }
  const double interval = (span->last - span->first) / static_cast<double>(count - 1);
  const double slack = 1e-3 * interval + time_rounding * std::abs(span->last);
  for (std::size_t k = 0; k < count; ++k) {
    const double due = span->first + static_cast<double>(k) * interval;
    if (std::abs(frames.trajectory.info(k).time.value_or(due) - due) > slack) {
      return span->spelled() + ", in uneven steps";
    }
  }
  return fmt::format("{}, every {:.6g} ps", span->spelled(), interval);
}

void print(const Console& console, std::string_view name, const std::string& value) {
  console.out << fmt::format("{:<15}{}\n", name, value);
}

/// Each label with its count, in the order in which they first appear.
std::string tally(const std::vector<std::string>& labels) {
  constexpr std::size_t most_shown = 40;
  std::map<std::string_view, std::size_t> counts;
  std::vector<std::string_view> order;
  for (const std::string& label : labels) {
    if (counts[label]++ == 0) order.emplace_back(label);
  }
  std::string text =
      join_texts(std::span(order).first(std::min(order.size(), most_shown)), ", ", [&](auto label) {
        return fmt::format("{} ({})", label.empty() ? "none" : label, counts[label]);
      });
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  if (order.size() > most_shown) text += fmt::format(", and {} more", order.size() - most_shown);
  return text;
}

std::size_t count_of(const std::vector<std::int32_t>& numbers_from_0) {
  return std::ranges::max(numbers_from_0) + std::size_t{1};
}

std::string describe_residues(const Topology& topology) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < topology.residue_names.size(); ++i) {
    if (i == 0 || topology.residues[i] != topology.residues[i - 1]) {
      names.push_back(topology.residue_names[i]);
    }
  }
  return std::to_string(count_of(topology.residues)) + (names.empty() ? "" : ": " + tally(names));
}

std::string describe_masses(const Topology& topology) {
  const double total = sum_over(topology.masses, [](double m) { return std::isnan(m) ? 0 : m; });
  const auto unknown =
      std::ranges::count_if(topology.masses, [](double m) { return std::isnan(m); });
  std::string text = fmt::format("{:.7g} in all", total);
  if (const auto massless = std::ranges::count(topology.masses, 0.0); massless > 0) {
    text += fmt::format(", {} massless", massless);
  }
  if (unknown > 0) text += fmt::format(", {} unknown", unknown);
  return text + (topology.has_guessed(guessed::mass) ? "; guessed from the elements" : "");
}

void print_topology(const Topology& topology, const Console& console) {
  if (!topology.names.empty()) print(console, "names", tally(topology.names));
  if (!topology.types.empty()) print(console, "types", tally(topology.types));
  if (!topology.elements.empty()) {
    print(console, "elements",
          tally(topology.elements) + (topology.has_guessed(guessed::element) ? "; guessed" : ""));
  }
  if (!topology.masses.empty()) print(console, "masses", describe_masses(topology));
  if (!topology.residues.empty()) print(console, "residues", describe_residues(topology));
  if (!topology.chains.empty()) print(console, "chains", tally(topology.chains));
  if (!topology.segments.empty()) print(console, "segments", tally(topology.segments));
  if (!topology.molecules.empty()) {
    print(console, "molecules", std::to_string(count_of(topology.molecules)));
  }
  if (topology.has_bonds || !topology.bonds.empty()) {
    print(console, "bonds",
          std::to_string(topology.bonds.size()) +
              (topology.has_bonds ? "" : "; the file does not list all"));
  }
}

}  // namespace

void execute(const InfoCommand& command, const Console& console) {
  const Job& job = command.job;
  const Warn say = warner(console);
  if (job.files.size() == 1 && !job.topology && is_topology_alone(job.files[0], job.format)) {
    Topology topology = read_topology(job.files[0], job.format);
    if (job.spec.types) job.spec.types->apply(topology);
    std::ranges::for_each(topology.warnings, say);
    print(console, "atoms", std::to_string(topology.atoms));
    print(console, "frames", "none: this is a topology, for -s");
    return print_topology(topology, console);
  }
  const Reading reading(job, say);
  Trajectory& trajectory = *reading.trajectory;
  const Frames frames{trajectory, {0, 1, trajectory.size()}, job.cell};
  FrameInfo first;
  std::size_t fewest = max_atoms;
  std::size_t most = 0;
  bool cell_varies = false;
  for (std::size_t frame = 0; frame < trajectory.size(); ++frame) {
    FrameInfo info = info_at(trajectory, frame);
    if (job.cell) info.cell = job.cell;
    if (frame == 0) first = info;
    fewest = std::min(fewest, info.atoms);
    most = std::max(most, info.atoms);
    cell_varies = cell_varies || info.cell != first.cell;
  }
  Topology topology = read_atoms(job, reading.topology, trajectory, say).topology;
  if (job.spec.types) job.spec.types->apply(topology);
  std::ranges::for_each(trajectory.warnings(), say);
  if (const std::optional<Message> damage = reading.account.damage()) say(*damage);
  try {
    check_cell(job, frames, say);
  } catch (const Error& refusal) {
    say(refusal.message());
  }
  std::ranges::for_each(topology.warnings, say);

  print(console, "format", trajectory.traits().format);
  print(console, "atoms",
        fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most));
  print(console, "frames", std::to_string(trajectory.size()));
  print(console, "times", describe_times(frames));
  print(console, "length unit", trajectory.traits().length_unit);
  print(console, "cell",
        (first.cell ? describe(*first.cell) : "none") +
            (cell_varies ? " (in frame 0; it varies)" : ""));
  print(console, "largest r_max", describe_largest_rmax(frames));
  print_topology(topology, console);
}

}  // namespace gofr::cli
