#include "gofr/input/formats/unread_formats.hpp"

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/formats/binary_trajectory.hpp"

namespace gofr {
namespace {

using namespace std::string_view_literals;

struct Sample {
  std::string_view head;
  std::string_view extension;

  [[nodiscard]] bool starts(std::string_view text) const { return head.starts_with(text); }
  [[nodiscard]] bool has(std::string_view text) const { return contains(head, text); }

  [[nodiscard]] bool has_line(std::string_view start) const {
    return starts(start) || has('\n' + std::string(start));
  }

  /// Line k, from 0, or an empty one past the end.
  [[nodiscard]] std::string_view line(std::size_t k) const {
    std::string_view rest = head;
    for (; k > 0 && !rest.empty(); --k)
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    return rest.substr(0, rest.find('\n'));
  }
};

bool is_hdf5(const Sample& s) {
  return s.starts("\x89HDF\r\n");
}

bool is_netcdf4(const Sample& s) {
  return is_hdf5(s) && (s.has("_NCProperties") || s.has("_Netcdf4") || s.has("AMBER"));
}

bool starts_with_count(std::string_view line) {
  const std::vector<std::string_view> words = split(line);
  return !words.empty() && to_number<std::uint32_t>(words[0]);
}

/// Whether the line is three or more numbers of this width, with the point in the fifth place.
bool is_amber_row(std::string_view line, std::size_t width) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.size() < 3 * width || line.size() % width != 0) return false;
  for (std::size_t at = 0; at < line.size(); at += width) {
    if (line[at + 4] != '.' || !to_real(column(line, at, width))) return false;
  }
  return true;
}

/// After the count, and perhaps a cell, each line is an atom's number, name, position and type.
bool is_tinker(const Sample& s) {
  const auto is_atom = [&](std::size_t k, std::string_view number) {
    const std::vector<std::string_view> words = split(s.line(k));
    return words.size() >= 6 && words[0] == number && is_letter(words[1][0]) && to_real(words[2]) &&
           to_real(words[3]) && to_real(words[4]) && to_number<std::uint32_t>(words[5]);
  };
  return starts_with_count(s.line(0)) &&
         ((is_atom(1, "1") && is_atom(2, "2")) ||
          (split(s.line(1)).size() == 6 && is_atom(2, "1") && is_atom(3, "2")));
}

bool is_gromacs_topology(const Sample& s) {
  return s.has("[ moleculetype ]") || s.has("[moleculetype]") || s.has("[ defaults ]") ||
         s.has("[ atomtypes ]") || s.has("[ molecules ]") || s.has(".itp\"");
}

bool is_dl_poly(const Sample& s) {
  return starts_with_count(s.line(1)) && s.line(2).starts_with("timestep");
}

/// Before Amber 7 a prmtop had no flags. Its title is followed by rows of twelve 6-digit counts.
bool is_old_prmtop(const Sample& s) {
  const auto is_row = [](std::string_view line) {
    constexpr std::size_t width = 6;
    if (line.size() < 12 * width || trim(line).size() > 12 * width) return false;
    for (std::size_t at = 0; at < 12 * width; at += width) {
      if (!is_digit(line[at + width - 1]) || !to_number<std::int32_t>(column(line, at, width))) {
        return false;
      }
    }
    return true;
  };
  return is_row(s.line(1)) && is_row(s.line(2));
}

/// Each frame is a line with the step and the time, and then rows of three numbers.
bool is_cp_x(const Sample& s) {
  const auto has_numbers = [&](std::size_t k, std::size_t count) {
    return to_reals(s.line(k)).size() == count;
  };
  return starts_with_count(s.line(0)) && has_numbers(0, 2) && has_numbers(1, 3) &&
         has_numbers(2, 3);
}

struct UnreadFormat {
  std::string_view name;
  std::string_view extensions;
  /// Null if only the extension tells.
  bool (*fits)(const Sample& sample);
  std::string_view remedy;
};

constexpr std::string_view by_ase = "convert it with 'ase convert FILE md.extxyz'";
constexpr std::string_view by_cpptraj = "convert it with 'cpptraj -p PRMTOP -y FILE -x md.nc'";
constexpr std::string_view by_mdanalysis =
    "open it with MDAnalysis, and use gofr.mdanalysis.InterRDF, or write it as DCD or PDB";

// The first that fits wins.
constexpr auto unread_formats = std::to_array<UnreadFormat>({
    {"an H5MD file", "h5md", [](const Sample& s) { return is_hdf5(s) && s.has("h5md"); },
     by_mdanalysis},
    {"a NetCDF-4 file, based on HDF5", "", is_netcdf4,
     "convert it with 'nccopy -k cdf5 FILE md.nc'"},
    {"an HDF5 file of MDTraj", "", [](const Sample& s) { return is_hdf5(s) && s.has("Pande"); },
     "convert it with 'mdconvert FILE -o md.nc'"},
    {"an HDF5 file", "h5 hdf5", is_hdf5, "write it as DCD or NetCDF with the program that made it"},
    {"an ASE trajectory", "traj",
     [](const Sample& s) { return s.starts("- of Ulm") || s.starts("AFFormat"); }, by_ase},
    {"a binary LAMMPS dump", "lammpsbin",
     [](const Sample& s) {
       return has_at(s.head, 8, "DUMPATOM") || has_at(s.head, 8, "DUMPCUSTOM");
     },
     "convert it with LAMMPS's tool binary2txt"},
    {"a LAMMPS restart", "", [](const Sample& s) { return s.starts("LammpS RestartT"); },
     "write a dump or a data file from it with LAMMPS"},
    {"a GROMACS checkpoint", "cpt", [](const Sample& s) { return s.starts("\0\2\x9f\x29"sv); },
     "convert it with 'gmx trjconv -f FILE -s TPR -o md.gro'"},
    {"a GROMACS energy file", "edr", nullptr, "give the run's XTC or TRR, which has the positions"},
    {"a Desmond structure", "dms", nullptr, by_mdanalysis},
    {"a TRZ trajectory", "trz", nullptr, by_mdanalysis},
    {"a NAMD binary restart", "coor namdbin", nullptr, by_mdanalysis},
    {"a Tinker XYZ file", "arc txyz", is_tinker, by_mdanalysis},
    {"an Amber text restart", "rst7 inpcrd restrt",
     [](const Sample& s) { return starts_with_count(s.line(1)) && is_amber_row(s.line(2), 12); },
     by_cpptraj},
    {"an Amber text trajectory (mdcrd)", "mdcrd crdbox",
     [](const Sample& s) { return is_amber_row(s.line(1), 8); }, by_cpptraj},
    {"a GROMACS text topology", "itp", is_gromacs_topology,
     "give the TPR that 'gmx grompp' makes from it, or a GRO or PDB file"},
    {"a GROMOS coordinate file", "trc g96 cnf",
     [](const Sample& s) { return s.starts("TITLE") && s.has("\nPOSITION"); }, by_mdanalysis},
    {"a CHARMM coordinate file", "",
     [](const Sample& s) {
       return s.starts("*") && (s.extension == "crd" || s.extension == "cor");
     },
     by_mdanalysis},
    {"a MOL2 file", "mol2", [](const Sample& s) { return s.has("@<TRIPOS>"); }, by_mdanalysis},
    {"a HOOMD-blue XML file", "", [](const Sample& s) { return s.has("<hoomd_xml"); },
     "give the run's GSD file"},
    {"VASP's OUTCAR", "outcar", [](const Sample& s) { return s.starts(" vasp."); },
     "give the run's XDATCAR, or convert it with 'ase convert -i vasp-out FILE md.extxyz'"},
    {"VASP's vasprun.xml", "", [](const Sample& s) { return s.has("<modeling>"); },
     "give the run's XDATCAR, or convert it with 'ase convert -i vasp-xml FILE md.extxyz'"},
    {"an Amber topology in the old format", "", is_old_prmtop,
     "convert it with 'echo parmwrite out new.prmtop | cpptraj -p FILE'"},
    {"a trajectory of Quantum ESPRESSO's cp.x", "", is_cp_x,
     "convert its .pos and .cel files in Python, with the run's own formula for O32H64: import "
     "ase.io, numpy; x, h = (0.529177 * numpy.array([w for w in map(str.split, open(f)) if len(w) "
     "== 3], float) for f in ('cp.pos', 'cp.cel')); h = h.reshape(-1, 3, 3); "
     "ase.io.write('md.extxyz', [ase.Atoms('O32H64', p, cell=c.T, pbc=True) for p, c in "
     "zip(x.reshape(len(h), -1, 3), h)])"},
    {"the output of Quantum ESPRESSO's pw.x", "pwo",
     [](const Sample& s) { return s.has("Program PWSCF"); },
     "convert it with 'ase convert -i espresso-out FILE md.extxyz'"},
    {"a data file of RuNNer or n2p2", "",
     [](const Sample& s) { return s.has_line("begin") && s.has_line("atom "); },
     "if its lengths are in bohr, convert it with 'ase convert -i runnerdata FILE md.extxyz'"},
    {"an FHI-aims geometry", "",
     [](const Sample& s) { return s.has_line("lattice_vector") || s.has_line("atom_frac"); },
     "convert it with 'ase convert -i aims FILE md.extxyz'"},
    {"an XSF file", "xsf axsf", [](const Sample& s) { return s.has("PRIMCOORD"); },
     "convert it with 'ase convert -i xsf FILE md.extxyz'"},
    {"a CASTEP trajectory", "", [](const Sample& s) { return s.has("<-- h") && s.has("<-- R"); },
     "convert it with 'ase convert -i castep-md FILE md.extxyz'"},
    {"a PQR file", "pqr", nullptr, by_mdanalysis},
    {"an MMTF file", "mmtf", nullptr, by_mdanalysis},
    {"a DL_POLY file", "history config revcon", is_dl_poly, by_mdanalysis},
});

}  // namespace

std::optional<std::string> unread_format(std::string_view head, std::string_view extension) {
  const auto* found = std::ranges::find_if(unread_formats, [&](const UnreadFormat& format) {
    return format.fits != nullptr && format.fits({head, extension});
  });
  if (found == unread_formats.end()) {
    found = std::ranges::find_if(unread_formats, [&](const UnreadFormat& format) {
      return is_among(extension, format.extensions);
    });
  }
  if (found == unread_formats.end()) return std::nullopt;
  return fmt::format("is {}, which gofr does not read; {}", found->name, found->remedy);
}

}  // namespace gofr
