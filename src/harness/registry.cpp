#include "gofr/harness/registry.hpp"

#include <map>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

std::map<std::string_view, BackendEntry>& added_backends() {
  static std::map<std::string_view, BackendEntry> entries;
  return entries;
}

}  // namespace

void add_backend(const BackendEntry& entry) {
  added_backends().insert_or_assign(entry.name, entry);
}

std::vector<Kernel> kernels_of(const BackendEntry& entry) {
  return declaration_of(entry.name).kernels;
}

Kernel kernel_for(std::vector<Kernel> kernels, Kernel wanted) {
  while (kernels.size() > 1 && kernels.back() > wanted) kernels.pop_back();
  return kernels.back();
}

Message describe_backends() {
  constexpr std::string_view indent = "         ";
  Message text;
  for (const BackendEntry& entry : all_backends()) {
    text = text + fmt::format("{:<8} {}\n", entry.name, entry.summary);
    try {
      int number = 0;
      for (const std::string& device : entry.devices()) {
        const std::string label = entry.offloads ? fmt::format("device {}", number++) : "host";
        text = text + fmt::format("{}{}: {}\n", indent, label, device);
      }
    } catch (const NoDeviceError& error) {
      text = text + compose("{}no device: {}\n", indent, error.message());
    }
    text = text + indent + "kernels: " + join_texts(kernels_of(entry), " ", kernel_name) + "\n";
  }
  return text;
}

const BackendEntry& find_backend(std::string_view name) {
  if (added_backends().contains(name)) return added_backends().at(name);
  for (const BackendEntry& entry : all_backends()) {
    if (entry.name == name) return entry;
  }
  throw UsageError(
      "this build has no backend '{}'; it holds {}. Each other backend has a CMake preset of its "
      "name",
      name, join_texts(all_backends(), ", ", &BackendEntry::name));
}

}  // namespace gofr
