// gofr generate: a benchmark deck as a file.

#include "commands.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/decks.hpp"
#include "gofr/input/formats/charmm/dcd_writer.hpp"

namespace gofr::cli {

void execute(const GenerateCommand& command, const Console& console) {
  const Deck& deck = find_deck(command.deck);
  if (command.output.extension() != ".dcd" && command.output.extension() != ".DCD")
    throw UsageError("{}: a deck's file must end in .dcd", command.output.string());
  const std::int32_t frames = command.frames.value_or(static_cast<std::int32_t>(deck.frames));
  OutputFile file(command.output);
  write_dcd_header(file, static_cast<std::int32_t>(deck.atoms), frames,
                   fmt::format("REMARKS gofr deck {}", deck.name));
  std::vector<Vec3f> positions(deck.atoms);
  for (std::int32_t frame = 0; frame < frames; ++frame) {
    deck.fill(frame, positions);
    write_dcd_frame(file, positions, deck.cell);
  }
  file.commit();
  console.err << fmt::format("{} atoms, {} frames; the deck's options are --rmax {} --bins {}\n",
                             deck.atoms, frames, deck.rmax, deck.bins);
}

}  // namespace gofr::cli
