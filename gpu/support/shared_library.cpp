#include "support/shared_library.h"

#include <dlfcn.h>

#include "support/text.h"

namespace launchscope {
namespace {

/// Returns dlerror()'s message, or an empty string if `file` does not exist.
std::string describeOpenError(const std::filesystem::path& file) {
    const char* error = dlerror();
    const std::string text = error != nullptr ? error : "";
    return text.starts_with(file.string() + ": cannot open") ? "" : text;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& file, std::vector<std::filesystem::path> directories)
    : file_(file) {
    directories.emplace(directories.begin());
    std::string reason;
    for (const std::filesystem::path& directory : directories) {
        handle_ = dlopen((directory / file).c_str(), RTLD_LAZY);
        if (handle_ != nullptr) return;
        if (reason.empty()) reason = describeOpenError(directory / file);
    }
    if (reason.empty()) throw LibraryMissing(formatText("{} was not found", file));
    throw LibraryUnusable(formatText("{} could not be loaded ({})", file, reason));
}

std::filesystem::path SharedLibrary::getDirectory(const char* name) const {
    Dl_info info{};
    dladdr(findSymbol(name), &info);
    // conda-forge links the library into lib/ from targets/x86_64-linux/lib, which has the headers beside it.
    return std::filesystem::canonical(info.dli_fname).parent_path();
}

void* SharedLibrary::findSymbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw LibraryUnusable(formatText("{} is too old to have {}", file_, name));
    return address;
}

}  // namespace launchscope
