#include "support/host.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include <sys/resource.h>

#include "support/cgroup.h"
#include "support/error.h"
#include "support/format.h"
#include "support/thread_count.h"

namespace launchscope {
namespace {

constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();

/// Returns the value on the first line that begins with `key`, or an empty string if the file or the key is
/// missing.
std::string readSystemValue(const std::string& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key))
            return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
    }
    return "";
}

uint64_t readSystemNumber(const std::string& path, std::string_view key, uint64_t unit, uint64_t fallback) {
    const uint64_t value = std::strtoull(readSystemValue(path, key).c_str(), nullptr, 10);
    return value == 0 ? fallback : value * unit;
}

std::optional<uint64_t> getAddressSpaceLimit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) return limit.rlim_cur;
    return std::nullopt;
}

}  // namespace

std::filesystem::path getExecutableDirectory() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

std::string getCpuName() {
    static const std::string name = readSystemValue("/proc/cpuinfo", "model name");
    return name.empty() ? "CPU" : name;
}

int getCpuThreadCount() {
    static const size_t threadCount = fitThreadsToLimits(getAddressSpaceLimit());
    return static_cast<int>(threadCount);
}

void requireHostMemory(uint64_t bytes, std::string_view subject, std::string_view advice) {
    // The resident memory is mostly the last run's buffers, which this run replaces.
    const uint64_t residentBytes = readSystemNumber("/proc/self/status", "RssAnon", 1024, 0);
    const uint64_t available =
        readSystemNumber("/proc/meminfo", "MemAvailable", 1024, kNoLimit - residentBytes) + residentBytes;

    using Limit = std::pair<uint64_t, std::string_view>;
    const Limit tightest =
        std::min({Limit{available, "is available"},
                  Limit{readCgroupMemoryLimit().value_or(kNoLimit), "is this job's limit"},
                  Limit{getAddressSpaceLimit().value_or(kNoLimit), "is this process's limit"}});
    if (bytes > tightest.first) {
        throw InputError(formatText("{} needs {} of host memory, and {} {}.{}{}", subject, formatBytes(bytes),
                                    formatBytes(tightest.first), tightest.second, advice.empty() ? "" : " ",
                                    advice));
    }
}

}  // namespace launchscope
