#include "gofr/job/reading.hpp"

#include <tbb/task_arena.h>

#include <future>

#include "gofr/core/lists.hpp"
#include "gofr/input/formats/formats.hpp"
#include "gofr/input/formats/xyz/cell_file.hpp"
#include "gofr/input/trajectory/joined_trajectory.hpp"
#include "gofr/job/job_atoms.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {

std::optional<Cell> completed(std::optional<Cell> cell, const Spec& spec) {
  if (!cell || !spec.plane) return cell;
  const std::array vectors{&cell->vectors.a, &cell->vectors.b, &cell->vectors.c};
  for (std::size_t k = 0; k < vectors.size(); ++k) {
    const Vec3d normal = cross(*vectors[(k + 1) % 3], *vectors[(k + 2) % 3]);
    if (length(*vectors[k]) > 0 || !(length(normal) > 0)) continue;
    *vectors[k] = 1 / length(normal) * normal;
    cell->periodic[k] = false;
  }
  return cell;
}

Reading::Reading(const Job& job, const Warn& warn, const std::atomic<bool>* stop) {
  tbb::task_arena(allowed_threads(job.execution.threads)).execute([&] { open(job, warn, stop); });
}

void Reading::open(const Job& job, const Warn& warn, const std::atomic<bool>* stop) {
  // A topology takes about as long to read as a long trajectory to index. Their errors keep order.
  std::packaged_task open_files([&] { return open_parts(job, warn, stop); });
  std::packaged_task read_given([&] {
    if (!job.topology || job.columns) return job.columns;
    return std::optional(read_topology(*job.topology, {}, stop));
  });
  for_each_index(0, 2, [&](std::size_t k) { k == 0 ? open_files() : read_given(); });
  std::vector<TrajectoryPart> parts = open_files.get_future().get();
  for (auto& [path, file] : parts) {
    if (!job.unit) continue;
    const double usual = file->traits().length_factor;
    file = in_unit(std::move(file), *job.unit);
    rescaled = rescaled || file->traits().length_factor != usual;
  }
  put_in_order(parts, job, warn);
  account = FrameAccount(parts, warn);
  std::vector files = transformed(parts, [](auto& part) { return std::move(part.trajectory); });
  if (!job.spec.is_plain()) check_order_in_files(files);
  trajectory = join(std::move(files));
  if (job.cell_file) {
    std::vector<FrameInfo> cells = read_cell_file(*job.cell_file, *trajectory, stop);
    trajectory = with_cells(std::move(trajectory), std::move(cells));
  }
  topology = read_given.get_future().get();
  if (topology && !job.cell)
    trajectory = with_periodicity_of(*topology, std::move(trajectory), warn);
  if (job.spec.plane) {
    trajectory = amended(std::move(trajectory), [spec = job.spec](std::size_t, FrameInfo& info) {
      info.cell = completed(info.cell, spec);
    });
  }
  trajectory =
      refusing_zeros(account.settle(std::move(trajectory), job.drop_repeats, warn), ghosts.judge());
  if (!job.frame_time) return;
  trajectory = amended(std::move(trajectory),
                       [interval = *job.frame_time](std::size_t frame, FrameInfo& info) {
                         info.time = static_cast<double>(frame) * interval;
                       });
}

}  // namespace gofr
