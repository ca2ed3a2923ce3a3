#include "gofr/analysis/spec/execution.hpp"

#include <sstream>

namespace gofr {
namespace {

void add_devices(std::vector<int>& devices, const Value& value) {
  std::istringstream items(as_typed(value) + ",");
  for (std::string item; std::getline(items, item, ',');) {
    const int number = to_number<int>(item).value_or(-1);
    devices.push_back(item == "all" ? all_devices : item == "host" ? host_device : number);
    const bool mixed = devices.size() > 1 && std::ranges::min(devices) < 0;
    if (mixed || (number < 0 && item != "all" && item != "host")) {
      refuse_value("devices", "numbers from 0, such as 0,1, or all, or host", value);
    }
  }
}

}  // namespace

Options Execution::options() {
  return {
      plain_option<std::string>("backend", backend, "NAME",
                                "See 'gofr backends' [a GPU if the job is worth it, else simd]"),
      choice_option("kernel", kernel, {Kernel::naive, Kernel::tiled, Kernel::tuned}, kernel_name,
                    "The textbook kernel, the step between, or the fast one [tuned]"),
      number_option<int>("threads", threads, "At most this many threads [all cores]", 1),
      {"devices",
       "0,1|all|host",
       "GPUs by number, or the CPU [0]",
       [this](const Value& value) { add_devices(devices, value); },
       {},
       true},
      {"verify", "", "Recount with the serial backend, and require equal counts",
       [this](const Value&) { verify_frames = verify_frames > 0 ? verify_frames : all_frames; }},
      number_option<std::size_t>("verify_frames", verify_frames, "Verify the first N frames only",
                                 1),
  };
}

}  // namespace gofr
