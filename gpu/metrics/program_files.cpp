#include "metrics/program_files.h"

#include <algorithm>
#include <filesystem>

namespace launchscope {

bool isValidProgramFileName(std::string_view name) {
    const std::filesystem::path path(name);
    return !name.contains('\0') && path.is_relative() && path.has_filename() && path.filename() != "." &&
           std::ranges::none_of(path, [](const std::filesystem::path& part) { return part == ".."; });
}

}  // namespace launchscope
