// What the table of formats needs of each. Each format has a source file of its own.
//
// `looks_like_*` judges the start of a file, and for text may throw Error to say no. `open_*`
// indexes a binary file, and `read_*` reads a topology's own columns. Errors give the cause alone.
#pragma once

#include <memory>

#include "gofr/input/formats/text_trajectory.hpp"

namespace gofr {

bool looks_like_dcd(std::string_view head);
std::unique_ptr<Trajectory> open_dcd(InputFile file);

bool looks_like_xtc(std::string_view head);
std::unique_ptr<Trajectory> open_xtc(InputFile file);

bool looks_like_trr(std::string_view head);
std::unique_ptr<Trajectory> open_trr(InputFile file);

bool looks_like_netcdf(std::string_view head);
std::unique_ptr<Trajectory> open_netcdf(InputFile file);

bool looks_like_gsd(std::string_view head);
std::unique_ptr<Trajectory> open_gsd(InputFile file);

bool looks_like_tpr(std::string_view head);
std::unique_ptr<Trajectory> open_tpr(InputFile file);

bool looks_like_gro(Lines& lines);
std::unique_ptr<Syntax> gro_syntax();

bool looks_like_lammps_dump(Lines& lines);
std::unique_ptr<Syntax> lammps_dump_syntax();

bool looks_like_pdb(Lines& lines);
std::unique_ptr<Syntax> pdb_syntax();

bool looks_like_xdatcar(Lines& lines);
std::unique_ptr<Syntax> xdatcar_syntax();

bool looks_like_xyz(Lines& lines);
std::unique_ptr<Syntax> xyz_syntax();

bool looks_like_lammps_data(Lines& lines);
Topology read_lammps_data(Lines& lines);

bool looks_like_prmtop(Lines& lines);
Topology read_prmtop(Lines& lines);

bool looks_like_psf(Lines& lines);
Topology read_psf(Lines& lines);

// chemfiles reads these, but every build knows them by sight.
bool looks_like_cif(std::string_view head);
bool looks_like_tng(std::string_view head);

/// These throw Error if the file is damaged, or if this build lacks chemfiles.
std::unique_ptr<Trajectory> open_cif(InputFile file);
std::unique_ptr<Trajectory> open_tng(InputFile file);

/// The adapter. `format` is gofr's name for the format, and `plugin` is chemfiles's.
std::unique_ptr<Trajectory> open_with_chemfiles(const InputFile& file, std::string_view format,
                                                std::string_view plugin);

}  // namespace gofr
