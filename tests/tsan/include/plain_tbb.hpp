// The part of oneTBB that gofr uses, on plain threads, for ThreadSanitizer.
//
// The sanitizer cannot see how the system's libtbb orders its tasks, and would report each
// hand-over as a race. Here all ordering comes from starting and joining threads and from mutexes,
// which it does see, so nothing has to be suppressed. Work is ordered only where oneTBB orders it
// too: a loop's start and end, an item's way through a pipeline, and the calls of a serial filter.
#pragma once

#include <algorithm>
#include <any>
#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace tbb {

namespace info {
/// The same on every machine, so that a single core finds the same races.
inline int default_concurrency() {
  return 3;
}
}  // namespace info

namespace detail {

inline thread_local int concurrency = info::default_concurrency();

/// Unlike a std::thread::id, it is never used again.
inline std::size_t thread_number() {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t number = threads.fetch_add(1, std::memory_order_relaxed);
  return number;
}

/// Calls `work(k, threads)` on each of at most `most` threads, and waits for all of them.
inline void on_threads(std::size_t most,
                       const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t threads = std::min<std::size_t>(most, concurrency);
  std::vector<std::future<void>> others;
  for (std::size_t k = 1; k < threads; ++k) {
    others.push_back(std::async(std::launch::async, [&, k, inherited = concurrency] {
      concurrency = inherited;
      work(k, threads);
    }));
  }
  if (threads > 0) work(0, threads);
  for (std::future<void>& other : others) other.get();
}

}  // namespace detail

class task_arena {
 public:
  explicit task_arena(int threads = 1) : threads_(threads) {}

  void initialize(int threads) { threads_ = threads; }
  void terminate() {}
  [[nodiscard]] int max_concurrency() const { return threads_; }

  template <class Work>
  decltype(auto) execute(const Work& work) const {
    const auto restore = [](const int* outer) { detail::concurrency = *outer; };
    const int outer = std::exchange(detail::concurrency, threads_);
    const std::unique_ptr<const int, decltype(restore)> on_leaving(&outer, restore);
    return work();
  }

 private:
  int threads_;
};

namespace this_task_arena {
inline int max_concurrency() {
  return detail::concurrency;
}

/// A thread that waits here never takes up other work.
template <class Work>
decltype(auto) isolate(const Work& work) {
  return work();
}
}  // namespace this_task_arena

template <class Index>
class blocked_range {
 public:
  blocked_range(Index first, Index last) : first_(first), last_(last) {}
  [[nodiscard]] Index begin() const { return first_; }
  [[nodiscard]] Index end() const { return last_; }

 private:
  Index first_, last_;
};

template <class Index, class Body>
void parallel_for(const blocked_range<Index>& range, const Body& body) {
  const auto size = static_cast<std::size_t>(std::max(range.begin(), range.end()) - range.begin());
  detail::on_threads(size, [&](std::size_t k, std::size_t threads) {
    body(blocked_range<Index>(range.begin() + size * k / threads,
                              range.begin() + size * (k + 1) / threads));
  });
}

template <class Index, class Body>
void parallel_for(Index first, Index last, const Body& body) {
  parallel_for(blocked_range(first, last), [&](const blocked_range<Index>& some) {
    for (Index i = some.begin(); i < some.end(); ++i) body(i);
  });
}

template <class T>
class concurrent_queue {
 public:
  template <class... Arguments>
  void emplace(Arguments&&... arguments) {
    const std::scoped_lock lock(mutex_);
    items_.emplace_back(std::forward<Arguments>(arguments)...);
  }

  bool try_pop(T& item) {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) return false;
    item = std::move(items_.front());
    items_.pop_front();
    return true;
  }

 private:
  std::mutex mutex_;
  std::deque<T> items_;
};

template <class T>
using cache_aligned_allocator = std::allocator<T>;
inline constexpr int ets_key_per_instance = 1;

template <class T, class Allocator = void, int Key = 0>
class enumerable_thread_specific {
 public:
  template <class... Arguments>
  explicit enumerable_thread_specific(Arguments... arguments)
      : make_([=] { return T(arguments...); }) {}

  T& local() {
    const std::scoped_lock lock(mutex_);
    T*& own = by_thread_[detail::thread_number()];
    if (own == nullptr) own = &values_.emplace_back(make_());
    return *own;
  }

  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  std::function<T()> make_;
  std::mutex mutex_;
  std::deque<T> values_;
  std::map<std::size_t, T*> by_thread_;
};

enum class filter_mode { parallel, serial_in_order, serial_out_of_order };

struct flow_control {
  void stop() { stopped = true; }
  bool stopped = false;
};

struct filter {
  struct Stage {
    filter_mode mode;
    std::function<void(std::any&, flow_control&)> step;
  };
  std::vector<Stage> stages;

  friend filter operator&(filter first, const filter& second) {
    first.stages.insert(first.stages.end(), second.stages.begin(), second.stages.end());
    return first;
  }
};

template <class In, class Out, class Body>
filter make_filter(filter_mode mode, Body body) {
  const auto step = [body](std::any& item, flow_control& flow) {
    if constexpr (std::is_void_v<In>) {
      item = Out(body(flow));
    } else if constexpr (std::is_void_v<Out>) {
      body(std::any_cast<In>(item));
    } else {
      item = Out(body(std::any_cast<In>(item)));
    }
  };
  return {{{mode, step}}};
}

/// Each thread carries one item at a time through all the filters.
inline void parallel_pipeline(std::size_t tokens, const filter& chain) {
  std::vector<std::mutex> turns(chain.stages.size());
  // This holds the number of items that have passed each filter. The mutexes give the order.
  std::vector<std::atomic<std::size_t>> passed(turns.size());
  std::atomic<bool> ended = false;
  const auto carry_one = [&] {
    std::any item;
    std::size_t number = 0;
    flow_control flow;
    for (std::size_t s = 0; s < turns.size(); ++s) {
      while (s > 0 && chain.stages[s].mode == filter_mode::serial_in_order &&
             passed[s].load(std::memory_order_relaxed) < number) {
        std::this_thread::yield();
      }
      std::unique_lock turn(turns[s], std::defer_lock);
      if (chain.stages[s].mode != filter_mode::parallel) turn.lock();
      if (s == 0 && ended.load(std::memory_order_relaxed)) return false;
      try {
        chain.stages[s].step(item, flow);
      } catch (...) {
        ended.store(true, std::memory_order_relaxed);
        throw;
      }
      const std::size_t before = passed[s].fetch_add(1, std::memory_order_relaxed);
      if (s == 0) number = before;
      if (flow.stopped) {
        ended.store(true, std::memory_order_relaxed);
        return false;
      }
    }
    return true;
  };
  detail::on_threads(tokens, [&](std::size_t /*thread*/, std::size_t /*threads*/) {
    while (carry_one()) std::this_thread::yield();
  });
}

}  // namespace tbb
