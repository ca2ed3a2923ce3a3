// Times the C++ library with all frames in one call, and with one frame a call.
#include <chrono>
#include <cmath>
#include <gofr/gofr.hpp>
#include <iostream>
#include <random>

namespace {

double seconds_of(const std::vector<float>& xyz, std::size_t atoms, std::size_t frames_in_call,
                  const std::string& backend) {
  const double side = std::cbrt(static_cast<double>(atoms) / 0.0334);
  const auto cell = gofr::RDF::Cell::from_lengths(side, side, side);
  gofr::RDF rdf(std::min(12.0, side / 2), 240, {.backend = backend});
  // The first call starts the backend.
  rdf.accumulate(gofr::RDF::Positions(xyz.data(), atoms, 256), {cell});
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t first = 0; first < xyz.size(); first += 3 * atoms * frames_in_call)
    rdf.accumulate(gofr::RDF::Positions(&xyz[first], atoms, frames_in_call), {cell});
  static_cast<void>(rdf.counts());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: gofr_calls_bench BACKEND ATOMS FRAMES");
  const std::size_t atoms = std::stoul(argv[2]);
  const std::size_t frames = std::max<std::size_t>(std::stoul(argv[3]), 256);
  std::mt19937 engine;  // NOLINT(cert-msc*): runs should repeat.
  std::uniform_real_distribution<float> within(0, std::cbrt(static_cast<float>(atoms) / 0.0334F));
  std::vector<float> xyz(3 * atoms * frames);
  for (float& x : xyz) x = within(engine);
  for (const std::size_t frames_in_call : {frames, std::size_t{1}})
    std::cout << seconds_of(xyz, atoms, frames_in_call, argv[1]) / static_cast<double>(frames)
              << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
