// The library's messages and errors, as Python shows them.
#pragma once

#include <nanobind/nanobind.h>

#include "gofr/job/option_table.hpp"

namespace gofr::python {

/// Paths and users' text need not be UTF-8, so they cross to Python as bytes.
inline nanobind::bytes to_bytes(std::string_view text) {
  return nanobind::bytes(text.data(), text.size());
}

inline std::string spell_keyword(const std::string& name, const std::string& value) {
  if (name == "output") return saving_a_result;
  const Option* row = described(name);
  if (row != nullptr && row->form.empty()) return name + "=True";
  if (row == nullptr || value.empty()) return name + "=";
  return name + "=" +
         (name == "cell" && value != "none" ? "(A, B, C)" : literal(*row, value, '\''));
}

inline nanobind::object to_text(const Message& message) {
  return to_bytes(message.spelled(spell_keyword)).attr("decode")("utf-8", "backslashreplace");
}

inline void translate(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](const char* kind, const Error& error) {
    const nanobind::object type = nanobind::module_::import_("gofr._errors").attr(kind);
    PyErr_SetObject(type.ptr(), to_text(error.message()).ptr());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const NoDeviceError& error) {
    raise("NoDeviceError", error);
  } catch (const VerificationError& error) {
    raise("VerificationError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

}  // namespace gofr::python
