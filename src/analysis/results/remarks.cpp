#include "gofr/analysis/results/remarks.hpp"

#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

// A remark that was read from a file is plain text, so remarks are compared as they are stored.
void add_once(std::vector<Message>& list, const Message& remark) {
  if (std::ranges::count(stored_texts(list), remark.spelled()) == 0) list.push_back(remark);
}

}  // namespace

void Remarks::add(const Message& message) {
  const std::optional<Message> text = text_of_note(message);
  add_once(text ? notes : warnings, text.value_or(message));
}

Remarks& Remarks::operator+=(const Remarks& other) {
  for (const Message& warning : other.warnings) add_once(warnings, warning);
  for (const Message& text : other.notes) add_once(notes, text);
  return *this;
}

Warn Remarks::recorder(Warn next) {
  return [this, next = std::move(next)](const Message& message) {
    add(message);
    if (next && !text_of_note(message)) next(message);
  };
}

std::vector<std::string> stored_texts(const std::vector<Message>& remarks) {
  return transformed(remarks, [](const Message& one) { return one.spelled(); });
}

}  // namespace gofr
