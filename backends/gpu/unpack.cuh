// The kernels that bring a batch's atoms onto the device: from a file's bytes, or from a caller's
// array. Each raises `faulty` for what the host must put into words.
#pragma once

#include "per_frame.cuh"

namespace gofr::backends::gpu {

/// Finds where the groups of bits of an XTC frame start. Each depends on all before it, so a frame
/// is one lane's work, and a thousand frames take as long as one.
__global__ void skim_frames(const std::byte* bytes, const xtc::Frame* frames, xtc::Cursor* starts,
                            int* pieces, int* faulty) {
  const xtc::Frame frame = frames[own_frame()];
  const int found = xtc::skim(frame, bytes, starts + own_frame() * xtc::most_pieces(frame.atoms));
  pieces[own_frame()] = found;
  if (found < 0) *faulty = 1;
}

__global__ void decode_pieces(const std::byte* bytes, const xtc::Frame* frames,
                              const xtc::Cursor* starts, const int* pieces,
                              const std::int32_t* last_wanted, Vec3f* atoms, int* faulty) {
  if (own_item() >= pieces[own_frame()]) return;
  const xtc::Frame frame = frames[own_frame()];
  const xtc::Cursor start = starts[own_frame() * xtc::most_pieces(frame.atoms) + own_item()];
  if (!xtc::decode_piece(frame, bytes, start, last_wanted, atoms + own_frame() * frame.atoms))
    *faulty = 1;
}

__global__ void copy_plain(const std::byte* bytes, const PlainFrame* frames, Vec3f* atoms,
                           int* faulty) {
  const PlainFrame frame = frames[own_frame()];
  if (own_item() >= frame.atoms) return;
  const Vec3f p = frame.at(bytes, own_item());
  atoms[own_frame() * frame.atoms + own_item()] = p;
  if (!is_ordinary(p)) *faulty = 1;
}

__global__ void copy_array(PositionArray array, std::size_t first_frame, int frame_atoms,
                           Vec3f* atoms, int* faulty) {
  const std::size_t i = own_item();
  if (i >= array.atoms) return;
  const std::size_t frame = first_frame + own_frame();
  const Vec3f p = array(frame, i);
  atoms[own_frame() * frame_atoms + i] = p;
  if (!is_ordinary(p) || (i == 0 && array.starts_with_zeros(frame))) *faulty = 1;
}

}  // namespace gofr::backends::gpu
