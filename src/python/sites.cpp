// What gofr.mdanalysis.InterRDF_s counts with.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "gofr/core/batch.hpp"
#include "gofr/core/error.hpp"
#include "gofr/input/neighbours/cell_fit.hpp"
#include "gofr/input/neighbours/query.hpp"

namespace gofr::python {
namespace {

template <class T, nb::ssize_t... sizes>
using Array = nb::ndarray<T, nb::shape<sizes...>, nb::c_contig, nb::device::cpu>;
using Points = Array<const float, -1, 3>;

std::span<const Vec3f> checked(const Points& points, const Cell& cell) {
  const std::span all(static_cast<const Vec3f*>(static_cast<const void*>(points.data())),
                      points.shape(0));
  check_positions(cell, all);
  return all;
}

/// Adds a frame to a histogram for each single pair of atoms. Those are float64 because
/// MDAnalysis's are. Returns the cell's volume, and whether the range passes half the cell.
std::pair<double, bool> add_frame(const Points& first, const Points& second,
                                  const Array<const double, 6>& box, bool periodic, double rmin,
                                  double rmax, std::int64_t bins,
                                  const Array<double, -1, -1, -1>& counts) {
  Cell cell = checked_cell({box(0), box(1), box(2)}, {box(3), box(4), box(5)});
  cell.periodic.fill(periodic);
  const Images images = cell.allows(rmax) ? Images::minimum : Images::all;
  range_check_for(images)(cell, rmax);
  if (first.shape(0) != counts.shape(0) || second.shape(0) != counts.shape(1))
    throw UsageError("the positions do not fit the histograms");
  const nb::gil_scoped_release release;
  const Bins shells = Bins::with_range(rmin, rmax, bins);
  const auto size = static_cast<std::int32_t>(counts.shape(2));
  // Each histogram has the last of the shells.
  const std::int32_t below = shells.count - size;
  NeighbourQuery(checked(second, cell), cell, shells, {images})
      .each(checked(first, cell), [&](const Neighbours& found) {
        double* row = counts.data() + found.point * counts.shape(1) * size;
        for (std::size_t k = 0; k < found.atoms.size(); ++k) {
          if (found.bins[k] >= below)
            ++row[std::int64_t{found.atoms[k]} * size + found.bins[k] - below];
        }
      });
  return {cell.volume(), images == Images::all};
}

/// Says so if the cell does not fit one frame's atoms. What is not usable is left to the count.
std::optional<std::string> misfit(const Points& points, const Array<const double, 6>& box) try {
  const Cell cell = checked_cell({box(0), box(1), box(2)}, {box(3), box(4), box(5)});
  CellFit fit;
  fit.add(0, cell, checked(points, cell));
  const std::optional<Overlap> overlap = fit.misfit();
  return overlap ? std::optional(overlap->describe("Å")) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

void bind_sites(nb::module_& module) {
  using namespace nb::literals;
  module.def("count_site_pairs", add_frame, "first"_a, "second"_a, "cell"_a, "periodic"_a, "rmin"_a,
             "rmax"_a, "bins"_a, "counts"_a.noconvert());
  module.def("misfit", misfit, "positions"_a, "cell"_a);
}

}  // namespace gofr::python
