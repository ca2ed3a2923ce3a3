// The one conformance test that reads a file. It stands apart so that the others need no readers.
#include "gofr/job/job.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/subject.hpp"

namespace gofr::test {

TEST_CASE("the sample trajectory gives the reference's counts", "[conformance][large]") {
  Job job{.files = {source_path("data/argon.dcd")}, .frames = {.stop = 2}};
  job.execution = {.backend = subject().backend,
                   .kernel = subject().options.kernel,
                   .verify_frames = all_frames};
  if (subject().options.device == host_device) job.execution.devices = {host_device};
  const Result result = compute(job);
  CHECK(result.stats.verified_frames == 2);
  CHECK(result.stats.backend == subject().backend);
}

}  // namespace gofr::test
