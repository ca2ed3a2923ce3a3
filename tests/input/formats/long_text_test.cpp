// The short cuts through long text: blocks of lines, an index on many threads, and one that stops.
#include <tbb/task_arena.h>

#include <random>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/table_block.hpp"
#include "input/formats/reading.hpp"
#include "support/pair_counts.hpp"

namespace gofr::test {
namespace {

std::string random_word(std::mt19937& random) {
  std::string word = random() % 3 == 0 ? "-" : "";
  for (std::size_t n = 1 + random() % 18; n > 0; --n)
    word += static_cast<char>('0' + random() % 10);
  if (random() % 8 != 0) word[random() % word.size()] = '.';
  constexpr std::string_view others = ".-+eD/:,\x01\x80\xff";
  if (random() % 8 == 0) word[random() % word.size()] = others[random() % others.size()];
  return word;
}

/// Frame `f` of 200 atoms, in about 5 kB.
std::string long_frame(std::string_view format, int f, int step, int atoms = 200) {
  std::string rows;
  for (int i = 0; i < atoms; ++i) {
    const Vec3d v{(i * 7 + f) % 997 / 100.0, (i * 131 + f / 997) % 991 / 100.0, i / 20.0};
    if (format == "dump")
      rows += fmt::format("{} 1 {:.3f} {:.3f} {:.3f}\n", atoms - i, v.x, v.y, v.z);
    if (format == "xyz") rows += fmt::format("Ar {:.4f} {:.4f} {:.4f}\n", v.x, v.y, v.z);
    if (format == "gro")
      rows += fmt::format("{0:5}AR      AR{0:5}{1:8.3f}{2:8.3f}{3:8.3f}\n", i + 1, v.x, v.y, v.z);
  }
  if (format == "dump") return dump_frame(step, "id type x y z", rows);
  if (format == "gro") return fmt::format("Argon t= {}\n{}\n{}10 10 10\n", step, atoms, rows);
  return fmt::format("{}\nLattice=\"10 0 0 0 10 0 0 0 10\" step={}\n{}\n", atoms, step, rows);
}

std::string long_run(std::string_view format, int first, int end) {
  std::string text;
  for (int f = first; f < end; ++f) text += long_frame(format, f, 10 * f);
  return text;
}

/// Returns all that can be told of a file: each frame or its fault, the warnings and the damage.
std::string account_of(const std::string& name, int threads) {
  const auto trajectory =
      tbb::task_arena(threads).execute([&] { return open_part(name, {}, nullptr); });
  std::string account = trajectory->traits().damage.value_or("") + trajectory->traits().length_unit;
  for (const std::string& warning : trajectory->warnings()) account += warning;
  for (std::size_t f = 0; f < trajectory->size(); ++f) {
    const FrameInfo info = trajectory->info(f);
    Positions atoms(info.atoms);
    try {
      trajectory->fetch(f)(atoms);
      account += fmt::format("\n{} {} {} {}", info.step.value_or(-1), info.time.value_or(-1),
                             info.atoms, atoms.back().x);
    } catch (const Error& error) {
      account += error.what();
    }
  }
  return account;
}

}  // namespace

TEST_CASE("a block of lines has the words and the very numbers of single lines", "[formats]") {
  if (!TableBlock::is_supported()) {
    WARN("skipped: it needs AVX2");
    return;
  }
  std::mt19937 random(1);
  TableBlock block;
  TableBlock::Column values{};
  std::size_t numbers = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::vector<std::string> words(1 + random() % 6);
    std::string text;
    for (std::string& word : words) {
      word = random_word(random);
      text += std::string(random() % 70, ' ') + "O\t" + word + (random() % 2 == 0 ? "\n" : "\r\n");
    }
    text += std::string(100, '7');
    CAPTURE(text);
    REQUIRE(block.take(text, 8, 2, true) == words.size());
    REQUIRE(block.bytes() == text.size() - 100);
    const bool are_reals =
        std::ranges::all_of(words, [](const auto& w) { return to_real(w).has_value(); });
    REQUIRE(block.read_reals(1, words.size(), values) == are_reals);
    std::vector<std::int64_t> ids(words.size());
    const bool are_ids = block.read_integers(1, ids);
    for (std::size_t row = 0; row < words.size(); ++row) {
      REQUIRE(block.word(row, 1) == words[row]);
      if (are_ids) REQUIRE(ids[row] == parse_integer(words[row]));
      if (!are_reals) continue;
      REQUIRE(std::bit_cast<std::uint64_t>(values[row]) ==
              std::bit_cast<std::uint64_t>(Fields(words[row]).real()));
      ++numbers;
    }
  }
  CHECK(numbers > 20'000);
}

TEST_CASE("a fault deep in a frame names its line", "[formats]") {
  const ScratchFolder folder;
  const auto [row, cause] = GENERATE(table<std::string, std::string>(
      {{"50 1 1.5 2.5", "too few fields"},
       {"50 1 1.5 2.5 3.5 4.5", "more fields than ITEM: ATOMS lists"},
       {"50 1 1.5 2,5 3.5", "'2,5' is not a number"},
       {"50 1 1.5 1e39 3.5", "not finite in float32"},
       {"50.5 1 1.5 2.5 3.5", "'50.5' is not a whole number"}}));
  std::vector<std::string> lines = lines_of(long_frame("dump", 0, 0));
  lines[159] = row;
  CHECK_THROWS_WITH(read_all(*open_written("t.dump", joined(lines))),
                    says("line 160: ") && says(cause));
}

TEST_CASE("an index made on many threads is that of one", "[formats][threads]") {
  const ScratchFolder folder;
  const std::string format = GENERATE("dump", "xyz", "gro");
  const std::string before = long_run(format, 0, 70);
  const std::string after = long_run(format, 71, 150);
  std::vector<std::string> lines = lines_of(long_frame(format, 70, 700));
  const std::string sound = joined(lines);
  lines[50] = std::string(50, '?');
  const std::string damaged = joined(lines);
  lines.erase(lines.begin() + 50, lines.begin() + 52);
  const std::string name = "t." + format;
  for (const std::string& text :
       {before + sound + after, before + damaged + after, before + joined(lines) + after,
        before + long_frame(format, 70, 700, 30) + after, before + "ITEM: UNITS\nlj\n" + after,
        before + after + sound.substr(0, 3000), before + after + sound.substr(0, sound.size() - 3),
        replaced(before + after, "\n", "\r\n")}) {
    write_file(name, text);
    const std::string account = account_of(name, 1);
    CHECK(std::ranges::count(account, '\n') >= 70);
    CHECK(account_of(name, 2) == account);
  }
}

TEST_CASE("a job that stops early indexes no further, unless later frames matter",
          "[job][threads]") {
  const ScratchFolder folder;
  const std::string rest = long_run("dump", 30, 1000);
  const auto run = [](const Arguments& more) {
    return run_into("r.json", Arguments{"t.dump", "--rmax", "2"} + more);
  };
  const auto indexed = [](const Result& result) { return result.sources[0].files[0].frames; };

  write_file("t.dump", long_run("dump", 0, 30) + rest + long_run("dump", 999, 1000));
  const Result whole = run({});
  CHECK(indexed(whole) == 1000);
  CHECK(run({"--stop", "-2"}).frames() == 998);
  CHECK(indexed(run({"--stop", "100", "--drop-repeats"})) == 1000);
  CHECK(indexed(run_into("a.json", {"t.dump", "--rmax", "2", "--stop", "100"})) == 101);
  run_into("b.json", {"t.dump", "--rmax", "2", "--start", "100"});
  CHECK(run_into("sum.json", {"merge", "a.json", "b.json"}).total().counts == whole.total().counts);
  CHECK(run({"--stop", "100", "--resume", "a.json"}).frames() == 100);

  write_file("t.dump", long_run("dump", 0, 30) + long_run("dump", 20, 30) + rest);
  CHECK(run({"--stop", "100"}).total().counts == read_result("a.json").total().counts);

  // The shares of two processors, one after the other, hold different atoms of the same steps.
  write_file("t.dump", long_frame("dump", 0, 0, 199) + rest +
                           dump_frame(0, "id type x y z", "200 1 1 1 1\n"));
  CHECK_THAT(refusal_of({"t.dump", "--stop", "100"}), says("one file for each processor"));
}

}  // namespace gofr::test
