#include "gofr/input/formats/formats.hpp"

#include <array>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/readers.hpp"
#include "gofr/input/formats/unread_formats.hpp"

namespace gofr {
namespace {

namespace fs = std::filesystem;

// Where two would fit a file and its extension names neither, the earlier wins.
constexpr std::array formats{&dcd_format,    &xtc_format, &trr_format, &netcdf_format,
                             &gsd_format,    &tpr_format, &tng_format, &lammps_dump_format,
                             &prmtop_format, &psf_format, &gro_format, &xdatcar_format,
                             &xyz_format,    &cif_format, &pdb_format, &lammps_data_format};

/// The start of a file, after any decompression.
struct Head {
  std::string text = std::string(1U << 16U, '\0');
  bool compressed;

  explicit Head(const InputFile& file) {
    ByteStream stream(file);
    compressed = stream.is_compressed();
    text.resize(stream.read(text));
  }
};

std::string format_names() {
  return join_texts(formats, ", ", &Format::name);
}

const Format* format_called(std::string_view word) {
  const std::string name = lowered(word);
  for (const Format* format : formats) {
    if (name == format->name || is_among(name, format->extensions)) return format;
  }
  return nullptr;
}

/// The last part of the name that stands for a format, as in md.xyz.gz, dump.melt and XDATCAR.
const Format* hinted_format(const fs::path& path) {
  const std::string name = blanked(path.filename().string(), ".");
  const Format* hinted = nullptr;
  for (const std::string_view part : split(name)) {
    if (const Format* format = format_called(part)) hinted = format;
  }
  return hinted;
}

bool fits(const Format& format, const Head& head) {
  if (format.has_magic != nullptr) return format.has_magic(head.text);
  try {
    Lines lines(head.text);
    return format.looks_like(lines);
  } catch (const Error&) {
    return false;
  }
}

/// If no format fits, and the file is none of those that are known but not read, the hinted one is
/// still tried, since its reader can say what is wrong.
const Format* detected_format(const fs::path& path, const Head& head) {
  const Format* hinted = hinted_format(path);
  if (hinted != nullptr && fits(*hinted, head)) return hinted;
  for (const Format* format : formats) {
    if (fits(*format, head)) return format;
  }
  const std::string name = lowered((head.compressed ? path.stem() : path.filename()).string());
  const std::string extension = hinted != nullptr ? "" : name.substr(name.rfind('.') + 1);
  if (const auto message = unread_format(head.text, extension)) throw Error(*message);
  return hinted;
}

/// Throws EmptyFile unless the file has a byte that is not zero.
void check_not_blank(const InputFile& file) {
  ByteStream stream(file);
  std::string piece(1U << 16U, '\0');
  while (const std::size_t size = stream.read(piece)) {
    if (piece.find_first_not_of('\0') < size) return;
  }
  if (stream.offset() > 0) throw EmptyFile("holds only zeros, so it is damaged");
  throw EmptyFile(stream.was_cut() ? "is cut short, and its compressed data gives no text"
                                   : "is empty");
}

const Format& choose_format(const InputFile& file, const Format* forced) {
  const Head head(file);
  if (head.text.find_first_not_of('\0') == std::string::npos) check_not_blank(file);
  const Format* format = forced != nullptr ? forced : detected_format(file.path(), head);
  if (format == nullptr || format->open == nullptr) check_encoding(head.text);
  if (format == nullptr) {
    throw Error("is damaged, or not in a format that gofr reads ({}); see {}", format_names(),
                option("format"));
  }
  if (format->open != nullptr && head.compressed) {
    throw Error("is a compressed {} file, which gofr cannot read; decompress it first",
                format->name);
  }
  return *format;
}

std::unique_ptr<Trajectory> open_as(const Format& format, InputFile file, std::size_t needed) {
  if (format.open != nullptr) return format.open(file);
  if (format.syntax != nullptr)
    return open_text(std::move(file), format.name, format.syntax(), needed);
  throw Error("is a {} topology, not a trajectory; give it with {}", format.name,
              option("topology"));
}

Topology read_as(const Format& format, InputFile file) {
  if (format.read == nullptr) {
    const std::unique_ptr<Trajectory> trajectory = open_as(format, std::move(file), 1);
    Topology topology = trajectory->topology();
    topology.warnings = trajectory->warnings();
    if (topology.names.empty() && topology.types.empty() && topology.elements.empty()) {
      throw Error("is a {} trajectory without names or types, so it is no topology", format.name);
    }
    return topology;
  }
  FileText text(std::move(file));
  Lines lines(text);
  Topology topology = lines.naming_line([&] { return format.read(lines); });
  if (text.was_cut()) throw CutShort();
  complete(topology);
  return topology;
}

/// Returns `reader(format, file)`, and puts the path in front of the message of any Error.
template <class Reader>
auto read_file(const fs::path& path, std::string_view format, Reader reader,
               const std::atomic<bool>* stop = nullptr) {
  const Format* forced = format_called(format);
  if (forced == nullptr && !format.empty()) {
    throw UsageError("there is no format '{}'; gofr reads {}", format, format_names());
  }
  try {
    const InputFile file(path, stop);
    return reader(choose_format(file, forced), file);
  } catch (const EmptyFile& error) {
    throw EmptyFile(path.string() + ": " + error.message());
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.message());
  }
}

}  // namespace

std::unique_ptr<Trajectory> open_part(const fs::path& path, std::string_view format,
                                      const std::atomic<bool>* stop, std::size_t needed) {
  const auto open = [&](const Format& chosen, const InputFile& file) {
    return open_as(chosen, file, needed);
  };
  return read_file(path, format, open, stop);
}

bool is_topology_alone(const fs::path& path, std::string_view format) {
  return read_file(path, format, [](const Format& chosen, const InputFile& /*file*/) {
    return chosen.read != nullptr;
  });
}

Topology read_topology(const fs::path& path, std::string_view format,
                       const std::atomic<bool>* stop) {
  return read_file(path, format, read_as, stop);
}

}  // namespace gofr
