#include "files/header_reader.h"

#include "data/run_limits.h"
#include "files/include_policy.h"
#include "files/text_file.h"
#include "source/translation_unit.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxHeaderCount = 256;

class HeaderReader {
public:
    explicit HeaderReader(KernelFile& file) : file_(file), policy_(file.origin) {}

    /// Adds the header that `reference` names to the file's headers or to its header errors, if it exists.
    void read(const source::HeaderReference& reference) {
        const fs::path path = findHeader(reference);
        if (path.empty()) return;
        const bool isReadable = policy_.isAllowed(path);
        if (!isReadable && (reference.isProbe || isSystemHeader(path))) return;
        const auto other = pathsByKey_.find(reference.name);
        const bool isNameTaken = other != pathsByKey_.end() && other->second != path;
        const std::string key = isNameTaken ? reference.getQualifiedKey() : reference.name;
        pathsByKey_[key] = path;
        if (!isReadable) {
            file_.headerErrors[key] = describeForbiddenHeader(path);
        } else if (reference.isProbe) {
            file_.headers.try_emplace(key);  // __has_include needs the name only.
        } else if (file_.headers[key].empty()) {
            readText(key, path);
        }
    }

private:
    /// Returns the canonical path, or an empty one.
    fs::path findHeader(const source::HeaderReference& reference) const {
        const fs::path includerDirectory = reference.includerKey.empty()
                                               ? policy_.getSourceDirectory()
                                               : pathsByKey_.at(reference.includerKey).parent_path();
        std::vector<fs::path> directories = policy_.getIncludeDirectories();
        if (reference.isQuoted) directories.insert(directories.begin(), includerDirectory);
        // <vector> must not find a program of that name beside the source.
        if (reference.isQuoted || fs::path(reference.name).has_extension())
            directories.insert(directories.end(), {includerDirectory, policy_.getSourceDirectory()});
        std::error_code ignored;
        for (const fs::path& directory : directories) {
            if (!directory.empty() && fs::is_regular_file(directory / reference.name, ignored))
                return fs::canonical(directory / reference.name, ignored);
        }
        return {};
    }

    static std::string describeForbiddenHeader(const fs::path& path) {
        if (path.filename().string().starts_with('.'))
            return formatText("{} is a hidden file, which is never read, even with -I. Rename it.",
                              path.string());
        return formatText(
            "{} is in a hidden directory, or outside the source's directory and repository. Allow it with -I "
            "{}",
            path.string(), path.parent_path().string());
    }

    void readText(const std::string& key, const fs::path& path) try {
        if (file_.headers.size() > kMaxHeaderCount)
            throw InputError(formatText("A source can include at most {} headers.", kMaxHeaderCount));
        file_.headers[key] = readTextFile(path, kMaxSourceBytes);
        file_.origin.headerPaths.push_back(path.string());
    } catch (const InputError& error) {
        file_.headers.erase(key);
        file_.headerErrors[key] = error.what();
    }

    KernelFile& file_;
    IncludePolicy policy_;
    std::map<std::string, fs::path> pathsByKey_;
};

}  // namespace

void readHeaders(KernelFile& file) {
    file.headers.clear();
    file.headerErrors.clear();
    file.origin.headerPaths.clear();
    if (!file.text.contains("include")) return;
    HeaderReader reader(file);
    const source::TranslationUnit unit(
        file, [&](const source::HeaderReference& reference) { reader.read(reference); });
}

}  // namespace launchscope
