// The points are cut into ever smaller boxes, and each box keeps only those candidates of its
// parent that matter to some place in it. This needs no table of cells, so a drop in a vast cell
// costs no more than a liquid. Distances are taken in float32, and `Search::bin_of` decides those
// that are too close to an edge. Highway compiles this file once for each instruction set.
#include "gofr/input/neighbours/octree.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gofr/input/neighbours/octree.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "gofr/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gofr::octree::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace vectors = gofr::vectors::HWY_NAMESPACE;
constexpr vectors::Floats floats;
static_assert(hn::MaxLanes(floats) <= max_lanes);
constexpr hn::RebindToSigned<decltype(floats)> ints;
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;

// For the nearest, a box with no more points, or no more candidates, is not worth cutting.
constexpr std::size_t fewest_points = 200;
constexpr std::size_t fewest_candidates = 100;
// With more points, and few candidates, a box is cut in four along each side, and not in two.
constexpr std::size_t many_points = 2000;
constexpr std::size_t most_parts = 64;
constexpr std::size_t points_worth_threads = 50'000;
// So many distances take about a millisecond.
constexpr std::size_t distances_of_a_task = 4'000'000;
// A bunch of lists ends with so many points, or once it has so many neighbours.
constexpr std::size_t points_of_a_bunch = 64;
constexpr std::size_t hits_of_a_bunch = 512;

struct Box {
  Vec3f centre;
  Vec3f half;
};

HWY_INLINE float square(Vec3f v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

/// The points from `first` on. The last fills any lanes that are left.
HWY_INLINE void load(std::span<const Point> points, std::size_t first, Floats& x, Floats& y,
                     Floats& z) {
  std::array<Point, max_lanes> padded;  // NOLINT(*-member-init)
  const Point* from = &points[first];
  if (first + hn::Lanes(floats) > points.size()) {
    for (std::size_t i = 0; i < hn::Lanes(floats); ++i)
      padded[i] = points[smaller(first + i, points.size() - 1)];
    from = padded.data();
  }
  Floats indices;
  hn::LoadInterleaved4(floats, &from->position.x, x, y, z, indices);
}

HWY_INLINE Floats load(const Candidates& all, std::size_t axis, std::size_t k, float origin) {
  return hn::Sub(hn::LoadU(floats, all.column(axis) + k), hn::Set(floats, origin));
}

Box box_around(std::span<const Point> points) {
  Floats x0, y0, z0;
  load(points, 0, x0, y0, z0);
  Floats x1 = x0, y1 = y0, z1 = z0;
  for (std::size_t i = hn::Lanes(floats); i < points.size(); i += hn::Lanes(floats)) {
    Floats x, y, z;
    load(points, i, x, y, z);
    x0 = hn::Min(x0, x), y0 = hn::Min(y0, y), z0 = hn::Min(z0, z);
    x1 = hn::Max(x1, x), y1 = hn::Max(y1, y), z1 = hn::Max(z1, z);
  }
  const auto least = [](Floats v) HWY_ATTR { return hn::GetLane(hn::MinOfLanes(floats, v)); };
  const auto most = [](Floats v) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(floats, v)); };
  const Vec3f from{least(x0), least(y0), least(z0)};
  const Vec3f to{most(x1), most(y1), most(z1)};
  return {0.5F * (from + to), 0.5F * (to - from)};
}

std::size_t nearest_to(Vec3f place, const Candidates& all) {
  Floats least = hn::Set(floats, INFINITY);
  auto best = hn::Zero(ints);
  auto numbers = hn::Iota(ints, 0);
  for (std::size_t k = 0; k < all.size(); k += hn::Lanes(floats)) {
    const Floats squares = vectors::sum_of_squares(
        load(all, 0, k, place.x), load(all, 1, k, place.y), load(all, 2, k, place.z));
    best = hn::IfThenElse(hn::RebindMask(ints, hn::Lt(squares, least)), numbers, best);
    least = hn::Min(least, squares);
    numbers = hn::Add(numbers, hn::Set(ints, static_cast<std::int32_t>(hn::Lanes(floats))));
  }
  const auto is_least = hn::RebindMask(ints, hn::Eq(least, hn::MinOfLanes(floats, least)));
  return hn::GetLane(hn::MaxOfLanes(ints, hn::IfThenElseZero(is_least, best)));
}

class Octree {
 public:
  Octree(const Search& search, float doubt)
      : search_(search), doubt_(doubt), reach_(static_cast<float>(search.bins.rmax) + doubt) {}

  /// `candidates` has room for all the `parents`, and takes those that are kept.
  void descend(std::span<Point> points, Point* spare, const Candidates& parents,
               Candidates& candidates) const {
    if (points.empty()) return;
    const Box box = box_around(points);
    const bool for_nearest = search_.wanted == Wanted::nearest;
    const Vec3f nearest =
        for_nearest ? parents.position(nearest_to(box.centre, parents)) - box.centre : Vec3f{};
    // Where there is only one bin, as for a selection by distance, most boxes end here.
    if (for_nearest && std::sqrt(square(nearest)) + std::sqrt(square(box.half)) + 2 * doubt_ <
                           search_.bins.edge(1)) {
      for (const Point& point : points) search_.found[point.index] = 0;
      return;
    }
    for_nearest ? narrow<true>(parents, box, nearest, candidates)
                : narrow<false>(parents, box, nearest, candidates);
    if (candidates.size() == 0) return;
    if (!is_worth_cutting(box, points.size(), candidates.size()))
      return try_all(points, candidates);
    const Parts parts =
        cut(points, box, points.size() > many_points + 4 * candidates.size() ? 4 : 2, spare);
    const auto into = [&](std::size_t from, std::size_t to) HWY_ATTR {
      Candidates room(candidates.size());
      for (std::size_t k = from; k < to; ++k) {
        descend({spare + parts.starts[k], spare + parts.starts[k + 1]},
                points.data() + parts.starts[k], candidates, room);
      }
    };
    const bool is_long = points.size() * candidates.size() > 16 * distances_of_a_task;
    if (is_long) search_.check_stop();
    if (!is_long && points.size() < points_worth_threads) return into(0, parts.count);
    tbb::parallel_for({}, parts.count, [&](std::size_t k) HWY_ATTR { into(k, k + 1); });
  }

 private:
  struct Parts {
    std::size_t count;
    std::array<std::uint32_t, most_parts + 1> starts;
  };

  /// A cut spares each point the candidates that only the other parts reach. It costs as much as
  /// about 80 distances for each point and each candidate, and 6,000 for the eight new boxes.
  [[nodiscard]] bool is_worth_cutting(const Box& box, std::size_t points,
                                      std::size_t candidates) const {
    if (std::max({box.half.x, box.half.y, box.half.z}) <= doubt_) return false;
    if (search_.wanted == Wanted::nearest)
      return points > fewest_points && candidates > fewest_candidates;
    const auto kept = [&](float half) { return (half / 2 + reach_) / (half + reach_); };
    const float spared = (1 - kept(box.half.x) * kept(box.half.y) * kept(box.half.z)) *
                         (search_.wanted == Wanted::list ? 5.0F : 1.0F);
    return spared * static_cast<float>(points * candidates) >
           static_cast<float>(80 * (points + candidates) + 6000);
  }

  // Keeps the candidates that are in range of the box. For the nearest, more can go.
  //
  // Let b be the candidate that is nearest to the box's centre, which is the origin here. From a
  // place p, another candidate c is further than b by |p − c|² − |p − b|² = c² − b² − 2 p·(c − b).
  // That is least at a corner. If it is clearly positive even there, c is the nearest to no place
  // in the box.
  template <bool for_nearest>
  void narrow(const Candidates& all, Box box, Vec3f b, Candidates& kept) const {
    const Vec3f half = box.half + Vec3f{doubt_, doubt_, doubt_};
    const float bound = square(b) + 8 * doubt_ * (reach_ + 2 * std::sqrt(square(half)));
    const float lowest_x = search_.shift ? box.centre.x - half.x - doubt_ : -INFINITY;
    const float limit = reach_ * reach_;
    const std::array from{all.column(0), all.column(1), all.column(2)};
    const std::array to{kept.column(0), kept.column(1), kept.column(2)};
    const std::array atoms{all.atoms(), kept.atoms()};
    std::size_t size = 0;
    for (std::size_t k = 0, end = all.size(); k < end; k += hn::Lanes(floats)) {
      Floats lead = hn::Zero(floats);
      Floats gap = hn::Zero(floats);
      const auto add_axis = [&](const float* column, float centre, float best,
                                float width) HWY_ATTR {
        const Floats own = hn::LoadU(floats, column + k);
        const Floats at = hn::Sub(own, hn::Set(floats, centre));
        const Floats apart = hn::Abs(hn::Sub(at, hn::Set(floats, best)));
        const Floats outside =
            hn::Max(hn::Sub(hn::Abs(at), hn::Set(floats, width)), hn::Zero(floats));
        lead = hn::NegMulAdd(hn::Set(floats, 2 * width), apart, hn::MulAdd(at, at, lead));
        gap = hn::MulAdd(outside, outside, gap);
        return own;
      };
      const Floats x = add_axis(from[0], box.centre.x, b.x, half.x);
      const Floats y = add_axis(from[1], box.centre.y, b.y, half.y);
      const Floats z = add_axis(from[2], box.centre.z, b.z, half.z);
      const std::uint32_t keep =
          vectors::bits_of(floats, hn::And(for_nearest ? hn::Le(lead, hn::Set(floats, bound))
                                                       : hn::Ge(x, hn::Set(floats, lowest_x)),
                                           hn::Le(gap, hn::Set(floats, limit))));
      const Ints lanes = vectors::lanes_in(keep);
      vectors::store_lanes(x, lanes, to[0] + size);
      vectors::store_lanes(y, lanes, to[1] + size);
      vectors::store_lanes(z, lanes, to[2] + size);
      vectors::store_lanes(hn::LoadU(ints, atoms[0] + k), lanes, atoms[1] + size);
      size += std::popcount(keep);
    }
    kept.close(size);
  }

  /// Sorts the points into parts, by cutting the longest side of the box into `most`.
  static Parts cut(std::span<Point> points, const Box& box, float most, Point* sorted) {
    const float longest = std::max({box.half.x, box.half.y, box.half.z});
    const auto slices = [&](float half) {
      return std::max(1.0F, std::round(most * half / longest));
    };
    const Vec3f counts{slices(box.half.x), slices(box.half.y), slices(box.half.z)};
    const auto slice = [](Floats at, float centre, float half, float count) HWY_ATTR {
      const Floats scale = hn::Set(floats, count > 1 ? count / (2 * half) : 0);
      const Floats place =
          hn::MulAdd(hn::Sub(at, hn::Set(floats, centre)), scale, hn::Set(floats, count / 2));
      return hn::Floor(hn::Min(hn::ZeroIfNegative(place), hn::Set(floats, count - 1)));
    };
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    const auto places = std::make_unique_for_overwrite<std::int32_t[]>(points.size() + max_lanes);
    for (std::size_t i = 0; i < points.size(); i += hn::Lanes(floats)) {
      Floats x, y, z;
      load(points, i, x, y, z);
      Floats part = slice(z, box.centre.z, box.half.z, counts.z);
      part =
          hn::MulAdd(part, hn::Set(floats, counts.y), slice(y, box.centre.y, box.half.y, counts.y));
      part =
          hn::MulAdd(part, hn::Set(floats, counts.x), slice(x, box.centre.x, box.half.x, counts.x));
      hn::StoreU(hn::ConvertTo(ints, part), ints, &places[i]);
    }
    Parts parts{static_cast<std::size_t>(counts.x * counts.y * counts.z), {}};
    auto& starts = parts.starts;
    for (std::size_t i = 0; i < points.size(); ++i) ++starts[places[i]];
    std::inclusive_scan(starts.begin(), starts.begin() + parts.count + 1, starts.begin());
    for (std::size_t i = 0; i < points.size(); ++i) sorted[--starts[places[i]]] = points[i];
    return parts;
  }

  void try_all(std::span<const Point> points, const Candidates& all) const {
    const std::size_t size = ceil_div(distances_of_a_task, all.size() * max_lanes) * max_lanes;
    if (points.size() > size) {
      return tbb::parallel_for({}, ceil_div(points.size(), size), [&](std::size_t k) HWY_ATTR {
        search_.check_stop();
        try_all(points.subspan(k * size, smaller(size, points.size() - k * size)), all);
      });
    }
    if (search_.wanted == Wanted::list) return list(points, all);
    for (std::size_t i = 0; i < points.size(); i += hn::Lanes(floats)) {
      Floats x, y, z;
      load(points, i, x, y, z);
      const auto to = [&](std::size_t k) HWY_ATTR {
        const Vec3f c = all.position(k);
        return vectors::sum_of_squares(hn::Sub(x, hn::Set(floats, c.x)),
                                       hn::Sub(y, hn::Set(floats, c.y)),
                                       hn::Sub(z, hn::Set(floats, c.z)));
      };
      const std::span some = points.subspan(i, smaller(hn::Lanes(floats), points.size() - i));
      if (search_.wanted == Wanted::nearest) {
        find_nearest(some, all, to);
      } else {
        count(some, all, to);
      }
    }
  }

  /// Returns the bins of some distances, with −1 where float32 cannot decide.
  [[nodiscard]] HWY_INLINE Ints bins_of(Floats distances) const {
    const Bins& bins = search_.bins;
    const auto at = [&](float shift) HWY_ATTR {
      const Floats place = hn::MulAdd(hn::Add(distances, hn::Set(floats, shift)),
                                      hn::Set(floats, static_cast<float>(bins.scale)),
                                      hn::Set(floats, static_cast<float>(bins.offset)));
      return hn::ConvertTo(ints, hn::Min(hn::ZeroIfNegative(place),
                                         hn::Set(floats, static_cast<float>(bins.count))));
    };
    const Ints low = at(-doubt_);
    return hn::IfThenElse(hn::Eq(low, at(doubt_)), low, hn::Set(ints, -1));
  }

  /// Each lane takes a point, and `to` gives their squared distances to a candidate.
  template <class To>
  HWY_INLINE void find_nearest(std::span<const Point> points, const Candidates& all,
                               const To& to) const {
    Floats least = hn::Set(floats, INFINITY);
    for (std::size_t k = 0; k < all.size(); k += 2)
      least = hn::Min(least, hn::Min(to(k), to(k + 1)));
    std::array<std::int32_t, max_lanes> bins;  // NOLINT(*-member-init)
    std::array<float, max_lanes> distances;    // NOLINT(*-member-init)
    hn::StoreU(bins_of(hn::Sqrt(least)), ints, bins.data());
    hn::StoreU(hn::Sqrt(least), floats, distances.data());
    for (std::size_t lane = 0; lane < points.size(); ++lane) {
      const Point& point = points[lane];
      search_.found[point.index] =
          bins[lane] >= 0 ? bins[lane] : decide(point, distances[lane] + 2 * doubt_, all).nearest;
    }
  }

  template <class To>
  HWY_INLINE void count(std::span<const Point> points, const Candidates& all, const To& to) const {
    const float sure = larger(reach_ - 2 * doubt_, 0.0F);
    // A true comparison is −1.
    const auto below = [](Floats squares, float distance) HWY_ATTR {
      const auto is_below = hn::Lt(squares, hn::Set(floats, distance * distance));
      return hn::VecFromMask(ints, hn::RebindMask(ints, is_below));
    };
    Ints fewest = hn::Zero(ints);
    Ints most = hn::Zero(ints);
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Floats squares = to(k);
      fewest = hn::Sub(fewest, below(squares, sure));
      most = hn::Sub(most, below(squares, reach_));
    }
    std::array<std::int32_t, max_lanes> numbers;  // NOLINT(*-member-init)
    hn::StoreU(hn::IfThenElse(hn::Eq(fewest, most), most, hn::Set(ints, -1)), ints, numbers.data());
    for (std::size_t lane = 0; lane < points.size(); ++lane) {
      const Point& point = points[lane];
      search_.found[point.index] =
          numbers[lane] >= 0 ? numbers[lane] : decide(point, reach_, all).number;
    }
  }

  /// Here the lanes take the candidates, and those in range are packed to the front. The hits of a
  /// bunch of points lie side by side, so that all later loops are long.
  void list(std::span<const Point> points, const Candidates& all) const {
    const std::size_t room = all.size() + hits_of_a_bunch;
    const Candidates hits(room);
    float* squares = hits.column(0);
    std::int32_t* places = hits.atoms();
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    const auto bins = std::make_unique_for_overwrite<std::int32_t[]>(room + max_lanes);
    std::array<const Point*, points_of_a_bunch> owners;  // NOLINT(*-member-init)
    std::array<std::size_t, points_of_a_bunch> ends;     // NOLINT(*-member-init)
    std::array<Neighbours, points_of_a_bunch> bunch;     // NOLINT(*-member-init)
    for (std::size_t i = 0; i < points.size();) {
      std::size_t count = 0;
      std::size_t size = 0;
      for (; i < points.size() && count < points_of_a_bunch && size < hits_of_a_bunch; ++i) {
        const Vec3f point = points[i].position;
        const std::size_t own = search_.shift
                                    ? pack_hits<true>(point, all, squares + size, places + size)
                                    : pack_hits<false>(point, all, squares + size, places + size);
        owners[count] = &points[i];
        ends[count] = size += own;
        count += own > 0 ? 1 : 0;
      }
      std::size_t owner = 0;
      const bool all_in_range = find_bins(squares, size, bins.get(), [&](std::size_t h) HWY_ATTR {
        while (ends[owner] <= h) ++owner;
        return exact_bin(*owners[owner], all, places[h]);
      });
      for (std::size_t h = 0; h < size; ++h) places[h] = all.atoms()[places[h]];
      std::size_t filled = 0;
      for (std::size_t k = 0, start = 0; k < count; start = ends[k++]) {
        std::size_t kept = all_in_range ? ends[k] : start;
        for (std::size_t h = kept; h < ends[k]; ++h) {
          places[kept] = places[h];
          bins[kept] = bins[h];
          kept += bins[h] < search_.bins.count ? 1 : 0;
        }
        bunch[filled] = {
            owners[k]->index, {places + start, kept - start}, {&bins[start], kept - start}};
        filled += kept > start ? 1 : 0;
      }
      if (filled > 0) (*search_.visit)({bunch.data(), filled});
    }
  }

  /// Asks `exact` for each bin that float32 cannot decide, in order. Returns whether all are in
  /// range.
  template <class Exact>
  HWY_INLINE bool find_bins(const float* squares, std::size_t size, std::int32_t* bins,
                            const Exact& exact) const {
    bool all_in_range = true;
    for (std::size_t k = 0; k < size; k += hn::Lanes(floats)) {
      const Floats own = hn::LoadU(floats, squares + k);
      const Ints found = hn::IfThenElse(hn::RebindMask(ints, hn::Lt(own, hn::Zero(floats))),
                                        hn::Set(ints, -1), bins_of(hn::Sqrt(hn::Abs(own))));
      hn::StoreU(found, ints, bins + k);
      const auto is_open =
          hn::Or(hn::Lt(found, hn::Zero(ints)), hn::Eq(found, hn::Set(ints, search_.bins.count)));
      if (hn::AllFalse(ints, hn::And(hn::FirstN(ints, size - k), is_open))) continue;
      for (std::size_t h = k; h < smaller(size, k + hn::Lanes(floats)); ++h) {
        if (bins[h] < 0) bins[h] = exact(h);
        all_in_range = all_in_range && bins[h] < search_.bins.count;
      }
    }
    return all_in_range;
  }

  /// With `once`, it takes only the candidates at a higher x, and gives a square of −1 to those
  /// whose x is too close to tell.
  template <bool once>
  HWY_INLINE std::size_t pack_hits(Vec3f point, const Candidates& all, float* squares,
                                   std::int32_t* places) const {
    const std::array columns{all.column(0), all.column(1), all.column(2)};
    const Floats limit = hn::Set(floats, reach_ * reach_);
    const Floats doubt = hn::Set(floats, doubt_);
    std::size_t size = 0;
    for (std::size_t k = 0, end = all.size(); k < end; k += hn::Lanes(floats)) {
      const Floats x = hn::Sub(hn::LoadU(floats, columns[0] + k), hn::Set(floats, point.x));
      Floats found = vectors::sum_of_squares(
          x, hn::Sub(hn::LoadU(floats, columns[1] + k), hn::Set(floats, point.y)),
          hn::Sub(hn::LoadU(floats, columns[2] + k), hn::Set(floats, point.z)));
      auto keep = hn::Lt(found, limit);
      if constexpr (once) {
        keep = hn::And(keep, hn::Ge(x, hn::Neg(doubt)));
        found = hn::IfThenElse(hn::Le(x, doubt), hn::Set(floats, -1), found);
      }
      const std::uint32_t bits = vectors::bits_of(floats, keep);
      const Ints lanes = vectors::lanes_in(bits);
      vectors::store_lanes(found, lanes, squares + size);
      hn::StoreU(hn::Add(lanes, hn::Set(ints, static_cast<std::int32_t>(k))), ints, places + size);
      size += std::popcount(bits);
    }
    return size;
  }

  [[nodiscard]] HWY_NOINLINE std::int32_t exact_bin(const Point& point, const Candidates& all,
                                                    std::size_t k) const {
    const std::int32_t atom = all.atoms()[k];
    const Lattice& lattice = search_.lattice;
    const Vec3d nearest = nearest_image(search_.points[point.index], search_.atoms[atom], lattice);
    const Vec3d f =
        lattice.reciprocal * (vec_cast<double>(all.position(k) - point.position) - nearest);
    return search_.bin_of(point.index, atom, nearest,
                          {std::rint(f.x), std::rint(f.y), std::rint(f.z)});
  }

  struct Decision {
    std::int32_t nearest;
    std::int32_t number;
  };

  /// Takes in float64 all the candidates within `reach` of a point that float32 cannot decide.
  [[nodiscard]] HWY_NOINLINE Decision decide(const Point& point, float reach,
                                             const Candidates& all) const {
    Decision found{search_.bins.count, 0};
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (square(all.position(k) - point.position) > reach * reach) continue;
      const std::int32_t bin = exact_bin(point, all, k);
      found = {smaller(found.nearest, bin), found.number + (bin < search_.bins.count ? 1 : 0)};
    }
    return found;
  }

  const Search& search_;
  /// No distance in float32 is further than this from that of `pair_bin`.
  float doubt_;
  float reach_;
};

}  // namespace

void run(std::span<Point> points, Point* spare, const Candidates& all, const Search& search,
         double far_wrap) {
  // Each coordinate is rounded to float32 once. This is twice what that rounding and a distance's
  // arithmetic can lose.
  const Box box = box_around(points);
  const double extent = length(vec_cast<double>(box.centre)) + length(vec_cast<double>(box.half)) +
                        2 * search.bins.rmax;
  Candidates room(all.size());
  Octree(search, static_cast<float>(0x1p-20 * extent + far_wrap)).descend(points, spare, all, room);
}

}  // namespace gofr::octree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gofr::octree {

HWY_EXPORT(run);

void search(std::span<Point> points, Point* spare, const Candidates& all, const Search& search,
            double far_wrap) {
  HWY_DYNAMIC_DISPATCH(run)(points, spare, all, search, far_wrap);
}

}  // namespace gofr::octree
#endif
