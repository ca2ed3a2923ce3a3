#include "gofr/gofr.hpp"

#include <map>

#include "arguments.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/trajectory/array_trajectory.hpp"
#include "gofr/job/option_table.hpp"
#include "gofr/output/writers.hpp"
#include "quantities.hpp"

namespace gofr {
namespace {

/// Runs `action`, and throws the public header's exceptions in place of the library's.
template <class Action>
auto translated(const Action& action) {
  try {
    return action();
  } catch (const UsageError& error) {
    throw RDF::UsageError(error.message().spelled(api::spell_member));
  } catch (const NoDeviceError& error) {
    throw RDF::NoDeviceError(error.message().spelled(api::spell_member));
  } catch (const Error& error) {
    throw RDF::Error(error.message().spelled(api::spell_member));
  }
}

template <class T>
void set_from(const Option& option, const T& member) {
  if constexpr (std::is_same_v<T, RDF::Norm>) {
    option.set("product");
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double> ||
                       std::is_same_v<T, std::string>) {
    option.set(member);
  } else if constexpr (std::is_integral_v<T>) {
    option.set(static_cast<std::int64_t>(member));
  } else if constexpr (std::ranges::range<T>) {
    for (const auto& item : member) set_from(option, item);
  } else if (member) {
    set_from(option, *member);
  }
}

/// Sets an option from a member of RDF::Options, unless that has its default.
template <auto member>
void copy_member(const Option& option, const RDF::Options& given) {
  if (given.*member != RDF::Options().*member) set_from(option, given.*member);
}

/// Lists the members of RDF::Options that take what the option of the same name does.
const auto& members() {
#define GOFR_MEMBER(name) {#name, copy_member<&RDF::Options::name>}
  static const std::map<std::string, void (*)(const Option&, const RDF::Options&)> all{
      GOFR_MEMBER(ref),         GOFR_MEMBER(sel),
      GOFR_MEMBER(partials),    GOFR_MEMBER(exclude),
      GOFR_MEMBER(com),         GOFR_MEMBER(com_weights),
      GOFR_MEMBER(types),       GOFR_MEMBER(plane),
      GOFR_MEMBER(surface),     GOFR_MEMBER(each),
      GOFR_MEMBER(windows),     GOFR_MEMBER(cutoff),
      GOFR_MEMBER(angles),      GOFR_MEMBER(angle_bins),
      GOFR_MEMBER(lags),        GOFR_MEMBER(rmin),
      GOFR_MEMBER(bin_width),   GOFR_MEMBER(all_images),
      GOFR_MEMBER(blocks),      GOFR_MEMBER(structure_factor),
      GOFR_MEMBER(weights),     GOFR_MEMBER(isotopes),
      GOFR_MEMBER(qmax),        GOFR_MEMBER(lorch),
      GOFR_MEMBER(temperature), GOFR_MEMBER(backend),
      GOFR_MEMBER(kernel),      GOFR_MEMBER(threads),
      GOFR_MEMBER(devices),     GOFR_MEMBER(index),
      GOFR_MEMBER(format),      GOFR_MEMBER(start),
      GOFR_MEMBER(stop),        GOFR_MEMBER(step),
      GOFR_MEMBER(begin),       GOFR_MEMBER(end),
      GOFR_MEMBER(frame_time),  GOFR_MEMBER(drop_repeats),
      GOFR_MEMBER(unit),        GOFR_MEMBER(norm),
      GOFR_MEMBER(slab)};
#undef GOFR_MEMBER
  return all;
}

Cell cell_of(const RDF::Cell& cell) {
  const auto row = [&](std::size_t i) {
    return Vec3d{cell.vectors[i][0], cell.vectors[i][1], cell.vectors[i][2]};
  };
  return {{row(0), row(1), row(2)}, cell.periodic};
}

Job job_of(const RDF::Options& o) {
  Job job;
  const Options options = all_options(job);
  for (const auto& [name, copy] : members()) copy(find_option(options, name), o);
  if (o.cell && !o.cell_file.empty()) throw UsageError("give a cell or a cell_file, but not both");
  if (o.cell) job.cell = cell_of(*o.cell);
  if (!o.cell_file.empty()) job.cell_file = o.cell_file;
  if (const auto* path = std::get_if<std::string>(&o.topology)) job.topology = *path;
  if (const auto* t = std::get_if<RDF::Topology>(&o.topology)) {
    job.columns = from_columns({.names = t->names,
                                .types = t->types,
                                .elements = t->elements,
                                .masses = t->masses,
                                .residue_names = t->residue_names,
                                .residue_numbers = t->residue_numbers,
                                .residues = t->residues,
                                .molecules = t->molecules,
                                .bonds = t->bonds,
                                .has_bonds = !t->bonds.empty()});
  }
  api::set_options(job, o.more);
  return job;
}

void add(RdfState& state, std::initializer_list<RDF::Positions> given,
         const std::vector<RDF::Cell>& cells) {
  translated([&] {
    std::vector<FrameSet> sets;
    for (const RDF::Positions& p : given) {
      sets.push_back(api::make_set(
          {p.data, p.is_double, p.atoms, 0, p.by_atom, p.by_axis, p.device}, p.frames, p.by_frame));
    }
    api::check_apart(sets);
    state.add(std::move(sets), transformed(cells, cell_of));
  });
}

}  // namespace

std::string api::spell_member(const std::string& name, const std::string& value) {
  if (name == "rmax" || name == "bins") return value.empty() ? name : name + " = " + value;
  if (name == "cell" && value == "none") return "options.more = {" + spell_text(name, value) + "}";
  if (name == "cell" && !value.empty()) return "options.cell = RDF::Cell::from_lengths(A, B, C)";
  const Option* row = described(name);
  if (row == nullptr) return spell_text(name, value);
  const bool is_member = members().contains(name) || name == "topology" || name == "cell";
  if (is_member && value.empty() && !row->form.empty()) return "options." + name;
  // The members `norm` and `devices` are not text, and cannot take every value.
  if (!is_member || name == "norm" || name == "devices")
    return "options.more = {" + spell_text(name, value) + "}";
  const std::string code = literal(*row, value, '"');
  return fmt::format("options.{} = {}", name, row->repeats ? "{" + code + "}" : code);
}

RDF::Cell RDF::Cell::from_lengths(double a, double b, double c, double alpha, double beta,
                                  double gamma) {
  const auto [u, v, w] =
      translated([&] { return checked_cell({a, b, c}, {alpha, beta, gamma}).vectors; });
  return {{{{u.x, u.y, u.z}, {v.x, v.y, v.z}, {w.x, w.y, w.z}}}};
}

RDF::RDF(double rmax, std::int64_t bins, const Options& options)
    : RDF(translated([&] {
        Job job = job_of(options);
        job.spec.rmax = rmax;
        if (bins != 0 || !job.spec.bin_width) job.spec.bins = bins;
        return std::make_unique<RdfState>(std::move(job));
      })) {}

RDF::RDF(std::unique_ptr<RdfState> state) : state_(std::move(state)) {}
RDF::RDF(RDF&& other) noexcept = default;
RDF& RDF::operator=(RDF&& other) noexcept = default;
RDF::~RDF() = default;

RDF RDF::from_files(const std::vector<std::string>& files, double rmax, std::int64_t bins,
                    const Options& options) {
  if (files.empty()) throw UsageError("there is no trajectory: the list of files is empty");
  return RDF(translated([&] {
    Job job = job_of(options);
    job.files = {files.begin(), files.end()};
    if (rmax != 0) job.spec.rmax = rmax;
    if (bins != 0) job.spec.bins = bins;
    return std::make_unique<RdfState>(std::move(job));
  }));
}

RDF RDF::load(const std::string& path) {
  return RDF(translated([&] { return std::make_unique<RdfState>(std::filesystem::path(path)); }));
}

void RDF::accumulate(const Positions& atoms, const std::vector<Cell>& cells) {
  add(*state_, {atoms}, cells);
}

void RDF::accumulate(const Positions& atoms, const Positions& others,
                     const std::vector<Cell>& cells) {
  add(*state_, {atoms, others}, cells);
}

void RDF::merge(const RDF& other) {
  translated([&] { state_->merge(*other.state_); });
}

void RDF::reset() {
  translated([&] { state_->reset(); });
}

std::vector<double> RDF::r() const {
  return translated([&] { return state_->result().geometry().centres(); });
}

std::vector<double> RDF::edges() const {
  return translated([&] { return state_->result().geometry().edges(); });
}

std::vector<std::uint64_t> RDF::counts() const {
  return translated([&] {
    const Result& result = state_->result();
    return result.geometry().reported(result.total().counts);
  });
}

std::size_t RDF::frames() const {
  return state_->frames();
}

std::size_t RDF::size() const {
  return translated([&] { return state_->result().rdfs.size(); });
}

std::string RDF::label(const std::string& name, std::size_t rdf) const {
  return translated([&] { return api::label_named(state_->result(), rdf, name); });
}

std::vector<double> RDF::column(const std::string& name, std::size_t rdf) const {
  return translated([&] { return api::column_named(state_->result(), rdf, name); });
}

double RDF::value(const std::string& name, std::size_t rdf) const {
  return translated([&] { return api::value_named(state_->result(), rdf, name); });
}

std::vector<std::string> RDF::warnings() const {
  return transformed(translated([&] { return api::warnings_and_notes(state_->result()); }),
                     [](const Message& warning) { return warning.spelled(api::spell_member); });
}

std::string RDF::backend() const {
  return translated([&] { return state_->result().stats.backend; });
}

std::string RDF::device() const {
  return translated([&] { return state_->result().stats.device; });
}

void RDF::save(const std::string& path) const {
  translated([&] { gofr::save(state_->result(), std::array{output_for(path)}); });
}

}  // namespace gofr
