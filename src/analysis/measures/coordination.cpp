// The coordination number at a chosen distance, and its distribution.
#include "gofr/analysis/measures/measure.hpp"

namespace gofr {
namespace {

// These tallies hold the centres by their number of neighbours, and the reverse.
constexpr const char* centres_by_neighbours = "centres_by_neighbours";
constexpr const char* neighbours_by_centres = "neighbours_by_centres";

class CoordinationMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.cutoff.has_value(); }

  void check(const Spec& spec) const override { check_length("the cutoff", *spec.cutoff); }

  void check_cell(const Spec& spec, const Cell& cell) const override {
    if (cell.allows(*spec.cutoff)) return;
    throw Error(compose("{} {:g} is past half the cell's smallest width; use one of at most {:.8g}",
                        option("cutoff"), *spec.cutoff, cell.largest_rmax()));
  }

  [[nodiscard]] std::optional<Question> question(const Spec& spec) const override {
    return NeighbourNumbers{*spec.cutoff, !spec.counts_pairs()};
  }

  void add(const Term& term, RdfSums& sums) const override {
    sums.tallies[centres_by_neighbours] += trimmed(term.answer[0]);
    sums.tallies[neighbours_by_centres] += trimmed(term.answer[1]);
  }

  [[nodiscard]] Texts tally_names() const override {
    return {centres_by_neighbours, neighbours_by_centres};
  }

  [[nodiscard]] std::optional<std::string> damage(const Result& /*result*/,
                                                  const RdfSums& sums) const override {
    if (sums.tallies[centres_by_neighbours].total() == sums.ref_atoms &&
        sums.tallies[neighbours_by_centres].total() == sums.sel_atoms) {
      return std::nullopt;
    }
    return "each atom's number of neighbours";
  }
};

}  // namespace

const Measure* coordination_measure() {
  static const CoordinationMeasure measure;
  return &measure;
}

}  // namespace gofr
