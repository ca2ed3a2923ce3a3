#include "gofr/input/selection/expression.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/selection/joined_lists.hpp"
#include "gofr/input/selection/tokens.hpp"

namespace gofr {
namespace {

using Kind = Expression::Kind;

constexpr std::array<std::string_view, 12> keyword_table{"name",  "type",  "element", "resname",
                                                         "chain", "segid", "resid",   "index",
                                                         "mass",  "x",     "y",       "z"};

// Masses that differ only by rounding, as 15.999 and 15.9994 do, are equal.
constexpr double mass_tolerance = 1e-4;
// Any bound must fit a float32.
constexpr double largest_number = 1e30;

std::optional<Property> find_property(std::string_view word) {
  if (word == "chainID") return Property::chain;
  const auto* found = std::ranges::find(keyword_table, word);
  if (found == keyword_table.end()) return std::nullopt;
  return static_cast<Property>(found - keyword_table.begin());
}

/// Whether a word ends a list of values, so that a forgotten `and` is an error and not a name. No
/// word may be added, since scripts may have it as a name.
bool is_reserved(std::string_view word) {
  return is_among(word, "and or not group prop name type element resname resid index mass");
}

/// Whether other programs write this for `and` or `or`.
bool is_operator(std::string_view word) {
  return is_among(word, "&& || & |");
}

/// Takes a number from the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || !(std::abs(value) < largest_number)) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

Expression combined(Kind kind, std::vector<Expression> operands) {
  if (operands.size() == 1 && kind != Kind::negation) return std::move(operands.front());
  return {.kind = kind, .operands = std::move(operands)};
}

/// `property comparison value`
Expression compared(Property property, std::string_view comparison, double value) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const bool inclusive = comparison.ends_with('=');
  const double slack = property == Property::mass ? mass_tolerance * std::abs(value) : 0;
  const double outward = inclusive ? slack : -slack;
  Interval interval{value - slack, value + slack};
  if (comparison.starts_with('<')) interval = {-infinity, value + outward, true, inclusive};
  if (comparison.starts_with('>')) interval = {value - outward, infinity, inclusive, true};
  const Expression test{.kind = Kind::number, .property = property, .intervals = {interval}};
  return comparison == "!=" ? combined(Kind::negation, {test}) : test;
}

class Parser : Tokens {
 public:
  explicit Parser(std::string_view text) : Tokens(text) {}

  Centre take_centre() {
    for (const Centre centre : {Centre::residue, Centre::molecule, Centre::whole}) {
      if (accept(keyword(centre))) return centre;
    }
    return Centre::none;
  }

  Expression whole() {
    if (take_centre() != Centre::none && !accept("of")) fail("expected 'of'");
    Expression expression = disjunction(0);
    if (token().is(")")) fail("this parenthesis closes nothing");
    if (token().kind != Token::end) fail("expected 'and' or 'or'");
    return expression;
  }

 private:
  [[nodiscard]] bool at_value() const {
    return token().kind == Token::quoted ||
           (token().kind == Token::word && !is_reserved(token().text));
  }

  Expression disjunction(int depth) {
    std::vector<Expression> operands;
    do operands.push_back(conjunction(depth));
    while (accept("or"));
    return combined(Kind::disjunction, with_lists_joined(std::move(operands)));
  }

  Expression conjunction(int depth) {
    std::vector<Expression> operands;
    do operands.push_back(factor(depth));
    while (accept("and"));
    return combined(Kind::conjunction, std::move(operands));
  }

  Expression factor(int depth) {
    const bool relates = token().is("within") || token().is("around") || token().is("same");
    if (!relates && !token().is("not") && !token().is("(")) return condition();
    if (depth == max_selection_depth) {
      fail(fmt::format("parentheses and 'not' nest at most {} deep", max_selection_depth));
    }
    if (relates) return relation(depth);
    const Token opening = advance();
    if (opening.is("not")) return combined(Kind::negation, {factor(depth + 1)});
    Expression inner = disjunction(depth + 1);
    if (token().kind == Token::end) fail_at(opening.place, "this parenthesis is never closed");
    if (!accept(")")) fail("expected 'and', 'or' or ')'");
    return inner;
  }

  /// `within 5 of X`, `around 5 X` or `same residue as X`
  Expression relation(int depth) {
    const std::string_view word = advance().text;
    Expression related{word == "same"     ? Kind::same
                       : word == "around" ? Kind::around
                                          : Kind::within};
    if (related.kind == Kind::same) {
      related.unit = token().is("residue") ? Unit::residue : Unit::molecule;
      if (!accept(unit_name(related.unit))) fail("expected 'residue' or 'molecule'");
      if (!accept("as")) fail("expected 'as'");
    } else {
      const std::size_t place = token().place;
      related.distance = number();
      if (related.distance < 0) fail_at(place, "a distance cannot be negative");
      if (!accept("of") && related.kind == Kind::within) fail("expected 'of'");
    }
    related.operands.push_back(factor(depth + 1));
    if (token().is("and") || token().is("or")) {
      fail(
          fmt::format("programs differ on whether '{0}' reaches past this '{1}'; put parentheses "
                      "around what it applies to, and around the whole if more follows, as in "
                      "({0} ... (A {1} B)) {1} C",
                      word, token().text));
    }
    return related;
  }

  Expression condition() {
    if (const std::size_t place = token().place; take_centre() != Centre::none)
      fail_at(place, "a centre is of a whole selection, so this word can only start one");
    if (accept("all")) return {Kind::all};
    if (accept("water")) return {Kind::water};
    if (accept("protein")) return {Kind::protein};
    if (accept("backbone")) return {Kind::backbone};
    if (accept("nucleic")) return {Kind::nucleic};
    if (accept("group")) return {.kind = Kind::group, .patterns = patterns()};
    accept("prop");
    if (std::string_view text = token().text; take_number(text) && text.empty()) return bounded();
    const Property property = take_property();
    if (property < Property::resid) return {Kind::text, property, patterns()};
    if (token().kind == Token::comparison) return comparison(property);
    return listed(property);
  }

  Property take_property() {
    const std::optional<Property> property = find_property(token().text);
    if (!property || token().kind != Token::word) {
      fail(fmt::format(
          "expected {}, group, water, protein, backbone, nucleic, all, within, around, same, not "
          "or '('{}",
          join_texts(keyword_table, ", "),
          at_value() ? "; for a group of an index file, write: group " +
                           spell_value(token().text.substr(0, 60))
                     : ""));
    }
    advance();
    return *property;
  }

  std::vector<Pattern> patterns() {
    if (!at_value()) fail("expected a name; put one that is also a keyword in quotes");
    std::vector<Pattern> found;
    while (at_value()) {
      if (token().is("to"))
        fail("names and types have no ranges; list each, or put 'to' in quotes");
      // These would pass for names, and so would all that follows them.
      if (token().kind == Token::word && is_operator(token().text)) fail("expected a name");
      const Token value = advance();
      found.push_back({std::string(value.text), value.kind == Token::quoted});
    }
    return found;
  }

  double number() {
    std::string_view text = token().text;
    const std::optional<double> value = take_number(text);
    if (!value || !text.empty()) fail("expected a number");
    advance();
    return *value;
  }

  Expression comparison(Property property) {
    const std::string_view how = advance().text;
    return compared(property, how, number());
  }

  /// `5 < z`, or `5 < z < 10`
  Expression bounded() {
    const double bound = number();
    if (token().kind != Token::comparison) fail("expected a comparison, as in 5 < z");
    std::string mirrored(advance().text);
    if (mirrored[0] == '<' || mirrored[0] == '>') mirrored[0] = mirrored[0] == '<' ? '>' : '<';
    const std::size_t place = token().place;
    const Property property = take_property();
    if (property < Property::resid) fail_at(place, "only numbers can be compared");
    std::vector operands{compared(property, mirrored, bound)};
    if (token().kind == Token::comparison) operands.push_back(comparison(property));
    return combined(Kind::conjunction, std::move(operands));
  }

  /// An end of a range, with its insertion code if it has one.
  struct End {
    double number;
    std::optional<char> code;
  };

  static std::optional<End> take_end(std::string_view& text, Property property) {
    const std::optional<double> number = take_number(text);
    if (!number) return std::nullopt;
    if (property != Property::resid || text.empty() || !is_letter(text[0])) return End{*number};
    const End end{*number, text[0]};
    text.remove_prefix(1);
    return end;
  }

  /// A number with no code stands for all the residues that have it.
  static Interval keys(const End& low, const End& high) {
    return {insertion_key(std::ceil(low.number), low.code.value_or(' ')),
            insertion_key(std::floor(high.number), high.code.value_or('\xff'))};
  }

  Expression listed(Property property) {
    std::vector<std::pair<End, End>> ranges;
    do ranges.push_back(range(property));
    while (at_value());
    const bool coded =
        std::ranges::any_of(ranges, [](const auto& r) { return r.first.code || r.second.code; });
    const double slack = property == Property::mass ? mass_tolerance : 0;
    std::vector<Interval> found;
    found.reserve(ranges.size());
    for (const auto& [low, high] : ranges) {
      found.push_back(coded ? keys(low, high)
                            : Interval{low.number - slack * std::abs(low.number),
                                       high.number + slack * std::abs(high.number)});
    }
    return {coded ? Kind::insertion : Kind::number, property, {}, in_order(std::move(found))};
  }

  /// `5`, `5:10`, `5-10` or `5 to 10`
  std::pair<End, End> range(Property property) {
    std::string_view text = token().text;
    const std::optional<End> low = take_end(text, property);
    std::optional<End> high = low;
    const bool is_joined = text.starts_with(':') || text.starts_with('-');
    if (is_joined) {
      text.remove_prefix(1);
      high = take_end(text, property);
    }
    if (!low || !high || !text.empty()) fail("expected a number, or a range such as 5:10");
    const std::size_t place = advance().place;
    if (!is_joined && accept("to")) {
      text = token().text;
      high = take_end(text, property);
      if (!high || !text.empty()) fail("expected a number");
      advance();
    }
    if (std::pair(high->number, high->code.value_or('z')) <
        std::pair(low->number, low->code.value_or('A'))) {
      fail_at(place, "this range runs backwards");
    }
    return {*low, *high};
  }
};

}  // namespace

std::string_view keyword(Property property) {
  return keyword_table[static_cast<std::size_t>(property)];
}

std::string_view keyword(Centre centre) {
  return std::array{"", "res_com", "mol_com", "com"}[static_cast<std::size_t>(centre)];
}

Centre centre_in(std::string_view text) {
  return Parser(text).take_centre();
}

Expression parse_selection(std::string_view text) {
  return Parser(text).whole();
}

std::string spell_value(std::string_view value) {
  const bool is_plain = value.find_first_of(Tokens::word_ends) == std::string_view::npos &&
                        value.find_first_of("*?[") == std::string_view::npos &&
                        value.find_first_of("\"'") != 0 && !value.empty() && !is_reserved(value) &&
                        !is_operator(value) && value != "to";
  if (is_plain) return std::string(value);
  return fmt::format("{0}{1}{0}", value.find('"') == std::string_view::npos ? '"' : '\'', value);
}

std::string spell_values(std::vector<std::string> values) {
  constexpr std::size_t most = 40;
  const std::size_t count = values.size();
  values.resize(std::min(count, most));
  return join_texts(values, " ", spell_value) +
         (count > most ? fmt::format(" and {} more", count - most) : "");
}

}  // namespace gofr
