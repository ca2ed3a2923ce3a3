// A warp's walk through a task's halo. It packs the candidates that are within range of the tile's
// box into a buffer, the stage, so that no lane idles in the pair loops.
#pragma once

#include "warp_memory.cuh"

namespace gofr::backends::gpu {

template <bool MaySqueeze>
class Stager {
 public:
  __device__ Stager(const SweepInput& input, WarpMemory<warp::size>& memory)
      : input_(input), memory_(memory) {}

  __device__ void start(const tiling::Task& task) {
    stretch_ = task.share;
    shares_ = task.shares;
  }

  __device__ bool is_drained() const {
    return runs_ == 0 && stretch_ >= memory_.task.halo.stretches();
  }

  /// Adds candidates until the stage holds a block of them, or the halo is used up. It takes and
  /// returns the number on the stage.
  __device__ int fill(int staged) {
    while (staged < block_size && !is_drained()) {
      if (runs_ == 0) list_runs();
      const tiling::HaloFilter filter = memory_.task.filter;
      while (runs_ > 0 && staged < block_size) {
        const tiling::Run run = memory_.runs[runs_ - 1];
        int next = run.first + offset_;
        do {
          const tiling::SortedAtom* from = input_.atoms + (next + lane());
          const int left = run.last - next - lane();
          // Lanes past the run's end read whatever follows, even spare memory, and keep none of it.
          tiling::SortedAtom atoms[loads];
          for (int k = 0; k < loads; ++k) atoms[k] = from[k * warp::size];
          for (int k = 0; k < loads; ++k) {
            const Candidate b = filter.local(atoms[k], run.shift);
            const bool keep = filter.reaches(b) & (k * warp::size < left);
            const warp::Mask kept = warp::ballot(keep);
            if (keep) memory_.stage[staged + rank_in(kept)] = b;
            staged += warp::count(kept);
          }
          next += loads * warp::size;
        } while (next < run.last && staged < block_size);
        offset_ = next < run.last ? next - run.first : 0;
        if (next >= run.last) --runs_;
      }
    }
    return staged;
  }

 private:
  /// Lists the runs of the next few stretches. A lane looks at one run that a stretch may have.
  __device__ void list_runs() {
    const tiling::Halo& halo = memory_.task.halo;
    const int run_bits = halo.is_within_a_period() ? 1 : 2;
    const int index = stretch_ + (lane() >> run_bits) * shares_;
    const int within = lane() & ((1 << run_bits) - 1);
    stretch_ += (warp::size >> run_bits) * shares_;
    tiling::Run run{};
    if (index < halo.stretches()) {
      const tiling::Stretch stretch = halo.stretch(index, MaySqueeze);
      if (within < stretch.runs) run = halo.run(stretch, within, input_.starts);
    }
    const warp::Mask listed = warp::ballot(run.first < run.last);
    warp::sync();
    if (run.first < run.last) memory_.runs[rank_in(listed)] = run;
    warp::sync();
    runs_ = warp::count(listed);
  }

  const SweepInput& input_;
  WarpMemory<warp::size>& memory_;
  /// The next stretch to list, and the step to the one after it.
  int stretch_ = 0;
  int shares_ = 1;
  /// The listed runs that are left, and the atoms of the last that have been looked at.
  int runs_ = 0;
  int offset_ = 0;
};

}  // namespace gofr::backends::gpu
