// What the table of formats needs of each. Each format has a source file that ends with its entry.
#pragma once

#include <memory>

#include "gofr/input/formats/text_trajectory.hpp"

namespace gofr {

/// A binary format has the first two functions. One that is read from lines has the third, and one
/// of the rest. Their errors give the cause alone.
struct Format {
  std::string_view name;
  /// Besides the name, in lower case. They also serve as other names.
  std::string_view extensions;
  bool (*has_magic)(std::string_view head) = nullptr;
  /// Indexes the file.
  std::unique_ptr<Trajectory> (*open)(const InputFile& file) = nullptr;
  /// Judges the first lines, and may throw Error to say no.
  bool (*looks_like)(Lines& lines) = nullptr;
  std::unique_ptr<Syntax> (*syntax)() = nullptr;
  /// Reads the columns of a topology that has no frames.
  Topology (*read)(Lines& lines) = nullptr;
};

template <class Reader>
std::unique_ptr<Trajectory> open_binary(const InputFile& file) {
  return std::make_unique<Reader>(file);
}

template <class Rules>
std::unique_ptr<Syntax> make_syntax() {
  return std::make_unique<Rules>();
}

extern const Format dcd_format, xtc_format, trr_format, netcdf_format, gsd_format, tpr_format;
extern const Format gro_format, lammps_dump_format, pdb_format, xdatcar_format, xyz_format;
extern const Format lammps_data_format, prmtop_format, psf_format;
/// chemfiles reads these, but every build knows them by sight.
extern const Format cif_format, tng_format;

/// `format` is gofr's name for the format, and `plugin` is chemfiles's. Throws Error if the file is
/// damaged, or if this build lacks chemfiles.
std::unique_ptr<Trajectory> open_with_chemfiles(const InputFile& file, std::string_view format,
                                                std::string_view plugin);

}  // namespace gofr
