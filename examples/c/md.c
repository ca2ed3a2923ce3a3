/* A Lennard-Jones liquid in reduced units, which gathers its g(r) as it runs. */
#include <gofr/gofr.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 6, ATOMS = SIDE * SIDE * SIDE };
static const double density = 0.8, temperature = 1, time_step = 0.005, range = 2.5;

/* Each axis has a row of its own. */
static double x[3][ATOMS], v[3][ATOMS];

static void check(gofr_status status) {
  if (status == GOFR_OK) return;
  fprintf(stderr, "gofr: %s\n", gofr_message());
  exit(1);
}

static void interact(int i, int j, double box) {
  double d[3], r2 = 0;
  for (int k = 0; k < 3; ++k) {
    d[k] = remainder(x[k][i] - x[k][j], box);
    r2 += d[k] * d[k];
  }
  for (int k = 0; k < 3 && r2 < range * range; ++k) {
    const double force = (48 * pow(r2, -7) - 24 * pow(r2, -4)) * d[k];
    v[k][i] += time_step * force;
    v[k][j] -= time_step * force;
  }
}

static void advance(double box) {
  for (int i = 0; i < ATOMS; ++i) {
    for (int j = 0; j < i; ++j) interact(i, j, box);
  }
  for (int k = 0; k < 3; ++k) {
    double squares = 0;
    for (int i = 0; i < ATOMS; ++i) squares += v[k][i] * v[k][i];
    for (int i = 0; i < ATOMS; ++i) {
      v[k][i] *= sqrt(temperature * ATOMS / squares);
      x[k][i] += time_step * v[k][i];
    }
  }
}

int main(void) {
  const double box = SIDE / cbrt(density);
  for (int i = 0; i < ATOMS; ++i) {
    for (int k = 0, place = i; k < 3; ++k, place /= SIDE) {
      x[k][i] = place % SIDE * box / SIDE;
      v[k][i] = sin(i * i + k);
    }
  }

  gofr_rdf* rdf;
  const char* options[] = {"backend=simd", NULL};
  check(gofr_create(3, 60, options, NULL, &rdf));
  const gofr_positions positions = {.doubles = *x, .atoms = ATOMS, .by_atom = 1, .by_axis = ATOMS};
  const gofr_cell cell = {.vectors = {{box, 0, 0}, {0, box, 0}, {0, 0, box}}};

  for (int step = 1; step <= 1500; ++step) {
    advance(box);
    /* The lattice has melted after 500 steps. */
    if (step > 500 && step % 10 == 0) check(gofr_accumulate(rdf, &positions, NULL, &cell, 1));
  }

  size_t frames;
  double peak, neighbours;
  check(gofr_save(rdf, "g.dat"));
  check(gofr_frames(rdf, &frames));
  check(gofr_value(rdf, "first_shell.peak_r", 0, &peak));
  check(gofr_value(rdf, "first_shell.coordination", 0, &neighbours));
  printf("frames %zu\npeak %g\nneighbours %g\n", frames, peak, neighbours);
  gofr_destroy(rdf);
}
