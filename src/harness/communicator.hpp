// The processes that share one job, whatever carries their messages.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "gofr/core/immovable.hpp"

namespace gofr {

/// This base class stands for one process alone. Every rank must make the same calls of `add_up`
/// and `gather`, in the same order, from one thread at a time.
class Communicator : public Interface {
 public:
  [[nodiscard]] virtual std::size_t rank() const { return 0; }
  [[nodiscard]] virtual std::size_t size() const { return 1; }
  /// Returns the name of this rank's machine.
  [[nodiscard]] virtual std::string node() const { return {}; }

  /// Replaces each value with its sum over the ranks.
  virtual void add_up(std::span<std::uint64_t> /*values*/) {}
  virtual void add_up(std::span<double> /*values*/) {}

  /// Returns every rank's bytes, by rank.
  virtual std::vector<std::string> gather(const std::string& bytes) { return {bytes}; }

  /// Ends every rank, for a failure that the others cannot be told of.
  virtual void abort(int /*exit_code*/) {}

  [[nodiscard]] bool leads() const { return rank() == 0; }

  /// Tells whether `holds` is true on any rank.
  bool any(bool holds);

  /// Tells whether all ranks have the same text.
  bool agree(const std::string& text);

  /// Returns every rank's values, one rank after the other.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> join(const std::vector<T>& own) {
    std::string bytes;
    for (const std::string& some :
         gather({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(T)})) {
      bytes += some;
    }
    std::vector<T> all(bytes.size() / sizeof(T));
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }

  /// Runs `action`, which must not use this object. If it throws on any rank, all throw the error
  /// of the lowest such rank.
  void together(const std::function<void()>& action);

  /// The same for an action that only rank 0 takes.
  void on_leader(const std::function<void()>& action) {
    together(leads() ? action : [] {});
  }

  /// Tells whether `together` has thrown. No rank is then left waiting for this one.
  [[nodiscard]] bool failed_together() const { return failed_together_; }

 private:
  bool failed_together_ = false;
};

}  // namespace gofr
