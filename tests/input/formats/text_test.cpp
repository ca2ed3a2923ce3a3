// The ways in which people save text: line ends, spacing, number spellings and compression.
#include <bzlib.h>
#include <lzma.h>
#include <sys/resource.h>
#include <zlib.h>
#include <zstd.h>

#include <locale>

#include "gofr/input/bytes/byte_stream.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "input/formats/reading.hpp"

namespace gofr::test {
namespace {

std::string compressed(const std::string& extension, std::string text) {
  std::string packed(text.size() + text.size() / 8 + 1000, '\0');
  auto* in = reinterpret_cast<unsigned char*>(text.data());
  auto* out = reinterpret_cast<unsigned char*>(packed.data());
  std::size_t size = 0;
  if (extension == "xz") {
    REQUIRE(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, nullptr, in, text.size(), out, &size,
                                    packed.size()) == LZMA_OK);
  } else if (extension == "bz2") {
    auto room = static_cast<unsigned>(packed.size());
    REQUIRE(BZ2_bzBuffToBuffCompress(packed.data(), &room, text.data(), text.size(), 1, 0, 0) ==
            BZ_OK);
    size = room;
  } else if (extension == "zst") {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer(ZSTD_createCCtx(),
                                                                      ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_checksumFlag, 1);
    size = ZSTD_compress2(packer.get(), out, packed.size(), in, text.size());
    REQUIRE(ZSTD_isError(size) == 0);
  } else {
    gzFile file = gzopen("packed.gz", "wb");
    gzwrite(file, in, text.size());
    REQUIRE(gzclose(file) == Z_OK);
    return read_file("packed.gz");
  }
  return packed.substr(0, size);
}

struct DecimalComma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
};

}  // namespace

TEST_CASE("ordinary variety gives the clean file's frames and names", "[formats]") {
  const ScratchFolder folder;
  const std::string name = GENERATE(from_range(text_fixtures()));
  CAPTURE(name);
  const auto clean = open_file(fixture(name));
  std::string text = read_file(fixture(name));
  SECTION("CRLF") {
    text = replaced(text, "\n", "\r\n");
  }
  SECTION("byte-order mark") {
    text.insert(0, "\xEF\xBB\xBF");
  }
  SECTION("blank last lines") {
    text += "\n \n\t\n";
  }
  SECTION("spaces at the ends of lines") {
    text = replaced(text, "\n", "  \n");
  }
  const auto varied = open_written("unnamed", text);
  CHECK(read_all(*varied) == read_all(*clean));
  CHECK(varied->topology().names == clean->topology().names);
  CHECK(varied->warnings().empty());
}

TEST_CASE("ordinary variety gives the clean topology", "[formats]") {
  const ScratchFolder folder;
  const std::string name = GENERATE("brine.psf", "brine.prmtop", "dimers.data");
  const Topology clean = read_topology(fixture(name));
  const Topology varied = topology_written(
      "unnamed", "\xEF\xBB\xBF" + replaced(read_file(fixture(name)), "\n", " \r\n") + "\r\n\r\n");
  CHECK(varied.types == clean.types);
  CHECK(varied.masses == clean.masses);
  CHECK(varied.bonds == clean.bonds);
}

TEST_CASE("tabs and letter case do not matter where fields are free", "[formats]") {
  const ScratchFolder folder;
  const std::string name = GENERATE("brine.extxyz", "XDATCAR", "dimers.lammpstrj", "dimers.xyz");
  const std::string text = lowered(replaced(read_file(fixture(name)), " ", "\t"));
  CHECK(read_all(*open_written("unnamed", text)) == read_all(*open_file(fixture(name))));
}

TEST_CASE("text that cannot be read as it is gets its cause named", "[formats]") {
  const ScratchFolder folder;
  for (const std::string name : {"brine.gro", "brine.pdb"}) {
    const std::string text = replaced(read_file(fixture(name)), "OW ", "OW\t");
    CHECK_THROWS_WITH(read_all(*open_written(name, text)), says("tabs"));
  }
  CHECK_THROWS_WITH(open_written("t.xyz", "1\r\rAr 0 0 0\r"), says("CR alone"));
  CHECK_THROWS_WITH(open_written("t.xyz", std::string("\xFF\xFE"
                                                      "1\0\n\0",
                                                      6)),
                    says("UTF-16"));
  CHECK_THROWS_WITH(read_all(*open_written("t.xyz", "1\n\nAr 1,5 0 0\n")), says("with a point"));
}

TEST_CASE("a number may be spelled in many ways", "[formats]") {
  for (const char* word :
       {"1.5", "+1.5", "01.50", "15e-1", ".15E+1", "1.5D+00", "0.15d1", "1.50000000000000000001"}) {
    CHECK(Fields(word).real() == 1.5);
  }
  CHECK(Fields("-2.").real() == -2);
  CHECK(Fields("0.1234567890123").real() == 0.1234567890123);
  CHECK(Fields("9007199254740993").real() == 9007199254740992.0);
  for (const char* word : {"", "-", ".", "1.2.3", "+-1", "1e", "0x10", "1e999", "nan", "1_0"}) {
    CHECK_THROWS(Fields(word).real());
  }
  CHECK(parse_integer("3.0e0") == 3);
  CHECK_THROWS_WITH(parse_integer("3.5"), says("whole number"));
}

TEST_CASE("numbers are read the same in a locale with decimal commas", "[formats]") {
  const std::filesystem::path path = fixture(GENERATE(from_range(text_fixtures())));
  const std::vector<ReadFrame> before = read_all(*open_file(path));
  const std::locale usual = std::locale::global({std::locale(), new DecimalComma});
  const std::vector<ReadFrame> after = read_all(*open_file(path));
  std::locale::global(usual);
  CHECK(after == before);
}

TEST_CASE("compressed text gives the plain file's frames, in one member or several", "[formats]") {
  const ScratchFolder folder;
  const std::string name = GENERATE(from_range(text_fixtures()));
  const std::string extension = GENERATE("gz", "bz2", "xz", "zst");
  CAPTURE(name, extension);
  const std::string text = read_file(fixture(name));
  const std::vector<ReadFrame> frames = read_all(*open_file(fixture(name)));
  CHECK(read_all(*open_written(name + "." + extension, compressed(extension, text))) == frames);

  const auto members =
      open_written("unnamed", compressed(extension, text.substr(0, 777)) +
                                  compressed(extension, text.substr(777)) + std::string(4, '\0'));
  CHECK(members->warnings().empty());
  Positions last(frames[2].positions.size());
  members->fetch(2)(last);
  CHECK(last == frames[2].positions);
  CHECK(read_all(*members) == frames);
}

TEST_CASE("a compressed file that is cut gives its whole frames, and a damaged one an error",
          "[formats]") {
  const ScratchFolder folder;
  const std::string extension = GENERATE("gz", "bz2", "xz", "zst");
  const std::string name = "t.xyz." + extension;
  const std::string member = compressed(extension, read_file(fixture("dimers.xyz")));
  const auto cut = open_written(name, member + member.substr(0, member.size() / 2));
  CHECK(cut->size() >= 3);
  CHECK(cut->size() < 6);
  CHECK(cut->warnings().size() == 1);

  std::string damaged = member + member;
  damaged[member.size() - 6] ^= 1;
  CHECK_THROWS_WITH(open_written(name, damaged), says("data is damaged"));
  CHECK_THROWS_WITH(open_written("t", compressed(extension, read_file(fixture("brine.xtc")))),
                    says("decompress it first"));
  CHECK(topology_written("t", compressed(extension, read_file(fixture("brine.psf")))).atoms == 50);
}

TEST_CASE("a gzip header may come in two reads", "[formats]") {
  const ScratchFolder folder;
  const std::string text = read_file(fixture("dimers.xyz"));
  const std::string first = compressed("gz", text);
  // The flags say that an extra field and a name follow, as bgzip and gzip write them.
  std::string named = first;
  named[3] = 4 | 8;
  named.insert(10, std::string("\2\0BCt.xyz\0", 10));
  const std::vector<ReadFrame> frames = read_all(*open_written("plain.xyz", text + text));
  for (std::size_t split = 1; split < 24; ++split) {
    const std::string padding((1U << 16U) - first.size() - split, '\0');
    CHECK(read_all(*open_written("t.xyz.gz", first + padding + named)) == frames);
  }
}

TEST_CASE("long compressed text is the same, however much of it a temporary file can keep",
          "[formats][threads]") {
  const ScratchFolder folder;
  std::string text;
  for (int f = 0; f < 2500; ++f)
    text += fmt::format("1\n{}\nAr {} 0 0\n", std::string(4000, ' '), f);
  write_file("t.xyz.gz", compressed("gz", text));
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit lowered{std::min<rlim_t>(GENERATE(0, 5U << 20U, 1U << 30U), usual.rlim_cur),
                       usual.rlim_max};
  REQUIRE(setrlimit(RLIMIT_FSIZE, &lowered) == 0);
  const auto trajectory = open_file("t.xyz.gz");
  REQUIRE(setrlimit(RLIMIT_FSIZE, &usual) == 0);
  CHECK(read_all(*trajectory) == read_all(*open_written("t.xyz", text)));
  for (const int f : {2499, 2100, 0}) {
    Positions atom(1);
    trajectory->fetch(f)(atom);
    CHECK(atom[0].x == static_cast<float>(f));
  }
  // Text that is kept is not decompressed again, so the file is no longer needed.
  std::filesystem::resize_file("t.xyz.gz", 0);
  trajectory->rest();
  if (lowered.rlim_cur >= text.size()) {
    CHECK(read_all(*trajectory).size() == 2500);
  } else {
    CHECK_THROWS_WITH(read_all(*trajectory), says("ends too early"));
  }
}

TEST_CASE("characters that are not shown cannot hide a PDB record", "[formats]") {
  const ScratchFolder folder;
  std::string text = read_file(fixture("brine.pdb"));
  const std::size_t at = text.find(GENERATE("\nATOM", "\nCRYST1")) + 1;
  const auto [column, hidden, cause] =
      GENERATE(table<std::size_t, std::string, std::string>({{0, "\x1b[31m", "colour codes"},
                                                             {12, "\x1b[0m", "colour codes"},
                                                             {0, "\xC2\xA0", "not printable"}}));
  const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
  text.insert(at + column, hidden);
  CHECK_THROWS_WITH(open_written("t.pdb", text),
                    says(fmt::format("line {}: ", line)) && says(cause));
}

TEST_CASE("a compressed file that swells without end is refused", "[formats]") {
  const ScratchFolder folder;
  std::string frames;
  while (frames.size() < (1U << 20U)) frames += "1\n" + std::string(1000, ' ') + "\nAr 0 0 0\n";
  const std::string member = compressed(GENERATE("gz", "xz", "zst"), frames);
  std::string bomb;
  for (int k = 0; k < 2000; ++k) bomb += member;
  CHECK_THROWS_WITH(open_written("t.xyz.gz", bomb), says("swells over 200 times"));
}

}  // namespace gofr::test
