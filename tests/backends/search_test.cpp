// A backend's own answers about neighbours, and its own selections, against the host's. A backend
// that has no search has nothing to show here.
#include <numeric>

#include "gofr/harness/registry.hpp"
#include "gofr/input/neighbours/host_search.hpp"
#include "gofr/input/selection/selection.hpp"
#include "support/catch.hpp"
#include "support/host_maker.hpp"
#include "support/subject.hpp"
#include "support/systems.hpp"

namespace gofr::test {
namespace {

class Searcher {
 public:
  [[nodiscard]] bool exists() const { return search_ != nullptr; }

  void require_answer(const Question& question, const Batch& batch, LeftOut left_out = {}) {
    std::vector<SearchedFrame> frames(batch.frames.size(), {left_out, 0});
    for (std::size_t f = 0; f < frames.size(); ++f) frames[f].hash = (f + 1) * 0x9e3779b97f4a7c15;
    CAPTURE(question.index());
    const std::optional<Answer> found = search_->answer(question, batch, frames, {});
    REQUIRE(found.has_value());
    REQUIRE((found == answer_on_host(question, batch, frames, {}, Method::plain)));
  }

  bool declines(const Question& question, const Batch& batch) {
    return !search_->answer(question, batch, std::vector<SearchedFrame>(batch.frames.size()), {});
  }

  /// The angles are of a range that is so many times shorter.
  void require_answers(const Batch& batch, LeftOut left_out = {}, double finer = 3) {
    require_answer(NeighbourNumbers{batch.bins.rmax}, batch, left_out);
    require_answer(NeighbourNumbers{batch.bins.rmax / 2, true}, batch, left_out);
    require_answer(NearestCentres{}, batch, left_out);
    require_answer(EveryImage{}, batch, left_out);
    require_answer(NeighbourAngles{batch.bins.rmax / finer, 180, left_out.empty()}, batch,
                   left_out);
  }

 private:
  std::unique_ptr<Backend> backend_ = find_backend(subject().backend).create(subject().options);
  std::shared_ptr<NeighbourSearch> search_ = backend_->neighbour_search();
};

Cell with_open_axes(Cell cell, int seed) {
  if (seed % 3 == 0) cell.periodic = {seed % 2 == 0, seed % 4 == 0, seed % 9 == 0};
  return cell;
}

}  // namespace

TEST_CASE("a device searches cells of any shape", "[conformance][search]") {
  Searcher searcher;
  for (int seed = 0; seed < 40 && searcher.exists(); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Frame> frames(3);
    double most = 30;
    for (Frame& frame : frames) {
      const Cell cell = with_open_axes(random.cell(), seed);
      frame = {cell,
               {random.gas(cell, random.whole(0, 3) * 120, seed % 5),
                random.gas(cell, random.whole(0, 400))}};
      most = std::min(most, cell.largest_rmax());
    }
    const double rmax = seed % 2 == 0 ? most : most * random.between(0.02, 1);
    const Bins bins = Bins::with_range(seed % 4 == 1 ? rmax / 7 : 0, rmax, seed < 35 ? 50 : 9000);
    searcher.require_answers(make_batch(bins, frames, {{0, 0}, {0, 1}, {1, 0}}).view());
  }
}

TEST_CASE("a device finds every image in a small cell", "[conformance][search]") {
  Searcher searcher;
  for (int seed = 0; seed < 12 && searcher.exists(); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Cell cell = with_open_axes(random.cell(), seed);
    const std::vector<Frame> frames{
        {cell, {random.gas(cell, 1 + 5 * seed, 2), random.gas(cell, 9)}}};
    const BatchBuffer buffer = make_batch(Bins::with_count(0.1, 1), frames, {{0, 0}, {0, 1}});
    Batch batch = buffer.view();
    batch.bins = Bins::with_count(random.between(20, 90), 200);
    searcher.require_answer(EveryImage{}, batch);
  }
}

TEST_CASE("a device searches drops in a vast cell", "[conformance][search]") {
  Searcher searcher;
  for (int seed = 0; seed < 12 && searcher.exists(); ++seed) {
    CAPTURE(seed);
    Frame frame = random_drops(seed);
    for (Positions& group : frame.groups) group.resize(std::min<std::size_t>(group.size(), 900));
    searcher.require_answers(make_batch(Bins::with_count(5, 40), {frame}, {{0, 0}, {0, 1}}).view(),
                             {}, 12);
  }
}

TEST_CASE("a device searches a crystal whose distances lie on edges", "[conformance][search]") {
  Searcher searcher;
  if (!searcher.exists()) return;
  // A few centres are searched in another way than many.
  const int cells = GENERATE(6, 7);
  const Positions sites = cubic_lattice(cells, 1.5F);
  const std::vector<Frame> frames{
      {cube(1.5 * cells), {sites, cubic_lattice(cells, 1.5F, {0.75F, 0, -9})}}};
  for (const double rmax : {1.5, 3.0, 4.5}) {
    const BatchBuffer buffer = make_batch(Bins::with_count(rmax, 6), frames, {{0, 0}, {0, 1}});
    searcher.require_answers(buffer.view());
    Batch wider = buffer.view();
    wider.bins = Bins::with_count(4 * rmax, 24);
    searcher.require_answer(EveryImage{}, wider);
  }
}

TEST_CASE("a device leaves the angles in a crowd to the host", "[conformance][search]") {
  Searcher searcher;
  if (!searcher.exists()) return;
  const std::vector<Frame> frames{{cube(10.5), {cubic_lattice(7, 1.5F)}}};
  const BatchBuffer buffer = make_batch(Bins::with_count(5, 1), frames, {{0, 0}});
  // These have 32 and 146 neighbours, and many angles on edges.
  searcher.require_answer(NeighbourAngles{3.1, 12}, buffer.view());
  CHECK(searcher.declines(NeighbourAngles{4.8, 12}, buffer.view()));
}

TEST_CASE("a device projects its probes on a plane", "[conformance][search]") {
  Searcher searcher;
  if (!searcher.exists()) return;
  Random random(1);
  for (const Plane plane : {Plane::xy, Plane::yz}) {
    Frame frame{projected(cube(30), plane, 6),
                {random.gas(cube(30), 20), random.gas(cube(30), 300)}};
    for (Positions& group : frame.groups) project(group, plane);
    searcher.require_answer(NearestCentres{plane},
                            make_batch(Bins::with_count(6, 30), {frame}, {{0, 1}, {1, 0}}).view());
  }
}

TEST_CASE("a device searches for each site, and leaves pairs out", "[conformance][search]") {
  Searcher searcher;
  for (int seed = 0; seed < 8 && searcher.exists(); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Frame frame{random.cell(), {}};
    std::vector<GroupPair> pairs{{30, 30}};
    std::size_t sites = 0;
    for (int g = 0; g <= 30; ++g) {
      const int size = g == 30 || g == seed ? 300 : random.whole(0, seed % 2 == 0 ? 9 : 30);
      sites += frame.groups.emplace_back(random.gas(frame.cell, size)).size();
      if (g < 30) pairs.push_back({g, 30});
    }
    std::vector<std::size_t> starts{0};
    std::vector<std::int32_t> partners;
    std::vector<std::int32_t> clusters(sites);
    for (std::size_t a = 0; a < sites; ++a) {
      for (std::size_t b = 0; b < sites; ++b) {
        if ((a + b) % 7 == 0) partners.push_back(static_cast<std::int32_t>(b));
      }
      starts.push_back(partners.size());
      clusters[a] = random.whole(-1, 2);
    }
    const BatchBuffer buffer =
        make_batch(Bins::with_count(frame.cell.largest_rmax(), 30), {frame, frame}, pairs);
    searcher.require_answers(buffer.view());
    searcher.require_answers(buffer.view(), {starts, partners, clusters});
  }
}

TEST_CASE("a backend counts an RDF for each of many sites", "[conformance][search]") {
  DevicePool pool(find_backend(subject().backend), subject().options);
  Random random(7);
  Frame frame{random.cell(), {}};
  std::vector<GroupPair> pairs;
  for (int g = 0; g <= 80; ++g) {
    frame.groups.push_back(random.gas(frame.cell, g == 80 ? 200 : g % 4));
    pairs.push_back({g, 80});
  }
  const BatchBuffer buffer =
      make_batch(Bins::with_count(frame.cell.largest_rmax(), 60), {frame, frame}, pairs);
  CHECK(count_with(pool, buffer.view()) == naive_counts(buffer.view()));
}

TEST_CASE("a device selects the atoms that the host does", "[conformance][search]") {
  constexpr int count = 600;
  const std::string text = GENERATE(
      "2 < z <= 9 and index 50:500", "not (x < 5 or y 3:4 7:8) or index 3", "around 4 index 0:20",
      "within 3 of (x > 9 and within 0.5 of index 100:300)", "same residue as (around 2 z < 1)");
  CAPTURE(text);
  Topology topology{.atoms = count};
  std::vector<std::int32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  for (const std::int32_t atom : all) topology.residues.push_back(atom / 3);
  const Selection selection(parse_selection(text), topology, {});

  const BackendEntry& entry = find_backend(subject().backend);
  const std::unique_ptr<Backend> backend = entry.create(subject().options);
  const std::vector<Cell> cells{cube(20),
                                Cell::from_lengths_and_angles({20, 21, 22}, {70, 80, 95})};
  std::pmr::vector<Vec3f> positions(backend->host_memory());
  std::vector<std::int32_t> expected;
  Random random(5);
  for (const Cell& cell : cells) {
    Positions own = random.gas(cell, count);
    own[60].z = 2;
    own[61].z = 9;
    std::ranges::copy(members_of(selection.evaluate({own, own, cell})),
                      std::back_inserter(expected));
    positions.insert(positions.end(), own.begin(), own.end());
  }

  const SiteRecipe recipe{.atoms = all};
  std::shared_ptr<BatchMaker> maker = backend->batch_maker(recipe);
  if (!maker) maker = std::make_shared<HostMaker>(recipe);
  const std::array arrays{PositionArray{positions.data(), false, count, 3 * count, 3, 1}};
  maker->load(arrays, 0, cells.size());
  MaskStack& masks = *maker->masks(cells);
  masks.push_all();
  REQUIRE(selection.narrow(masks, cells));
  masks.pop_sites({0, count});
  std::array<std::int32_t, 2> sizes{};
  const KeptSites kept = masks.gather(std::array{0}, sizes);
  std::vector<std::int32_t> found(sizes[0] + sizes[1]);
  REQUIRE(!found.empty());
  if (entry.download == nullptr) {
    std::copy_n(kept.atoms, found.size(), found.begin());
  } else {
    entry.download(maker->device(), kept.atoms, found.data(), std::span(found).size_bytes());
  }
  CHECK(found == expected);
}

}  // namespace gofr::test
