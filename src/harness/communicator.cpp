#include "gofr/harness/communicator.hpp"

#include <algorithm>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

// A failure travels as one of these, and then its message.
constexpr char usage = 'u';
constexpr char verification = 'v';
constexpr char any_other = 'e';

/// Runs `action`, and returns its failure as text. That is empty if it succeeds.
std::string failure_of(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (const UsageError& error) {
    return usage + error.message().code();
  } catch (const VerificationError& error) {
    return verification + error.message().code();
  } catch (const Error& error) {
    return any_other + error.message().code();
  } catch (const std::bad_alloc&) {
    return any_other + std::string("out of memory; try fewer bins, or fewer ranks on each node");
  } catch (const std::exception& error) {
    return any_other + std::string(error.what());
  }
}

}  // namespace

bool Communicator::any(bool holds) {
  std::uint64_t count = holds ? 1 : 0;
  add_up(std::span(&count, 1));
  return count > 0;
}

bool Communicator::agree(const std::string& text) {
  const std::vector<std::size_t> hashes = join(std::vector{std::hash<std::string>()(text)});
  return std::ranges::min(hashes) == std::ranges::max(hashes);
}

void Communicator::together(const std::function<void()>& action) {
  if (size() == 1) {
    action();
    return;
  }
  const std::string own = failure_of(action);
  if (!any(!own.empty())) return;
  const std::vector<std::string> failures = gather(own);
  const std::vector<std::string> nodes = gather(node());
  failed_together_ = true;
  const std::size_t first =
      std::ranges::find_if_not(failures, &std::string::empty) - failures.begin();
  Message message = Message::from_code(failures[first].substr(1));
  if (first > 0) message = message + fmt::format(" (on rank {}, {})", first, nodes[first]);
  if (failures[first][0] == usage) throw UsageError(message);
  if (failures[first][0] == verification) throw VerificationError(message);
  throw Error(message);
}

}  // namespace gofr
