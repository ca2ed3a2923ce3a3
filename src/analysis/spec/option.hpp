// A member of a struct under the name that users know it by. The command line, Python and the
// result file all go through lists of these, so none of them has a list of its own.
#pragma once

#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/fields.hpp"

namespace gofr {

using Texts = std::vector<std::string>;
using Value = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, Texts>;

/// As in "'name OW'", "12.5" or "none". Equal values have equal text.
std::string spell(const Value& value);

/// Returns it as a user would type it, which is text without its quotes.
std::string as_typed(const Value& value);

/// It refers to the member, and must not outlive it.
struct Option {
  std::string name;
  /// What stands for its value in the help, such as "N". A switch has none.
  std::string form;
  std::string help;
  /// A number may come as text. Throws UsageError for a value that the member cannot take.
  std::function<void(const Value&)> set;
  std::function<Value()> get;
  /// Each value is added to those before.
  bool repeats = false;
  /// It changes only what is derived from the sums, so results that differ in it can be merged.
  bool derived = false;
  /// Its value is a number, so source code gives it without quotes.
  bool numeric = false;
  /// What captions say of it while it is in use. {0} stands for its value, and {1} for the unit of
  /// temperature.
  std::string caption;
};

using Options = std::vector<Option>;

/// Throws UsageError if there is none of that name.
const Option& find_option(const Options& options, std::string_view name);

/// Throws UsageError, saying what the option takes instead.
[[noreturn]] void refuse_value(std::string_view name, std::string_view wanted, const Value& value);

/// A member may be a T or an optional one. `read` makes a T of a value, and `write` does the
/// reverse.
template <class T, class Member>
Option make_option(const std::string& name, Member& member, std::string form, std::string help,
                   const std::function<T(const Value&)>& read,
                   const std::function<Value(const T&)>& write) {
  constexpr bool may_be_none = std::is_assignable_v<Member&, std::nullopt_t>;
  const auto set = [&member, read](const Value& value) {
    if (may_be_none && value == Value()) {
      member = Member();
    } else {
      member = read(value);
    }
  };
  const auto get = [&member, write] {
    const std::optional<T> held = member;
    return held ? write(*held) : Value();
  };
  return {name, std::move(form), std::move(help), set, get};
}

/// For a member that a value holds just as it is: a switch, text, or a path.
template <class T, class Member>
Option plain_option(const std::string& name, Member& member, std::string form, std::string help) {
  const auto read = [name](const Value& value) {
    if (const T* held = std::get_if<T>(&value)) return *held;
    refuse_value(name, std::is_same_v<T, bool> ? "true or false" : "text", value);
  };
  return make_option<T>(name, member, std::move(form), std::move(help), read, std::identity());
}

template <class T, class Member>
Option number_option(const std::string& name, Member& member, std::string help,
                     T least = std::numeric_limits<T>::lowest()) {
  constexpr bool whole = std::is_integral_v<T>;
  const auto read = [name, least](const Value& value) {
    const std::optional<T> number = to_number<T>(as_typed(value));
    if (!number) {
      refuse_value(name, whole ? "a whole number of a usable size" : "a number of a usable size",
                   value);
    }
    if (*number < least) throw UsageError("{} must be at least {}", option(name), least);
    return *number;
  };
  const auto write = [](T number) {
    return static_cast<std::conditional_t<whole, std::int64_t, double>>(number);
  };
  Option made = make_option<T>(name, member, whole ? "N" : "Å", std::move(help), read, write);
  made.numeric = true;
  return made;
}

template <class T, class Member>
Option choice_option(const std::string& name, Member& member,
                     const std::vector<std::type_identity_t<T>>& choices,
                     std::string_view (*name_of)(T), std::string help) {
  const auto write = [name_of](T choice) { return Value(std::string(name_of(choice))); };
  const std::string names = join_texts(choices, "|", name_of);
  const auto read = [=](const Value& value) {
    const auto found = std::ranges::find(choices, value, write);
    if (found == choices.end()) refuse_value(name, names, value);
    return *found;
  };
  return make_option<T>(name, member, names, std::move(help), read, write);
}

}  // namespace gofr
