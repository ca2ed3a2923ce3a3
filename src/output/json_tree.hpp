// Parses JSON that cannot be trusted, and hands out its values checked.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <utility>

#include "gofr/core/error.hpp"

namespace gofr {

/// Builds the tree of the members that are wanted. nlohmann's own filter would take quadratic time
/// over a list of objects, and has no limit on depth.
class JsonTree final : public nlohmann::json_sax<nlohmann::json> {
 public:
  using Json = nlohmann::json;
  /// A long list is never kept as a tree, whose destructor allocates, and so would end the program
  /// once memory has run out.
  enum class Keep : std::uint8_t {
    nothing,
    all,
    counts,  ///< A list is packed, for `JsonField::wholes`.
    last,    ///< A list keeps only its last item.
  };
  /// Gets the keys that lead to a member.
  using Wanted = std::function<Keep(std::span<const std::string> keys)>;

  /// After a fault, `root` has what came before it.
  JsonTree(std::istream& text, Wanted wanted) : wanted_(std::move(wanted)) {
    Json::sax_parse(text, this);
  }

  [[nodiscard]] Json& root() { return root_; }
  /// Empty if the text was whole JSON.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_array(std::size_t /*size*/) override { return !open_.empty() && open(Json::array()); }
  bool end_array() override { return close(); }

  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    return open(Json::object());
  }

  bool key(std::string& name) override {
    keys_.back() = std::move(name);
    return true;
  }

  bool end_object() override {
    keys_.pop_back();
    return close();
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    fault_ = fmt::format("its JSON is cut short or broken at byte {}", byte);
    return false;
  }

 private:
  static constexpr std::size_t max_depth = 32;

  struct Place {
    /// Null if the value is not wanted.
    Json* value = nullptr;
    Keep keep = Keep::all;
  };

  Place place(Json value) {
    if (open_.empty()) return {&(root_ = std::move(value))};
    Json*& parent = open_.back().value;
    if (parent == nullptr) return {};
    if (parent->is_binary()) {
      pack(value, parent);
      return {};
    }
    if (parent->is_array()) {
      if (open_.back().keep == Keep::last) parent->clear();
      return {&parent->emplace_back(std::move(value))};
    }
    const std::span keys = std::span(keys_).first(keys_.size() - (value.is_object() ? 1 : 0));
    const Keep keep = wanted_(keys);
    if (keep == Keep::nothing) return {};
    if (keep == Keep::counts && value.is_array()) value = Json::binary({});
    return {&((*parent)[keys.back()] = std::move(value)), keep};
  }

  /// Anything but a count turns the list into null, and the rest of it is skipped.
  static void pack(const Json& value, Json*& list) {
    if (!value.is_number_unsigned()) {
      *std::exchange(list, nullptr) = nullptr;
      return;
    }
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(value.get<std::uint64_t>());
    list->get_binary().insert(list->get_binary().end(), bytes.begin(), bytes.end());
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool open(Json container) {
    open_.push_back(place(std::move(container)));
    if (open_.size() > max_depth) fault_ = fmt::format("its JSON is over {} deep", max_depth);
    return fault_.empty();
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Wanted wanted_;
  Json root_;
  std::vector<Place> open_;
  std::vector<std::string> keys_;
  std::string fault_;
};

/// A value and where it stands. Each member throws Error, naming that place, for a wrong kind.
class JsonField {
 public:
  using Json = nlohmann::json;

  explicit JsonField(const Json& json, std::string pointer = "")
      : json_(json), pointer_(std::move(pointer)) {}

  void require(bool holds, std::string_view otherwise) const {
    if (!holds) throw Error("{} {}", pointer_, otherwise);
  }

  [[nodiscard]] const Json& json() const { return json_; }
  [[nodiscard]] bool has(std::string_view key) const { return json_.contains(key); }

  JsonField operator[](const std::string& key) const {
    if (!json_.contains(key)) throw Error("{}/{} is missing", pointer_, key);
    return JsonField(json_[key], pointer_ + "/" + key);
  }

  template <class Read>
  [[nodiscard]] auto list(const Read& read) const {
    std::vector<std::decay_t<std::invoke_result_t<Read, JsonField>>> values;
    for (const Json& item : checked(json_.is_array(), "is not a list")) {
      const JsonField field(item, fmt::format("{}/{}", pointer_, values.size()));
      values.push_back(std::invoke(read, field));
    }
    return values;
  }

  [[nodiscard]] std::vector<JsonField> items() const { return list(std::identity()); }

  template <class Read>
  [[nodiscard]] auto unless_null(const Read& read) const {
    return json_.is_null() ? std::nullopt : std::optional(read(*this));
  }

  [[nodiscard]] std::string text() const { return checked(json_.is_string(), "is not text"); }
  [[nodiscard]] bool flag() const { return checked(json_.is_boolean(), "is not true or false"); }
  [[nodiscard]] double number() const { return checked(json_.is_number(), "is not a number"); }
  [[nodiscard]] double amount() const { return checked(number() >= 0, "is negative"); }

  [[nodiscard]] std::uint64_t whole(std::uint64_t most = UINT64_MAX) const {
    require(json_.is_number_unsigned(), "is not a count");
    return checked(json_.get<std::uint64_t>() <= most, "is too large");
  }

  /// Of a list that the tree has packed.
  [[nodiscard]] std::vector<std::uint64_t> wholes() const {
    const auto& bytes = checked(json_.is_binary(), "is not a list of counts").get_binary();
    std::vector<std::uint64_t> values(bytes.size() / sizeof(std::uint64_t));
    if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

 private:
  [[nodiscard]] const Json& checked(bool holds, std::string_view otherwise) const {
    require(holds, otherwise);
    return json_;
  }

  const Json& json_;
  std::string pointer_;
};

}  // namespace gofr
