#include "gofr/input/selection/unmatched.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/selection/name_table.hpp"

namespace gofr {
namespace {

using Kind = Expression::Kind;

void note_properties(const Expression& expression, std::set<Property>& properties) {
  if (expression.kind >= Kind::water && expression.kind <= Kind::nucleic) {
    properties.insert(Property::resname);
  } else if (expression.kind >= Kind::text && expression.kind <= Kind::insertion) {
    properties.insert(expression.property);
  }
  for (const Expression& operand : expression.operands) note_properties(operand, properties);
}

/// Such a value would make a list of names out of the rest of the selection.
void check_punctuation(const Expression& value) {
  const auto& [text, literal] = value.patterns.front();
  if (literal) return;
  std::string remedy;
  if (is_among(lowered(text), "and or not")) {
    remedy = fmt::format("write '{}' in small letters", lowered(text));
  } else if (is_among(text, "within around same water protein backbone nucleic chain segid")) {
    remedy = "put 'and' or 'or' before it";
  } else if (text.find(',') != std::string::npos) {
    remedy = "put spaces between values, and no commas";
  } else {
    return;
  }
  throw Error("no atom has the {} '{}'; {}", keyword(value.property), text, remedy);
}

template <class T>
std::string extent(const std::vector<T>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  return fmt::format("{} to {}", low, high);
}

}  // namespace

std::vector<Expression> text_values(const Expression& expression) {
  std::vector<Expression> values;
  if (expression.kind == Kind::text) {
    for (const Pattern& pattern : expression.patterns) {
      values.push_back({Kind::text, expression.property, {pattern}});
    }
  }
  for (const Expression& operand : expression.operands) {
    std::ranges::move(text_values(operand), std::back_inserter(values));
  }
  return values;
}

void drop_matched(std::vector<Expression>& values, const Topology& topology) {
  std::unordered_map<Property, NameTable> present;
  std::erase_if(values, [&](const Expression& value) {
    if (!present.contains(value.property)) {
      present.emplace(value.property, distinct_values(text_column(topology, value.property),
                                                      Mask(topology.atoms, 1)));
    }
    return !present.at(value.property)
                .find(value.patterns.front(), value.property == Property::element)
                .empty();
  });
}

void check_values(const Expression& expression, const Topology& topology) {
  const std::vector<Expression> values = text_values(expression);
  std::vector<Expression> unmatched = values;
  drop_matched(unmatched, topology);
  // For each property, the names that no value matches.
  std::unordered_map<Property, NameTable> missed;
  for (const Expression& value : unmatched) {
    check_punctuation(value);
    if (!missed.contains(value.property)) {
      Expression all{Kind::text, value.property};
      for (const Expression& other : values) {
        if (other.property == value.property) all.patterns.push_back(other.patterns.front());
      }
      const Mask rest = without(Mask(topology.atoms, 1), fixed_mask(all, topology, {}));
      missed.emplace(value.property, distinct_values(text_column(topology, value.property), rest));
    }
    const NameTable& table = missed.at(value.property);
    const std::vector<std::size_t> found = table.find(value.patterns.front(), true);
    if (found.empty()) continue;
    throw Error("no atom has the {} '{}', but some have {}; letter case matters",
                keyword(value.property), value.patterns.front().text,
                spell_value(table.names()[found.front()]));
  }
}

std::string describe_choices(const Expression& expression, const Topology& topology) {
  std::set<Property> properties;
  note_properties(expression, properties);
  if (!topology.names.empty()) properties.insert(Property::name);
  std::string text;
  for (const Property property : properties) {
    if (topology.atoms == 0 || property >= Property::x) break;
    text += fmt::format("; there is {} ", keyword(property));
    if (property == Property::resid) {
      text += extent(topology.residue_numbers);
    } else if (property == Property::index) {
      text += fmt::format("0 to {}", topology.atoms - 1);
    } else if (property == Property::mass) {
      text += extent(topology.masses);
    } else {
      text +=
          spell_values(distinct_values(text_column(topology, property), Mask(topology.atoms, 1)));
    }
  }
  return text;
}

}  // namespace gofr
