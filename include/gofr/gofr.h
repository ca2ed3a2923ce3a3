/* gofr's C interface: a radial distribution function that is fed frames from memory.
 *
 * It needs C99. One thread at a time may use an RDF. The library prints nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gofr/version.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gofr_rdf gofr_rdf;

/* A call that fails leaves its RDF as it was. */
typedef enum gofr_status {
  GOFR_OK = 0,
  /* Bad input, or a failure at run time. */
  GOFR_ERROR = 1,
  /* Arguments that are wrong whatever the data. */
  GOFR_USAGE_ERROR = 2,
  /* The backend that was asked for finds no device. */
  GOFR_NO_DEVICE = 3
} gofr_status;

/* What is known of the atoms. Each column has a value for each atom, or is NULL. */
typedef struct gofr_topology {
  size_t atoms;
  /* The option "types=1=Si,2=O" gives them names and elements. */
  const int32_t* types;
  /* Atoms with equal numbers belong together. */
  const int32_t* residues;
  const int32_t* molecules;
  const double* masses;
  /* Two atoms for each bond. Atoms count from 0. */
  size_t bonds;
  const int32_t* bonded_atoms;
} gofr_topology;

/* One or more frames in the caller's memory. What is left 0 has its default. */
typedef struct gofr_positions {
  /* One of these points to the first atom's x. */
  const double* doubles;
  const float* floats;
  size_t atoms;
  /* By default 1. */
  size_t frames;
  /* The steps, in numbers, to the next frame, atom and axis. By default x, y and z of each atom
   * come in turn, and a frame starts where the one before it ends. */
  ptrdiff_t by_frame, by_atom, by_axis;
} gofr_positions;

typedef struct gofr_cell {
  /* a, b and c, in the frame of the positions. */
  double vectors[3][3];
  /* True for a vector along which the cell does not repeat. */
  bool open[3];
} gofr_cell;

/* The GOFR_VERSION of the library that is loaded. */
int gofr_version(void);

/* Why this thread's last failed call failed, ready to show to a user. */
const char* gofr_message(void);

/* These three make an RDF, or set `*rdf` to NULL. `options` are those of the command line, as in
 * "exclude=molecule" or "structure_factor", and end with NULL. They and `topology` may be NULL. */
gofr_status gofr_create(double rmax, int64_t bins, const char* const* options,
                        const gofr_topology* topology, gofr_rdf** rdf);
/* Counts a trajectory. Its `files` end with NULL. The RDF takes no further frames. */
gofr_status gofr_from_files(const char* const* files, const char* const* options, gofr_rdf** rdf);
/* Reads a .json result. The RDF takes no further frames. */
gofr_status gofr_load(const char* path, gofr_rdf** rdf);

/* It takes NULL too. */
void gofr_destroy(gofr_rdf* rdf);

/* Adds all of the frames or none. `others` are the neighbours, or NULL for one set of atoms. There
 * is one cell, or one for each frame. */
gofr_status gofr_accumulate(gofr_rdf* rdf, const gofr_positions* atoms,
                            const gofr_positions* others, const gofr_cell* cells,
                            size_t cell_count);

/* Adds the frames of another RDF that counts the same thing. */
gofr_status gofr_merge(gofr_rdf* rdf, gofr_rdf* other);

/* Forgets all frames. */
gofr_status gofr_reset(gofr_rdf* rdf);

gofr_status gofr_frames(gofr_rdf* rdf, size_t* frames);

/* How many curves g(r) it holds: one for each pair of selections, site and window. */
gofr_status gofr_size(gofr_rdf* rdf, size_t* size);

/* These give a part of curve `index`, which counts from 0, by its name: a column such as "r" or
 * "g", a value such as "first_shell.peak_r", or a label such as "sel". What `values` or `text`
 * then points to belongs to the RDF, and lasts until the next call with it. */
gofr_status gofr_column(gofr_rdf* rdf, const char* name, size_t index, const double** values,
                        size_t* count);
gofr_status gofr_value(gofr_rdf* rdf, const char* name, size_t index, double* value);
gofr_status gofr_label(gofr_rdf* rdf, const char* name, size_t index, const char** text);

/* What the caller should know, or NULL past the last. It lasts until the next call with the RDF. */
const char* gofr_warning(const gofr_rdf* rdf, size_t index);

/* Writes a .dat, .csv, .xvg, .json or .svg file, whole or not at all. */
gofr_status gofr_save(gofr_rdf* rdf, const char* path);

#ifdef __cplusplus
}
#endif
