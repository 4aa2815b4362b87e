#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace launchscope {

/// Returns the lowest memory limit, in bytes, of this process's cgroup and its ancestors, in cgroup v1 or v2.
/// Slurm sets the limit on the job's cgroup, and runs the process in a descendant of it.
std::optional<uint64_t> readCgroupMemoryLimit(
    const std::filesystem::path& membershipFile = "/proc/self/cgroup",
    const std::filesystem::path& mountDirectory = "/sys/fs/cgroup");

}  // namespace launchscope
