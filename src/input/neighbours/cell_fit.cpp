#include "gofr/input/neighbours/cell_fit.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "gofr/core/batch.hpp"
#include "gofr/core/error.hpp"
#include "gofr/input/neighbours/query.hpp"

namespace gofr {
namespace {

// These lengths are in spacings. Pairs are close up to the first, and in contact up to the second.
constexpr double close_range = 0.8;
constexpr double contact_range = 1.2;
constexpr double slice_thickness = 3;

// About so many atoms of a frame are searched, and more only if some of those overlap.
constexpr std::size_t first_search = 1000;
constexpr std::size_t second_search = 50'000;

// So many atoms tell where all lie.
constexpr std::size_t scatter_sample = 512;

// The last shell has all pairs under 0.03 spacings, which is shorter than any bond.
constexpr double shell_ratio = 1.06;
constexpr std::size_t shell_count = 57;

// The lengths of one kind of bond stay within this many shells.
constexpr std::size_t shells_of_a_bond = 5;

// In Å. The bond of H₂ has 0.74.
constexpr double shortest_bond = 0.6;

// A surprise of 15 is a chance of 3e-7.
constexpr double proof = 15;

// So much of it must be left without the pairs that may be bonds.
constexpr double proof_besides_bonds = 5;
constexpr double proof_if_doubted = 2;

/// The step between indices that gives at most `most` of `count`. It shares no factor with the
/// sizes of the usual solvents, so it meets each of their atoms.
std::size_t sample_step(std::size_t count, std::size_t most) {
  std::size_t step = ceil_div(count, most);
  while (std::gcd(step, std::size_t{30}) != 1) ++step;
  return step;
}

Vec3d middle_of(std::span<const Vec3f> positions) {
  const std::size_t step = sample_step(positions.size(), scatter_sample);
  const auto count = static_cast<double>(ceil_div(positions.size(), step));
  Vec3d middle{};
  for (std::size_t i = 0; i < positions.size(); i += step) {
    middle = middle + 1 / count * vec_cast<double>(positions[i]);
  }
  return middle;
}

double fourth_distance(Vec3f centre, std::span<const Vec3f> positions) {
  // The centre itself is the nearest.
  std::array<float, 5> squares{};
  squares.fill(INFINITY);
  for (const Vec3f position : positions) {
    const Vec3f d = position - centre;
    if (const float square = d.x * d.x + d.y * d.y + d.z * d.z; square < squares.back()) {
      squares.back() = square;
      std::ranges::sort(squares);
    }
  }
  return std::sqrt(squares.back());
}

/// The atoms whose x and y are within `reach` of those of `through`.
std::vector<Vec3f> column_of(std::span<const Vec3f> positions, Vec3f through, float reach) {
  std::vector<Vec3f> column;
  std::ranges::copy_if(positions, std::back_inserter(column), [=](Vec3f p) {
    return std::abs(p.x - through.x) < reach && std::abs(p.y - through.y) < reach;
  });
  return column;
}

/// It uses no images, so it does not depend on the cell that is being judged. That only sets the
/// width of the column that stands for a large frame.
double usual_spacing(std::span<const Vec3f> positions, const Cell& cell) {
  constexpr std::size_t centres = 7;
  std::span<const Vec3f> middles = positions;
  std::vector<Vec3f> column;
  std::vector<Vec3f> core;
  if (positions.size() > 8 * first_search) {
    const Vec3f through = vec_cast<float>(middle_of(positions));
    const auto mean =
        static_cast<float>(std::cbrt(cell.volume() / static_cast<double>(positions.size())));
    column = column_of(positions, through, 4 * mean);
    core = column_of(column, through, 2 * mean);
  }
  // A sparser column has met vapour, or atoms that are unwrapped.
  if (core.size() > 16 * centres) {
    positions = column;
    middles = core;
  }
  std::array<double, centres> found{};
  for (std::size_t k = 0; k < centres; ++k) {
    found[k] = fourth_distance(middles[(2 * k + 1) * middles.size() / (2 * centres)], positions);
  }
  std::ranges::sort(found);
  return found[centres / 2];
}

/// The whole numbers of cell vectors that come nearest to a displacement.
Vec3d image_of(Vec3d displacement, const Lattice& lattice) {
  const Vec3d f = lattice.reciprocal * displacement;
  return {std::rint(f.x), std::rint(f.y), std::rint(f.z)};
}

/// The chance that two atoms lie in different images of a cell around their middle. It is 0 for
/// wrapped atoms, and nears 1 as unwrapped ones drift apart.
double share_in_other_images(std::span<const Vec3f> positions, const Lattice& lattice) {
  const std::size_t step = sample_step(positions.size(), scatter_sample);
  const auto count = static_cast<double>(ceil_div(positions.size(), step));
  const Vec3d middle = middle_of(positions);
  std::map<std::array<double, 3>, double> shares;
  for (std::size_t i = 0; i < positions.size(); i += step) {
    const Vec3d image = image_of(vec_cast<double>(positions[i]) - middle, lattice);
    shares[{image.x, image.y, image.z}] += 1 / count;
  }
  double same = 0;
  for (const auto& [image, share] : shares) same += share * share;
  return 1 - same;
}

struct NearPair {
  std::array<std::size_t, 2> atoms;
  double distance;
  bool crosses;
};

/// Marks the atoms that lie within half of `share` of a whole height. Float32 lets it be
/// vectorised.
GOFR_FMA_CLONES void mark_layer(std::span<const Vec3f> all, Vec3f through, Vec3f normal,
                                float share, std::uint8_t* __restrict marks) {
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Vec3f d = all[i] - through;
    const float height = normal.x * d.x + normal.y * d.y + normal.z * d.z;
    // The constant rounds to a whole number, and needs no call.
    marks[i] = std::abs(height - (height + 0x1.8p23F - 0x1.8p23F)) <= share / 2 ? 1 : 0;
  }
}

/// Ghost atoms lie side by side at the origin, and overlap with whatever passes there.
bool is_parked(std::span<const Vec3f> all, std::size_t i) {
  const auto is_zero = [&](std::size_t k) { return k < all.size() && all[k] == Vec3f{}; };
  return is_zero(i) && (is_zero(i - 1) || is_zero(i + 1));
}

/// A thin, periodic layer of the atoms. It lies aslant, so that it cuts every face of the cell.
class SlantedSlice {
 public:
  SlantedSlice(const Cell& cell, std::span<const Vec3f> all, Vec3f through, double thickness,
               std::size_t fewest_atoms)
      : cell_(cell), lattice_(make_lattice(cell)) {
    const Vec3d normal = lattice_.reciprocal.a + lattice_.reciprocal.b + lattice_.reciprocal.c;
    const double share = std::max(thickness * length(normal), static_cast<double>(fewest_atoms) /
                                                                  static_cast<double>(all.size()));
    const double kept = most_per_fewest * static_cast<double>(fewest_atoms) /
                        (share * static_cast<double>(all.size()));
    std::vector<std::uint8_t> marks(all.size());
    mark_layer(all, through, vec_cast<float>(normal), static_cast<float>(share), marks.data());
    const std::string_view marked(reinterpret_cast<const char*>(marks.data()), marks.size());
    const Vec3d patches = 1 / (2 * thickness) * cell.widths();
    for (std::size_t i = marked.find('\1'); i < all.size(); i = marked.find('\1', i + 1)) {
      if (is_parked(all, i) || (kept < 1 && lot_of(all[i], patches) > kept)) continue;
      atoms_.push_back(i);
      positions_.push_back(all[i]);
    }
  }

  [[nodiscard]] std::size_t size() const { return atoms_.size(); }

  /// For at most `centres` atoms, calls `visit` with a vector of their pairs within `range`. It
  /// stops early in a crowd.
  template <class Visit>
  void for_centres(double range, std::size_t centres, const Visit& visit) const {
    const std::size_t most_pairs = 16 * centres;
    const std::size_t step = sample_step(size(), centres);
    std::vector<Vec3f> sampled(ceil_div(size(), step));
    for (std::size_t k = 0; k < sampled.size(); ++k) sampled[k] = positions_[k * step];
    std::vector<NearPair> pairs;
    std::size_t total = 0;
    NeighbourQuery(positions_, cell_, Bins::with_count(range, 1))
        .in_order(sampled, [&](std::int32_t k, std::span<const std::int32_t> found) {
          const std::size_t i = k * step;
          pairs.clear();
          for (const std::size_t j : found) {
            if (j != i) pairs.push_back(pair_of(std::min(i, j), std::max(i, j)));
          }
          visit(pairs);
          return (total += found.size()) < most_pairs;
        });
  }

 private:
  /// A larger slice keeps only scattered patches, since sorting its atoms is most of the cost.
  static constexpr double most_per_fewest = 12;

  /// A number below 1 that is the same throughout a patch, of which a and b have about so many.
  [[nodiscard]] double lot_of(Vec3f position, Vec3d patches) const {
    const Vec3d f = lattice_.reciprocal * vec_cast<double>(position);
    const auto fraction = [](double x) { return x - std::floor(x); };
    // The shift lets patches straddle the faces, and the irrational factors spread the lots evenly.
    const auto patch = [&](double x, double count) {
      return std::floor(fraction(x + 0.5 / count) * count);
    };
    return fraction(0.7548776662 * patch(f.x, patches.x) + 0.5698402910 * patch(f.y, patches.y));
  }

  [[nodiscard]] NearPair pair_of(std::size_t i, std::size_t j) const {
    const Vec3d d = vec_cast<double>(positions_[j]) - vec_cast<double>(positions_[i]);
    const Vec3d image = image_of(d, lattice_);
    const Matrix3& m = lattice_.vectors;
    const Vec3d nearest = d - (image.x * m.a + image.y * m.b + image.z * m.c);
    return {{atoms_[i], atoms_[j]}, length(nearest), image != Vec3d{}};
  }

  Cell cell_;
  Lattice lattice_;
  std::vector<std::size_t> atoms_;
  std::vector<Vec3f> positions_;
};

/// An axis that is too short to search, as in two dimensions, is left out of the check.
Cell without_thin_axes(Cell cell, double range) {
  const Vec3d w = cell.widths();
  const std::array widths{w.x, w.y, w.z};
  for (std::size_t k = 0; k < widths.size(); ++k) {
    cell.periodic[k] = cell.periodic[k] && widths[k] > 2 * range;
  }
  return cell;
}

std::size_t shell_of(double share_of_range) {
  const double steps = -std::log(share_of_range) / std::log(shell_ratio);
  return static_cast<std::size_t>(std::clamp(steps, 0.0, shell_count - 1.0));
}

}  // namespace

std::string Overlap::describe(const std::string& length_unit) const {
  return fmt::format(
      "the cell does not fit the atoms, which overlap through its faces and nowhere else: those "
      "with indices {} and {} come within {:.2g} {}",
      atoms[0], atoms[1], distance, length_unit);
}

void CellFit::add(std::size_t frame, const Cell& whole_cell, std::span<const Vec3f> positions) {
  constexpr std::size_t fewest_atoms = 5;
  if (positions.size() < fewest_atoms) return;
  whole_cell.check();
  check_positions(whole_cell, positions);
  // Where nearly all pairs cross, it says nothing that the close ones do.
  const double scattered = share_in_other_images(positions, make_lattice(whole_cell));
  if (scattered > 0.97) return;
  if (spacing_ == 0) spacing_ = usual_spacing(positions, whole_cell);
  const Cell cell = without_thin_axes(whole_cell, close_range * spacing_);
  if (spacing_ == 0 || std::isinf(cell.largest_rmax())) return;
  const Vec3f through = positions[(positions.size() / 2 + frame) % positions.size()];
  const SlantedSlice slice(cell, positions, through, slice_thickness * spacing_, first_search);

  // Contacts show how often a pair crosses by chance. Bonds among them never cross if molecules are
  // whole, so the share of scattered atoms bounds that chance from below.
  std::size_t contacts = 0;
  std::size_t through_faces = 0;
  const double range = close_range * spacing_;
  slice.for_centres(std::min(contact_range * spacing_, cell.largest_rmax()), 256, [&](auto& pairs) {
    for (const NearPair& pair : pairs) {
      contacts += pair.distance >= range ? 1 : 0;
      through_faces += pair.distance >= range && pair.crosses ? 1 : 0;
    }
  });
  contacts_through_faces_ = std::max(contacts_through_faces_, through_faces);
  const double chance = std::max(
      scattered, static_cast<double>(through_faces + 1) / static_cast<double>(contacts + 2));

  // A pair inside the cell explains ten that cross, or thrice as many as chance gives. It is met
  // from both its atoms.
  const double weight = std::max(10.0, 3 * chance / (1 - chance)) / 2;
  const auto add_nearest = [&](std::vector<NearPair>& pairs) {
    // The far ends of a molecule that a face cuts would otherwise pass for overlaps.
    constexpr std::size_t most = 4;
    if (pairs.size() > most) std::ranges::sort(pairs, {}, &NearPair::distance);
    for (const NearPair& pair : std::span(pairs).first(std::min(most, pairs.size()))) {
      Shell& shell = shells_[shell_of(pair.distance / range)];
      if (!pair.crosses) shell.explained += weight;
      if (pair.crosses && seen_.insert(pair.atoms).second) {
        shell.add({frame, pair.atoms, pair.distance}, chance);
      }
    }
  };
  shells_.resize(shell_count);
  CellFit before = *this;
  slice.for_centres(range, 4 * first_search, add_nearest);
  if (slice.size() == positions.size() || !is_open()) return;
  *this = std::move(before);
  SlantedSlice(cell, positions, through, slice_thickness * spacing_, second_search)
      .for_centres(range, second_search, add_nearest);
}

void CellFit::Shell::add(const Overlap& overlap, double chance) {
  ++crossing;
  surprise -= std::log(chance);
  if (!closest || overlap.distance < closest->distance) closest = overlap;
}

bool CellFit::is_unexplained(std::size_t shell) const {
  double explained = 0;
  for (std::size_t k = shell > 0 ? shell - 1 : 0; k <= shell + 1 && k < shells_.size(); ++k) {
    explained += shells_[k].explained;
  }
  return static_cast<double>(shells_[shell].crossing) > explained;
}

std::optional<Overlap> CellFit::misfit(bool doubted) const {
  std::array<double, shell_count> surprises{};
  std::optional<Overlap> closest;
  for (std::size_t k = 0; k < shells_.size(); ++k) {
    if (!is_unexplained(k)) continue;
    surprises[k] = shells_[k].surprise;
    closest = shells_[k].closest;
  }
  // One kind of bond may rightly lie across a face and nowhere else, as the hydrogens under a slab
  // at z = 0 do. So the strongest run of shells is set aside.
  double of_a_bond = 0;
  for (std::size_t k = 0; k + shells_of_a_bond < shell_count; ++k) {
    const auto run = std::span(surprises).subspan(k, shells_of_a_bond);
    of_a_bond = std::max(of_a_bond, std::reduce(run.begin(), run.end()));
  }
  const double all = std::reduce(surprises.begin(), surprises.end());
  const double rest = all - of_a_bond;
  if (!doubted) return all > proof && rest > proof_besides_bonds ? closest : std::nullopt;
  const bool is_impossible = closest && closest->distance < shortest_bond;
  return rest > proof_if_doubted || is_impossible ? closest : std::nullopt;
}

bool CellFit::is_confirmed() const {
  constexpr std::size_t fewest_contacts = 40;
  return overlaps() == 0 && contacts_through_faces_ >= fewest_contacts;
}

std::size_t CellFit::overlaps() const {
  std::size_t count = 0;
  for (std::size_t k = 0; k < shells_.size(); ++k) {
    count += is_unexplained(k) ? shells_[k].crossing : 0;
  }
  return count;
}

}  // namespace gofr
