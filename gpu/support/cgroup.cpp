#include "support/cgroup.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "support/text.h"

namespace launchscope {

std::optional<uint64_t> readCgroupMemoryLimit(const std::filesystem::path& membershipFile,
                                              const std::filesystem::path& mountDirectory) {
    std::optional<uint64_t> lowestLimit;
    std::ifstream membership(membershipFile);
    // Each line is ID:CONTROLLERS:PATH. That of cgroup v2 has no controllers.
    for (std::string id, controllers, path; std::getline(membership, id, ':') &&
                                            std::getline(membership, controllers, ':') &&
                                            std::getline(membership, path);) {
        if (!controllers.empty() && !("," + controllers + ",").contains(",memory,")) continue;
        const char* limitFile = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
        for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
            // libstdc++'s operator/ can free a path component twice if an allocation in it fails.
            const std::string file =
                formatText("{}/{}/{}/{}", mountDirectory.string(), controllers, group.string(), limitFile);
            if (uint64_t limit = 0; std::ifstream(file) >> limit)
                lowestLimit = std::min(limit, lowestLimit.value_or(limit));
            if (group.empty()) break;
        }
    }
    return lowestLimit;
}

}  // namespace launchscope
