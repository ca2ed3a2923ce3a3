#include "gofr/analysis/runtime/batch_slot.hpp"

#include <utility>

#include "gofr/analysis/runtime/frame_hash.hpp"

namespace gofr {

BatchSlot::BatchSlot(const Layout& layout, DevicePool& pool, std::size_t worker)
    : layout_(layout),
      host_(layout, pool.host_memory()),
      device_(layout, pool, worker),
      counter_(layout, pool, worker),
      lagged_(layout.lags.empty() ? nullptr : std::make_unique<LaggedBatch>(layout, pool, worker)) {
}

void BatchSlot::begin(const Frames& frames, std::size_t first, bool verify) {
  first_ = first;
  part_ = frames.part;
  verify_ = verify;
  host_.begin(first);
  device_frames_ = device_.frames_for(frames, first);
}

void BatchSlot::decode(const Frames& frames, BusyClock& reading, BusyClock& allocating) {
  const bool picks = device_frames_ > 0 && device_.only_picks();
  on_device_ = device_frames_ > 0 && !picks &&
               device_.make(frames, first_, host_.frames(), reading, allocating);
  if (picks && device_.pick(frames, first_, host_, reading, allocating)) {
    if (verify_) require_the_hosts_sites(frames, reading, allocating);
  } else if (!on_device_ || verify_) {
    host_.make(frames, reading, allocating);
  }
  if (on_device_ && verify_) require_the_hosts();
  describe();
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
  if (layout_.excludes)
    require_equal(device_.excluded(), host_.excluded(), layout_.bins, "the device's exclusions");
  device_.made().require_equal_to(host_.view());
  for (std::size_t f = 0; f < size(); ++f) {
    const CountedFrame& frame = host_.frames()[f];
    if (device_.made().hash(f) != frame.hash ||
        (frame.sites && device_.sites(f)->self_pairs != frame.sites->self_pairs)) {
      throw VerificationError("the device's samples or self pairs differ from the host's");
    }
  }
}

void BatchSlot::require_the_hosts_sites(const Frames& frames, BusyClock& reading,
                                        BusyClock& allocating) {
  const std::vector<CountedFrame> picked = host_.frames();
  const std::vector<Vec3f> positions(host_.view().positions.begin(), host_.view().positions.end());
  host_.make(frames, reading, allocating);
  const auto are_alike = [](const CountedFrame& a, const CountedFrame& b) {
    return a.sites == b.sites ||
           (a.sites->sizes == b.sites->sizes && a.sites->atoms == b.sites->atoms);
  };
  if (!std::ranges::equal(picked, host_.frames(), are_alike) ||
      !std::ranges::equal(positions, host_.view().positions)) {
    throw VerificationError("the device's sites differ from those that the host selects");
  }
}

void BatchSlot::describe() {
  const Batch view = on_device_ ? device_.made().view() : host_.view();
  Counted& counted =
      counted_ = {first_, host_.frames(), part_, {view.ranges.begin(), view.ranges.end()}};
  if (on_device_) {
    counted.excluded = device_.excluded();
    const std::span scattered = device_.made().scattered();
    if (first_ == 0) counted.scattered.assign(scattered.begin(), scattered.end());
    for (std::size_t f = 0; f < size(); ++f) {
      counted.frames[f].sites = device_.sites(f);
      counted.frames[f].hash = device_.made().hash(f);
    }
  } else {
    counted.excluded = std::move(host_.excluded());
    const AtomRange last = view.range(0, view.groups - 1);
    for (const std::int32_t site : scattered_sites(first_ == 0 ? last.first + last.size : 0))
      counted.scattered.push_back(view.positions[site]);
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
  Counted some{first_ + from,
               {frames.begin(), frames.end()},
               part_,
               {batch.view.ranges.begin(), batch.view.ranges.end()}};
  some.excluded = std::exchange(counted_.excluded, {});
  some.scattered = std::exchange(counted_.scattered, {});
  counter_.count(batch, proceed, some);
  if (layout_.confine) layout_.confine(batch, some);
  return some;
}

}  // namespace gofr
