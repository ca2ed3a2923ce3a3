#include "gofr/analysis/runtime/batch_slot.hpp"

#include <utility>

namespace gofr {

BatchSlot::BatchSlot(const Layout& layout, DevicePool& pool, std::size_t worker,
                     BatchClocks& clocks)
    : layout_(layout),
      host_(layout, pool.host_memory(), clocks),
      device_(layout, pool, worker, clocks),
      counter_(layout, pool, worker),
      lagged_(layout.lags.empty() ? nullptr : std::make_unique<LaggedBatch>(layout, pool, worker)) {
}

void BatchSlot::begin(const Frames& frames, std::size_t first, bool verify) {
  verify_ = verify;
  host_.begin(frames, first);
  device_frames_ = device_.frames_for(frames, first);
}

void BatchSlot::decode() {
  std::optional<Counted> made = device_frames_ > 0 ? device_.make(host_) : std::nullopt;
  on_device_ = made && !device_.only_picks();
  counted_ = made ? std::move(*made) : host_.make();
  if (verify_ && on_device_) require_the_hosts();
  if (verify_ && made && !on_device_) require_the_hosts_sites();
  if (lagged_) lagged_->keep(ready(0, size()), counted_.frames);
}

ReadyBatch BatchSlot::ready(std::size_t from, std::size_t size) {
  const auto on_host = [=, this] {
    return (on_device_ && !verify_ ? device_.made().download() : host_.view()).slice(from, size);
  };
  if (!on_device_) return {on_host(), on_host, verify_};
  return {device_.made().view().slice(from, size), on_host, verify_, device_.maker()};
}

void BatchSlot::require_the_hosts() {
  const Counted hosts = host_.make();
  if (layout_.excludes)
    require_equal(counted_.excluded, hosts.excluded, layout_.bins, "the device's exclusions");
  device_.made().require_equal_to(host_.view());
  const auto are_alike = [](const CountedFrame& own, const CountedFrame& host) {
    return own.hash == host.hash &&
           (!host.sites || own.sites->self_pairs == host.sites->self_pairs);
  };
  if (!std::ranges::equal(counted_.frames, hosts.frames, are_alike))
    throw VerificationError("the device's samples or self pairs differ from the host's");
}

void BatchSlot::require_the_hosts_sites() {
  const std::vector<Vec3f> positions(host_.view().positions.begin(), host_.view().positions.end());
  const Counted picked = std::exchange(counted_, host_.make());
  const auto are_alike = [](const CountedFrame& a, const CountedFrame& b) {
    if (a.sites == b.sites) return true;
    // A device sends the atoms' numbers only if something needs them.
    return a.sites->sizes == b.sites->sizes && a.sites->self_pairs == b.sites->self_pairs &&
           (a.sites->atoms.empty() || a.sites->atoms == b.sites->atoms);
  };
  if (!std::ranges::equal(picked.frames, counted_.frames, are_alike) ||
      !std::ranges::equal(positions, host_.view().positions)) {
    throw VerificationError("the device's sites differ from those that the host selects");
  }
}

Counted BatchSlot::count(std::size_t from, std::size_t size, const BatchCounter::Proceed& proceed) {
  if (lagged_) {
    counted_.lags = lagged_->count(counted_, proceed);
    counted_.used_backend = layout_.uses_kernels();
    return std::move(counted_);
  }
  if (size < this->size()) counter_.reserve(ready(0, this->size()).view);
  const ReadyBatch batch = ready(from, size);
  const std::span frames = std::span(counted_.frames).subspan(from, size);
  Counted some{counted_.first + from,
               {frames.begin(), frames.end()},
               counted_.part,
               {batch.view.ranges.begin(), batch.view.ranges.end()}};
  some.excluded = std::exchange(counted_.excluded, {});
  some.scattered = std::exchange(counted_.scattered, {});
  counter_.count(batch, proceed, some);
  layout_.confine(batch, some);
  return some;
}

}  // namespace gofr
