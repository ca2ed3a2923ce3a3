// A Lennard-Jones liquid in reduced units, which gathers its g(r) as it runs.
#include <cmath>
#include <gofr/gofr.hpp>
#include <iostream>

constexpr int side = 6;
constexpr double density = 0.8, temperature = 1, time_step = 0.005, range = 2.5;
const double box = side / std::cbrt(density);

struct Atom {
  std::array<double, 3> x, v;
};

void kick(std::vector<Atom>& atoms) {
  for (auto a = atoms.begin(); a != atoms.end(); ++a) {
    for (auto b = atoms.begin(); b != a; ++b) {
      std::array<double, 3> d{};
      for (int k = 0; k < 3; ++k) d[k] = std::remainder(a->x[k] - b->x[k], box);
      const double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
      if (r2 > range * range) continue;
      const double r6 = r2 * r2 * r2;
      const double push = time_step * 24 * (2 / r6 - 1) / (r6 * r2);
      for (int k = 0; k < 3; ++k) {
        a->v[k] += push * d[k];
        b->v[k] -= push * d[k];
      }
    }
  }
}

void drift_at_temperature(std::vector<Atom>& atoms) {
  double squares = 0;
  for (const Atom& atom : atoms) {
    for (const double v : atom.v) squares += v * v;
  }
  const double scale = std::sqrt(3 * temperature * atoms.size() / squares);
  for (Atom& atom : atoms) {
    for (int k = 0; k < 3; ++k) atom.x[k] += time_step * (atom.v[k] *= scale);
  }
}

int main() try {
  std::vector<Atom> atoms;
  for (int i = 0; i < side * side * side; ++i) {
    const std::array place{i % side, i / side % side, i / side / side};
    Atom& atom = atoms.emplace_back();
    for (int k = 0; k < 3; ++k) {
      atom.x[k] = place[k] * box / side;
      atom.v[k] = std::sin(i * i + k);
    }
  }

  gofr::RDF::Options options;
  options.backend = "simd";
  gofr::RDF rdf(/*rmax=*/3, /*bins=*/60, options);

  // gofr reads the positions where they are, between the velocities.
  gofr::RDF::Positions positions(atoms[0].x.data(), atoms.size());
  positions.by_atom = sizeof(Atom) / sizeof(double);
  const auto cell = gofr::RDF::Cell::from_lengths(box, box, box);

  for (int step = 1; step <= 1500; ++step) {
    kick(atoms);
    drift_at_temperature(atoms);
    if (step % 10 == 0) rdf.accumulate(positions, {cell});
    if (step == 500) rdf.reset();  // The lattice has melted by now.
  }

  rdf.save("g.dat");
  std::cout << "frames " << rdf.frames() << "\npeak " << rdf.value("first_shell.peak_r")
            << "\nneighbours " << rdf.value("first_shell.coordination") << '\n';
} catch (const gofr::RDF::Error& error) {
  std::cerr << "gofr: " << error.what() << '\n';
  return 1;
}
