// The exceptions that gofr throws; `what()` is a whole message, ready to show to a user.
#pragma once

#include <stdexcept>

namespace gofr {

/// Bad input, or a failure at run time.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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

/// A backend's counts differ from the reference's.
class VerificationError : public Error {
 public:
  using Error::Error;
};

/// Work was told to stop. It is no Error, so that nothing takes it for damage.
struct Stopped : std::exception {};

}  // namespace gofr
