#include "gofr/harness/decks.hpp"

#include "gofr/core/error.hpp"
#include "gofr/harness/loaded_deck.hpp"
#include "gofr/harness/verify.hpp"
#include "support/catch.hpp"
#include "support/faulty_backend.hpp"
#include "support/systems.hpp"

namespace gofr::test {

TEST_CASE("a timing is reported only with the right counts", "[harness]") {
  const Deck deck{"tiny", 500, cube(20), 10, 50, 3};
  DevicePool right(find_backend("simd"), {});
  Communicator alone;
  const LoadedDeck loaded(deck, deck.frames, right, alone);
  const Digest expected = loaded.reference_digest();
  CHECK(loaded.measure(right, expected) > 0);
  DevicePool wrong(off_by_one_backend(), {});
  CHECK_THROWS_AS(loaded.measure(wrong, expected), VerificationError);
}

TEST_CASE("a backend that miscounts fails its self-test", "[harness]") {
  CHECK_NOTHROW(self_test(*find_backend("simd").create({}), "right"));
  CHECK_THROWS_WITH(self_test(*off_by_one_backend().create({}), "wrong"),
                    says("wrong failed its self-test"));
}

TEST_CASE("a kernel that a backend lacks gives way to one that it has", "[harness]") {
  const std::vector kernels{Kernel::naive, Kernel::tiled};
  CHECK(kernel_for({Kernel::tiled}, Kernel::naive) == Kernel::tiled);
  CHECK(kernel_for(kernels, Kernel::tuned) == Kernel::tiled);
  CHECK(kernel_for(kernels, Kernel::naive) == Kernel::naive);
}

TEST_CASE("a digest notices a pair that moved to the next bin", "[harness]") {
  CHECK(hash_of(Counts{5, 7, 0}) != hash_of(Counts{5, 6, 1}));
  CHECK(hash_of(Counts{1ULL << 40U}) != hash_of(Counts{0}));
}

TEST_CASE("decks have the same bits on every platform", "[harness]") {
  // The first three numbers of SplitMix64 from seed 0, as published.
  const Vec3d fractions{0xe220a8397b1dcdafp-64, 0x6e789e6aa1b965f4p-64, 0x06c45d188009454fp-64};
  const Deck& deck = find_deck("bootcamp");
  Positions positions(deck.atoms);
  deck.fill(0, positions);
  CHECK(positions[0] == vec_cast<float>(60.912 * fractions));
}

}  // namespace gofr::test
