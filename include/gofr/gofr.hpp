// gofr's C++ interface: a radial distribution function that is fed frames from memory.
//
// It needs C++17. A fault throws an RDF::Error, whose `what()` is ready to show to a user.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "gofr/version.h"

namespace gofr {

class RdfState;

/// g(r) of one set of atoms against itself, or of one set against another, summed over frames.
/// One thread at a time may use an object. One that was moved from can only be assigned or
/// destroyed.
class RDF {
 public:
  /// Bad input, or a failure at run time.
  struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
  };
  /// Arguments that are wrong whatever the data.
  struct UsageError : Error {
    using Error::Error;
  };
  /// The backend that was asked for finds no device.
  struct NoDeviceError : Error {
    using Error::Error;
  };

  /// The cell of one frame.
  struct Cell {
    /// a, b and c, in the frame of the positions.
    std::array<std::array<double, 3>, 3> vectors{};
    std::array<bool, 3> periodic{true, true, true};

    /// Puts a along x and b in the xy plane. Angles are in degrees.
    static Cell from_lengths(double a, double b, double c, double alpha = 90, double beta = 90,
                             double gamma = 90);
  };

  /// One or more frames in the caller's memory. It does not own them.
  struct Positions {
    /// `xyz` points to the first atom's x.
    Positions(const float* xyz, std::size_t atom_count, std::size_t frame_count = 1)
        : data(xyz), is_double(false), atoms(atom_count), frames(frame_count) {}
    Positions(const double* xyz, std::size_t atom_count, std::size_t frame_count = 1)
        : data(xyz), is_double(true), atoms(atom_count), frames(frame_count) {}

    const void* data;
    bool is_double;
    std::size_t atoms, frames;
    /// The steps, in numbers, to the next atom and to the next axis.
    std::ptrdiff_t by_atom = 3, by_axis = 1;
    /// By default a frame starts where the one before it ends, in the direction of its longer step.
    std::optional<std::ptrdiff_t> by_frame{};
    /// The GPU whose memory they are in, as for `accumulate_on`, or -1 for the host.
    int device = -1;
  };

  /// The number of pairs that g is divided by.
  enum class Norm {
    pairs,    ///< Those that exist, so that an ideal gas gives 1.
    product,  ///< N_ref · N_sel, as gmx rdf has it.
  };

  /// What is known of the atoms. Each column has a value for each atom, or none.
  struct Topology {
    std::vector<std::string> names{}, types{}, elements{}, residue_names{};
    std::vector<double> masses{};
    /// Atoms with equal numbers belong together.
    std::vector<std::int32_t> residues{}, molecules{};
    /// Pairs of atoms, which count from 0.
    std::vector<std::array<std::int32_t, 2>> bonds{};
    /// What the selection `resid` goes by.
    std::vector<std::int64_t> residue_numbers{};
  };

  struct Options {
    Norm norm = Norm::pairs;
    /// Allows an `rmax` past half the cell, by counting every periodic image on the host.
    bool all_images = false;
    /// One of `gofr backends`. Empty for the build's GPU if it finds one, and else "simd".
    std::string backend{};
    /// GPUs by number. Empty for the first.
    std::vector<int> devices{};
    /// At most this many. 0 for all the cores that the process may use.
    int threads = 0;

    /// These mean what the command line's options do. Empty text, or 0 blocks, is its default.
    double rmin = 0;
    std::size_t blocks = 0;
    bool structure_factor = false;
    std::string ref{};
    std::vector<std::string> sel{};
    std::string partials{}, exclude{}, com{};
    /// What those go by: columns, or the name of a file.
    std::variant<std::monostate, Topology, std::string> topology{};
    /// As on the command line: "mass" or "equal", and names for types as in "1=Si,2=O".
    std::string com_weights{}, types{};
    /// "xy", "xz" or "yz", for distances within that plane.
    std::string plane{};
    /// These too mean what the command line's options do, and 0 or empty text leaves one out.
    bool surface = false;
    std::string each{};
    std::size_t windows = 0;
    double cutoff = 0;
    double temperature = 0;
    std::string weights{}, isotopes{};
    double qmax = 0;
    bool lorch = false;
    /// The width of a bin, where their number is given as 0.
    double bin_width = 0;
    /// A GROMACS index file, for the selection `group`.
    std::string index{};

    /// These are for `from_files`, and say which frames to read and how. A time is as in "2ns".
    std::optional<std::int64_t> start{}, stop{};
    std::int64_t step = 1;
    std::string begin{}, end{}, frame_time{};
    bool drop_repeats = false;
    std::string format{}, unit{};
    std::optional<Cell> cell{};
    /// In place of that, a file with a cell for each frame, such as CP2K's.
    std::string cell_file{};

    /// "naive", "tiled" or "tuned". Empty for the fastest.
    std::string kernel{};

    /// Lags are times as in "0,1,2ns" or "0:10:2". Frames from memory then need `frame_time`.
    std::string lags{};
    bool angles = false;
    std::size_t angle_bins = 0;
    /// "x", "y" or "z" for the axis across a film, or "none" to divide by the whole cell.
    std::string slab{};

    /// Takes any option of the command line as text, as in {"verify", "devices=host"}.
    std::vector<std::string> more{};
  };

  /// Equal, half-open bins from 0, or `options.rmin`, to `rmax`, which is in the unit of the
  /// positions.
  RDF(double rmax, std::int64_t bins) : RDF(rmax, bins, Options{}) {}
  RDF(double rmax, std::int64_t bins, const Options& options);
  RDF(const RDF&) = delete;
  RDF(RDF&& other) noexcept;
  RDF& operator=(const RDF&) = delete;
  RDF& operator=(RDF&& other) noexcept;
  ~RDF();

  /// Counts a trajectory, whose files are read as one. An `rmax` or `bins` of 0 has the command
  /// line's default. The RDF takes no further frames, but can be merged into one that does.
  static RDF from_files(const std::vector<std::string>& files, double rmax, std::int64_t bins) {
    return from_files(files, rmax, bins, Options{});
  }
  static RDF from_files(const std::vector<std::string>& files, double rmax, std::int64_t bins,
                        const Options& options);

  /// Reads a .json result. That RDF too takes no further frames.
  static RDF load(const std::string& path);

  /// Adds a frame of one set. `xyz` holds x, y and z of each atom in turn, which need not lie
  /// inside the cell, and are rounded to float. If it throws, it adds nothing.
  void accumulate(const float* xyz, std::size_t atoms, const Cell& cell) {
    accumulate(Positions(xyz, atoms), {cell});
  }
  void accumulate(const double* xyz, std::size_t atoms, const Cell& cell) {
    accumulate(Positions(xyz, atoms), {cell});
  }

  /// Adds a frame of centres and of their neighbours: two sets that have no atom in common.
  /// Either all frames have one set, or all have two.
  void accumulate(const float* xyz, std::size_t atoms, const float* other_xyz,
                  std::size_t other_atoms, const Cell& cell) {
    accumulate(Positions(xyz, atoms), Positions(other_xyz, other_atoms), {cell});
  }
  void accumulate(const double* xyz, std::size_t atoms, const double* other_xyz,
                  std::size_t other_atoms, const Cell& cell) {
    accumulate(Positions(xyz, atoms), Positions(other_xyz, other_atoms), {cell});
  }

  /// The same for any number of frames, with any strides. There is one cell, or one for each frame.
  /// A lone frame of either set goes with every frame of the other. It adds all frames or none.
  void accumulate(const Positions& atoms, const std::vector<Cell>& cells);
  void accumulate(const Positions& atoms, const Positions& others, const std::vector<Cell>& cells);

  /// The same for positions in the memory of GPU `device`, in a build with CUDA or HIP. It waits
  /// for the device's default stream, but not for one that was created as non-blocking.
  void accumulate_on(int device, const float* xyz, std::size_t atoms, const Cell& cell) {
    accumulate(on(device, {xyz, atoms}), {cell});
  }
  void accumulate_on(int device, const double* xyz, std::size_t atoms, const Cell& cell) {
    accumulate(on(device, {xyz, atoms}), {cell});
  }
  void accumulate_on(int device, const float* xyz, std::size_t atoms, const float* other_xyz,
                     std::size_t other_atoms, const Cell& cell) {
    accumulate(on(device, {xyz, atoms}), on(device, {other_xyz, other_atoms}), {cell});
  }
  void accumulate_on(int device, const double* xyz, std::size_t atoms, const double* other_xyz,
                     std::size_t other_atoms, const Cell& cell) {
    accumulate(on(device, {xyz, atoms}), on(device, {other_xyz, other_atoms}), {cell});
  }

  /// Adds the frames of another that counts the same thing, such as a replica's or an earlier
  /// run's. It throws, and adds nothing, if they differ or have frames in common.
  void merge(const RDF& other);

  /// Forgets all frames, and keeps the options.
  void reset();

  /// The bins' centres.
  [[nodiscard]] std::vector<double> r() const;
  /// One more than there are bins.
  [[nodiscard]] std::vector<double> edges() const;
  /// 0 until there are pairs.
  [[nodiscard]] std::vector<double> g() const { return column("g"); }
  /// The standard error of g, from blocks of frames. NaN until there are two frames.
  [[nodiscard]] std::vector<double> g_error() const { return column("g_error"); }
  /// The mean number of neighbours within each bin's upper edge.
  [[nodiscard]] std::vector<double> n() const { return column("n"); }
  /// Ordered pairs in each bin, summed over frames.
  [[nodiscard]] std::vector<std::uint64_t> counts() const;
  [[nodiscard]] std::size_t frames() const;

  /// How many RDFs there are: one for each `sel` or pair of species, and for each site and window.
  /// The members above give the first.
  [[nodiscard]] std::size_t size() const;
  /// An RDF's label "ref", "sel", "site" or "window".
  [[nodiscard]] std::string label(const std::string& name, std::size_t rdf = 0) const;
  /// Any column of an RDF's table, such as "kb", "s" or "q"; "cutoff.distribution"; or, with
  /// weights, a curve of the total structure factor, such as "total.s".
  [[nodiscard]] std::vector<double> column(const std::string& name, std::size_t rdf = 0) const;
  /// A single number, such as "first_shell.peak_r" or "cutoff.coordination". NaN if the frames do
  /// not give it.
  [[nodiscard]] double value(const std::string& name, std::size_t rdf = 0) const;

  /// What the caller should know, such as that masses were guessed or that a GPU is busy.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// What counted the frames. Empty before the first.
  [[nodiscard]] std::string backend() const;
  [[nodiscard]] std::string device() const;

  /// Writes a .dat, .csv, .xvg, .json or .svg file, whole or not at all. It labels lengths as Å.
  void save(const std::string& path) const;

 private:
  explicit RDF(std::unique_ptr<RdfState> state);

  static Positions on(int device, Positions positions) {
    positions.device = device;
    return positions;
  }

  std::unique_ptr<RdfState> state_;
};

}  // namespace gofr
