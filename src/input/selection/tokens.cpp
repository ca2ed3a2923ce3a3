#include "gofr/input/selection/tokens.hpp"

#include <algorithm>
#include <array>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Returns what to write for a word of MDAnalysis, VMD, gmx, mdtraj or PyMOL, or nothing.
std::string_view translation(std::string_view word) {
  constexpr auto translations = std::to_array<std::array<std::string_view, 2>>({
      {"sphzone point",
       "within R of SEL, which measures from each atom of SEL and not from its centre"},
      {"sphlayer isolayer",
       "(within R2 of SEL) and not (within R1 of SEL), which measures from each atom of SEL"},
      {"cyzone cylayer", "conditions on x, y and z, or within R of SEL; there are no cylinders"},
      {"byres br.", "same residue as SEL"},
      {"bymolecule bymol byfragment fragment", "same molecule as SEL"},
      {"cog res_cog mol_cog", "com, res_com or mol_com, and weigh all atoms alike"},
      {"whole_res_com part_res_com dyn_res_com", "res_com of SEL"},
      {"whole_mol_com part_mol_com dyn_mol_com", "mol_com of SEL"},
      {"exwithin", "around R SEL"},
      {"pbwithin expand", "within R of SEL"},
      {"bynum serial atomnr id", "index N, which counts from 0"},
      {"resnum resnr resSeq residue resi", "resid N"},
      {"resn", "resname NAME"},
      {"atomname pdbname", "name NAME"},
      {"atomtype", "type NAME"},
      {"symbol elem", "element SYMBOL"},
      {"segname segi segment_id", "segid NAME"},
      {"chainid moltype", "chain NAME"},
      {"hydrogen hydro", "element H"},
      {"noh heavy", "not element H"},
      {"waters solvent is_water", "water"},
      {"is_protein", "protein"},
      {"sidechain", "protein and not backbone"},
      {"everything", "all"},
      {"& &&", "and"},
      {"| ||", "or"},
      {"!", "not"},
  });
  for (const auto& [theirs, ours] : translations) {
    if (is_among(word, theirs)) return ours;
  }
  return {};
}

bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U;
}

}  // namespace

Tokens::Token Tokens::advance() {
  const Token passed = token_;
  const std::size_t start = std::min(text_.find_first_not_of(blanks, next_), text_.size());
  const std::string_view rest = text_.substr(start);
  token_ = {Token::end, {}, start};
  if (rest.empty()) return passed;
  if (rest[0] == '"' || rest[0] == '\'') {
    // A quote inside a word is a prime, as in O5'.
    const std::size_t close = rest.find(rest[0], 1);
    if (close == std::string_view::npos) fail("this quote is never closed");
    token_ = {Token::quoted, rest.substr(1, close - 1), start};
  } else if (rest[0] == '(' || rest[0] == ')') {
    token_ = {Token::parenthesis, rest.substr(0, 1), start};
  } else if (rest.substr(0, 1).find_first_of("<>=") == 0 || rest.starts_with("!=")) {
    token_ = {Token::comparison, rest.substr(0, rest.substr(1).starts_with('=') ? 2 : 1), start};
  } else {
    std::string_view word = rest.substr(0, rest.find_first_of(word_ends));
    if (rest.substr(word.size() - 1).starts_with("!=")) word.remove_suffix(1);
    token_ = {Token::word, word, start};
  }
  next_ = start + token_.text.size() + (token_.kind == Token::quoted ? 2 : 0);
  return passed;
}

bool Tokens::accept(std::string_view word) {
  if (!token_.is(word)) return false;
  advance();
  return true;
}

void Tokens::fail(std::string_view cause) const {
  const std::string_view ours = token_.kind == Token::word ? translation(token_.text) : "";
  if (ours.empty()) fail_at(token_.place, cause);
  fail_at(token_.place, fmt::format("'{}' is another program's word; write {}", token_.text, ours));
}

void Tokens::fail_at(std::size_t place, std::string_view cause) const {
  constexpr std::size_t context = 60;
  const auto characters = [&](std::size_t from) {
    return std::ranges::count_if(text_.substr(from, place - from), starts_character);
  };
  std::size_t from = place - std::min(place, context);
  std::size_t to = std::min(text_.size(), place + context);
  while (from < place && !starts_character(text_[from])) ++from;
  while (to < text_.size() && !starts_character(text_[to])) ++to;
  std::string shown(text_.substr(from, to - from));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  throw UsageError("selection, column {}: {}\n  {}\n  {:>{}}", characters(0) + 1, cause, shown, '^',
                   characters(from) + 1);
}

}  // namespace gofr
