// Ties an analysis to the atoms of a trajectory, even where they change from frame to frame.
#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>

#include "gofr/analysis/load.hpp"
#include "gofr/analysis/plan.hpp"

namespace gofr {

using Warn = std::function<void(const std::string&)>;

/// A frame holds a species that the partials were not planned for.
struct UnplannedSpecies : std::exception {};

class Picking {
 public:
  struct Inputs {
    std::optional<std::filesystem::path> topology;
    std::optional<std::filesystem::path> index;
  };

  /// Reads the topology and the index. Throws Error if they lack what the analysis needs, or if a
  /// selection is certain to be empty.
  Picking(Analysis analysis, const Inputs& inputs, Trajectory& trajectory, const Warn& warn);
  Picking(const Picking&) = delete;
  Picking(Picking&&) = delete;
  Picking& operator=(const Picking&) = delete;
  Picking& operator=(Picking&&) = delete;
  ~Picking() = default;

  /// As given, but with residues for molecules where those stand in.
  [[nodiscard]] const Analysis& analysis() const { return analysis_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// It refers to this object. Its selector may throw UnplannedSpecies.
  [[nodiscard]] Layout layout(const Bins& bins) const;

  /// Reads every frame to find all the species, and plans again.
  void plan_for_all(const Frames& frames);

  /// Throws Error for a selection that matched nothing, and warns of an RDF without pairs.
  void check(const Result& result, const Warn& warn) const;

  /// The warning for labels that changed in the frames that were read, if they did.
  [[nodiscard]] std::string change_warning() const;

  /// One for each value in the selections that none of the frames that were read has had.
  [[nodiscard]] std::vector<std::string> unmatched_warnings() const;

 private:
  void settle_molecules(const Warn& warn);
  void warn_of_molecules(const Warn& warn) const;
  void warn_of_selections(const Warn& warn);
  void warn_of_unmatched(const Warn& warn) const;
  void make(IndexGroups index);
  [[nodiscard]] std::shared_ptr<const Selector> selector(std::size_t atoms,
                                                         const std::optional<Topology>& own) const;
  [[noreturn]] void fail_empty(const std::string& selection) const;

  Analysis analysis_;
  Topology topology_;
  bool topology_given_;
  /// Each frame says which atoms it has, and no topology file overrules it.
  bool labelled_ = false;
  /// Each frame says which atoms it has, but a topology file overrules it.
  bool overruled_ = false;
  mutable std::atomic<bool> atoms_changed_ = false;
  /// The values in the selections that have matched no atom so far.
  mutable std::vector<Expression> unmatched_;
  mutable std::mutex unmatched_mutex_;
  std::vector<std::string> species_;
  Plan plan_;
  std::shared_ptr<const Selector> selector_;
};

}  // namespace gofr
