// The exceptions that gofr throws; `what()` is a whole message, ready to show to a user.
#pragma once

#include <stdexcept>

#include "gofr/core/message.hpp"

namespace gofr {

/// Bad input, or a failure at run time.
class Error : public std::runtime_error {
 public:
  explicit Error(Message message)
      : std::runtime_error(message.spelled()), message_(std::move(message)) {}

  /// Composes the message: Error("frame {} is cut short", n).
  template <class First, class... Rest>
  Error(Wording<First, Rest...> format, const First& first, const Rest&... rest)
      : Error(compose(format, first, rest...)) {}

  /// Returns the message with its options still marked, so that a front end can spell them.
  [[nodiscard]] const Message& message() const { return message_; }

 private:
  Message message_;
};

/// Options that are wrong whatever the input.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A backend found no device to run on.
class NoDeviceError : public Error {
 public:
  using Error::Error;
};

/// There is a device, but it is busy, or this build has no code for it.
class BrokenDeviceError : public NoDeviceError {
 public:
  using NoDeviceError::NoDeviceError;
};

/// A backend's counts differ from the reference's.
class VerificationError : public Error {
 public:
  using Error::Error;
};

/// Work was told to stop. It is no Error, so that nothing takes it for damage.
struct Stopped : std::exception {};

}  // namespace gofr
