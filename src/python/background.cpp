// Runs a job without the GIL, while the calling thread serves Python's signals and callbacks.
#include <atomic>
#include <future>
#include <mutex>
#include <utility>

#include "bindings.hpp"

namespace gofr::python {
namespace {

constexpr std::chrono::milliseconds between_looks{50};

/// What the job has reported since the last look.
struct News {
  std::optional<std::pair<double, std::size_t>> progress;
  std::vector<Message> warnings;
};

bool ends_soon(const std::future<void>& job) {
  const nb::gil_scoped_release released;
  return job.wait_for(between_looks) == std::future_status::ready;
}

}  // namespace

void run_in_background(const std::function<void(const JobCallbacks&)>& job, nb::handle progress) {
  std::mutex mutex;
  News news;
  std::atomic<bool> cancelled = false;
  JobCallbacks callbacks;
  callbacks.progress = [&](double done, std::size_t total) {
    const std::scoped_lock lock(mutex);
    news.progress = {done, total};
  };
  callbacks.warning = [&](const Message& warning) {
    const std::scoped_lock lock(mutex);
    news.warnings.push_back(warning);
  };
  callbacks.cancelled = [&] { return cancelled.load(); };
  std::future<void> running = std::async(std::launch::async, job, callbacks);
  try {
    for (bool ended = false; !ended;) {
      ended = ends_soon(running);
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      std::unique_lock lock(mutex);
      const auto [latest, warnings] = std::exchange(news, {});
      lock.unlock();
      for (const Message& warning : warnings) warn_in_python(warning);
      if (latest) progress(latest->first, latest->second);
    }
  } catch (const nb::python_error&) {
    cancelled = true;
    while (!ends_soon(running)) continue;
    throw;
  }
  running.get();
}

}  // namespace gofr::python
