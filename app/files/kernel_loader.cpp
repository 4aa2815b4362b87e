#include "files/kernel_loader.h"

#include "data/run_limits.h"
#include "files/header_reader.h"
#include "files/text_file.h"

namespace launchscope {

bool isKernelFile(const std::filesystem::path& path) {
    const std::string extension = getLowerCaseExtension(path);
    return extension == ".cu" || extension == ".cuh";
}

bool isSourceFile(const std::filesystem::path& path) {
    const std::string extension = getLowerCaseExtension(path);
    return isKernelFile(path) || extension == ".cpp" || extension == ".cc" || extension == ".cxx" ||
           extension == ".c";
}

bool isLessonFile(const std::filesystem::path& path) {
    return getLowerCaseExtension(path) == ".lesson";
}

KernelFile loadKernelFile(const std::filesystem::path& path,
                          const std::vector<std::string>& includeDirectories) {
    KernelFile file{.name = path.filename().string(), .text = readTextFile(path, kMaxSourceBytes)};
    file.origin = {std::filesystem::absolute(path).string(), includeDirectories};
    readHeaders(file);
    return file;
}

}  // namespace launchscope
