// A row of the pairs in range between some tile atoms and the staged candidates. Packing them first
// spends roots and increments, the costly steps, on those pairs alone.
//
// Highway includes this file once for each instruction set, hence the unusual guard.
#if defined(GOFR_SIMD_ROW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOFR_SIMD_ROW_INL
#undef GOFR_SIMD_ROW_INL
#else
#define GOFR_SIMD_ROW_INL
#endif

#include "counting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gofr::backends::simd::HWY_NAMESPACE {

/// Packing each pair's atoms beside its distance would nearly double the first loop. As they are
/// needed for unsure pairs alone, the row keeps the masks instead, and works the atoms out.
class Row {
 public:
  void clear() { size_ = steps_ = 0; }

  [[nodiscard]] bool is_full() const { return size_ >= full_row || steps_ >= full_steps; }

  /// Appends the pairs of the tile atoms from `first` on. With `own_first`, the candidates begin
  /// with the tile itself, and each atom meets only those after it.
  ///
  /// A step measures the atoms against one vector of candidates. It stores the pairs of the step
  /// before, since a store would wait some 30 cycles for a fresh mask to become a shuffle.
  HWY_INLINE void pack(const TileAtoms& tile, std::size_t first, const Candidates& candidates,
                       bool own_first, float cutoff_squared) {
    const Floats floats;
    const std::size_t lanes = hn::Lanes(floats);
    const auto cutoff = hn::Set(floats, cutoff_squared);
    std::array<Vec3f, atoms_per_pass> atoms{};
    for (std::size_t k = 0; k < atoms_per_pass; ++k) atoms[k] = tile.position(first + k);
    std::size_t size = size_;
    std::size_t steps = steps_;
    std::size_t j = own_first ? first & ~(lanes - 1) : 0;

    // These hold what the last step found for each atom. Scalable vectors cannot go in an array.
    static_assert(atoms_per_pass == 4);
    hn::Vec<Floats> squares0 = cutoff, squares1 = cutoff, squares2 = cutoff, squares3 = cutoff;
    std::array<std::uint64_t, atoms_per_pass> kept{};
    const auto for_each_atom = [&](const auto& visit) HWY_ATTR {
      visit(0, squares0);
      visit(1, squares1);
      visit(2, squares2);
      visit(3, squares3);
    };
    const auto note_last_step = [&] {
      starts_[steps] = static_cast<std::int32_t>(size);
      corners_[steps] = pair_code(first, j - lanes);
      masks_[steps++] =
          kept[0] | kept[1] << max_lanes | kept[2] << 2 * max_lanes | kept[3] << 3 * max_lanes;
    };
    const auto store = [&](std::size_t k, auto squares) HWY_ATTR {
      store_packed(hn::BitCast(Ints(), squares), kept[k], &values_[size]);
      size += hwy::PopCount(kept[k]);
    };
    const auto step = [&](auto stores, auto may_repeat) HWY_ATTR {
      const auto x = hn::Load(floats, &candidates.x[j]);
      const auto y = hn::Load(floats, &candidates.y[j]);
      const auto z = hn::Load(floats, &candidates.z[j]);
      if (stores) note_last_step();
      for_each_atom([&](std::size_t k, auto& squares) HWY_ATTR {
        if (stores) store(k, squares);
        squares = sum_of_squares(hn::Sub(x, hn::Set(floats, atoms[k].x)),
                                 hn::Sub(y, hn::Set(floats, atoms[k].y)),
                                 hn::Sub(z, hn::Set(floats, atoms[k].z)));
        auto keep = hn::Le(squares, cutoff);
        if (may_repeat) {
          const std::size_t repeats = std::max(first + k + 1, j) - j;
          keep = hn::AndNot(hn::FirstN(floats, std::min(repeats, lanes)), keep);
        }
        kept[k] = bits_of(floats, keep);
      });
      j += lanes;
    };

    constexpr std::true_type yes;
    constexpr std::false_type no;
    const std::size_t end = candidates.size;
    step(no, own_first);
    while (own_first && j < std::min(first + atoms_per_pass, end)) step(yes, yes);
    while (j < end) step(yes, no);
    note_last_step();
    for_each_atom(store);
    size_ = size;
    steps_ = steps;
  }

  /// Counts the pairs that are sure, and calls `visit(tile atom, candidate)` for each other one.
  template <class Visit>
  HWY_INLINE void count(const tiling::Bracket& bracket, std::int32_t spare,
                        std::uint32_t* histogram, const Visit& visit) {
    if (!bracket.resolves) {
      unpack_all();
      for (std::size_t place = 0; place < size_; ++place) visit_code(values_[place], visit);
      return;
    }
    count_squares(values_.data(), size_, bracket, spare, histogram, unsure_);
    const bool many = unsure_.size * steps_per_search > steps_;
    if (many) unpack_all();
    std::fill_n(&starts_[steps_], max_lanes, static_cast<std::int32_t>(row_room));
    unsure_.for_each([&](std::int32_t place) HWY_ATTR {
      if (!many) unpack(step_of(place));
      visit_code(values_[place], visit);
    });
  }

 private:
  static constexpr std::size_t full_steps = 256;
  static constexpr std::size_t step_room = full_steps + stage_size / fewest_lanes;
  /// Searching for one pair's step costs about as much as unpacking this many.
  static constexpr std::size_t steps_per_search = 4;

  static constexpr std::int32_t pair_code(std::size_t atom, std::size_t candidate) {
    return static_cast<std::int32_t>(atom << 16U | candidate);
  }

  template <class Visit>
  HWY_INLINE static void visit_code(std::uint32_t code, const Visit& visit) {
    visit(code >> 16U, code & 0xFFFFU);
  }

  /// Returns the step that packed a pair.
  [[nodiscard]] HWY_INLINE std::size_t step_of(std::int32_t place) {
    const Ints ints;
    std::size_t begun = 0;
    for (std::size_t s = 0; s < steps_; s += hn::Lanes(ints)) {
      begun += hn::CountTrue(ints, hn::Lt(hn::Load(ints, &starts_[s]), hn::Set(ints, place + 1)));
    }
    return begun - 1;
  }

  /// Overwrites the pairs of a step with their codes, and spoils some of those that follow.
  HWY_INLINE void unpack(std::size_t step) {
    const Ints ints;
    const std::int32_t corner = corners_[step];
    const std::uint64_t kept = masks_[step];
    std::size_t place = starts_[step];
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < atoms_per_pass; ++k) {
      const auto bits = static_cast<std::uint16_t>(kept >> (max_lanes * k));
      hn::StoreU(hn::Add(lanes_in(bits), hn::Set(ints, corner + pair_code(k, 0))), ints,
                 &values_[place]);
      place += hwy::PopCount(bits);
    }
  }

  HWY_INLINE void unpack_all() {
    for (std::size_t step = 0; step < steps_; ++step) unpack(step);
  }

  /// It holds the bits of the squared distances at first, then the bins, and last some codes.
  alignas(64) std::array<std::int32_t, row_room> values_;
  std::size_t size_ = 0;

  /// For each step of the packing: where its pairs start in the row, the code of its first atom
  /// and candidate, and sixteen bits for each atom that say which candidates were kept.
  alignas(64) std::array<std::int32_t, step_room + max_lanes> starts_;
  std::array<std::int32_t, step_room> corners_;
  std::array<std::uint64_t, step_room> masks_;
  std::size_t steps_ = 0;

  UnsurePlaces unsure_;
};

}  // namespace gofr::backends::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
