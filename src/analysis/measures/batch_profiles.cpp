#include "gofr/analysis/measures/batch_profiles.hpp"

namespace gofr {

BatchProfiles::BatchProfiles(const ReadyBatch& ready,
                             const std::function<AxisSet(std::size_t, std::size_t)>& axes_of)
    : ready_(ready) {
  if (ready.maker == nullptr) return;
  const Batch& batch = ready.view;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    for (std::size_t h = 0; h < batch.pairs.size(); ++h) {
      const AxisSet axes = axes_of(f, h);
      for (std::size_t k = 0; k < axes.size(); ++k) {
        if (!axes[k]) continue;
        ask_for(f, batch.pairs[h].a, k);
        ask_for(f, batch.pairs[h].b, k);
      }
    }
  }
  numbers_.resize(slices_);
  if (slices_ > 0) ready.maker->count_slices(batch.positions.data(), asked_, numbers_);
}

void BatchProfiles::ask_for(std::size_t f, std::int32_t g, std::size_t k) {
  const FrameShape& frame = view().frames[f];
  const CellAxis axis(frame.cell, k, view().bins.rmax);
  const Slicer slicer = axis.slicer();
  const auto slice_of_corner = [&, row = slicer.row](Vec3f one, Vec3f other) {
    return std::floor(slicer.place(
        {row.x < 0 ? other.x : one.x, row.y < 0 ? other.y : one.y, row.z < 0 ? other.z : one.z}));
  };
  const double first = axis.period > 0 ? 0 : slice_of_corner(frame.low, frame.high);
  const double last =
      axis.period > 0 ? static_cast<double>(axis.period) : slice_of_corner(frame.high, frame.low);
  // With more slices than sites, the positions are quicker to download.
  if (slices_ + last - first >= static_cast<double>(view().positions.size()) ||
      !places_.try_emplace({f, g, k}, asked_.size()).second) {
    return;
  }
  const AtomRange numbers{slices_, static_cast<std::int32_t>(last - first + 1)};
  asked_.push_back({view().range(f, g), slicer, first, numbers});
  slices_ += numbers.size;
}

const Batch& BatchProfiles::on_host() const {
  std::call_once(once_, [&] { on_host_ = ready_.on_host(); });
  return on_host_;
}

std::optional<SliceProfile> BatchProfiles::profile(std::size_t f, std::int32_t g,
                                                   std::size_t k) const {
  const auto at = places_.find({f, g, k});
  if (at == places_.end()) return std::nullopt;
  const SlicedSites& asked = asked_[at->second];
  return SliceProfile(static_cast<std::int64_t>(asked.first),
                      std::span(numbers_).subspan(asked.numbers.first, asked.numbers.size));
}

}  // namespace gofr
