// The text formats, each of which has a source file of its own.
//
// `looks_like_*` judges the first lines of a file. It may throw Error to say no. `read_*` reads a
// topology's own columns, and throws Error with the cause alone.
#pragma once

#include <memory>

#include "gofr/formats/text_trajectory.hpp"

namespace gofr {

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

}  // namespace gofr
