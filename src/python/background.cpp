#include "background.hpp"

#include <atomic>
#include <future>
#include <mutex>
#include <utility>

#include "messages.hpp"

namespace gofr::python {
namespace {

namespace nb = nanobind;

constexpr std::chrono::milliseconds between_looks{50};

/// What the job has reported since the last look.
class Mailbox {
 public:
  JobCallbacks callbacks() {
    JobCallbacks made;
    made.progress = [this](double done, std::size_t total) {
      const std::scoped_lock lock(mutex_);
      news_.progress = {done, total};
    };
    made.warning = [this](const Message& warning) {
      const std::scoped_lock lock(mutex_);
      news_.warnings.push_back(warning);
    };
    made.cancelled = [this] { return cancelled_.load(); };
    return made;
  }

  void deliver(nb::handle progress, nb::handle warn) {
    const auto [latest, warnings] = take();
    for (const Message& warning : warnings) warn(to_text(warning));
    if (latest) progress(latest->first, latest->second);
  }

  void cancel() { cancelled_ = true; }

 private:
  struct News {
    std::optional<std::pair<double, std::size_t>> progress;
    std::vector<Message> warnings;
  };

  News take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
  }

  std::mutex mutex_;
  News news_;
  std::atomic<bool> cancelled_ = false;
};

bool ends_soon(const std::future<void>& job) {
  const nb::gil_scoped_release released;
  return job.wait_for(between_looks) == std::future_status::ready;
}

}  // namespace

void run_in_background(const std::function<void(const JobCallbacks&)>& job, nb::handle progress,
                       nb::handle warn) {
  Mailbox mailbox;
  std::future<void> running = std::async(std::launch::async, job, mailbox.callbacks());
  try {
    for (bool ended = false; !ended;) {
      ended = ends_soon(running);
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      mailbox.deliver(progress, warn);
    }
  } catch (const nb::python_error&) {
    mailbox.cancel();
    while (!ends_soon(running)) continue;
    throw;
  }
  running.get();
}

}  // namespace gofr::python
