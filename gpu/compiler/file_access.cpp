#include "compiler/file_access.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#if __has_include(<linux/landlock.h>)
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/text.h"
#endif

namespace launchscope::compile {
namespace {

constexpr std::string_view kErrorPrefix =
    "error this header is not read, so name it literally and pass its directory with -I: ";
constexpr std::string_view kProbePrefix = "launchscope";

/// A text without its backslash-newline pairs, and the original offset of each remaining byte.
struct SplicedText {
    std::string text;
    std::vector<size_t> offsets;
};

SplicedText spliceLines(std::string_view text) {
    SplicedText spliced;
    for (size_t offset = 0; offset < text.size(); ++offset) {
        const size_t next =
            text[offset] == '\\' ? text.find_first_not_of(" \t\r\f\v", offset + 1) : text.size();
        if (next < text.size() && text[next] == '\n') {
            offset = next;
            continue;
        }
        spliced.text += text[offset];
        spliced.offsets.push_back(offset);
    }
    return spliced;
}

bool isIdentifierByte(unsigned char byte) {
    return byte < 0x80 && (std::isalnum(byte) != 0 || byte == '_');
}

/// Returns whether a word that follows `before` can be a directive's name. Returns true if that is uncertain,
/// as it is after any comment.
bool canPrecedeDirectiveName(std::string_view before) {
    const auto isBlank = [](unsigned char byte) { return byte != '\n' && (byte <= ' ' || byte >= 0x7F); };
    while (!before.empty() && isBlank(before.back())) before.remove_suffix(1);
    return before.ends_with('#') || before.ends_with("%:") || before.ends_with("*/");
}

bool startsWithSafeOperand(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    if (!text.starts_with('"') && !text.starts_with('<')) return false;
    const size_t end = text.find_first_of(text[0] == '"' ? "\"\n" : ">\n", 1);
    return end != std::string_view::npos && text[end] != '\n' && isSafeHeaderName(text.substr(1, end - 1));
}

/// Returns the text to insert before the word from `begin` to `end`, to keep it from opening a file.
std::string_view getDisablingPrefix(std::string_view text, size_t begin, size_t end) {
    const std::string_view word = text.substr(begin, end - begin);
    if (word == "__has_include" || word == "__has_include_next" || word == "__has_embed") return kProbePrefix;
    if (word != "include" && word != "include_next" && word != "embed") return "";
    if (!canPrecedeDirectiveName(text.substr(0, begin))) return "";
    return word != "embed" && startsWithSafeOperand(text.substr(end)) ? "" : kErrorPrefix;
}

/// Returns whether a probe such as __has_include was renamed.
bool disableInText(std::string& text) {
    std::ranges::replace(text, '\r', ' ');  // It could end a line for the compiler, and not for this scan.
    const SplicedText spliced = spliceLines(text);
    std::string output;
    size_t copiedCount = 0;
    bool hasProbe = false;
    for (size_t begin = 0, end = 0; begin < spliced.text.size(); begin = end + 1) {
        for (end = begin; end < spliced.text.size() && isIdentifierByte(spliced.text[end]);) ++end;
        const std::string_view prefix = getDisablingPrefix(spliced.text, begin, end);
        if (prefix.empty()) continue;
        output.append(text, copiedCount, spliced.offsets[begin] - copiedCount).append(prefix);
        copiedCount = spliced.offsets[begin];
        hasProbe |= prefix == kProbePrefix;
    }
    text = output.append(text, copiedCount);
    return hasProbe;
}

/// Blocks what a scan of the user's text cannot find: a toolkit header that includes the value of a user's
/// macro.
void restrictReadsTo([[maybe_unused]] const std::vector<std::filesystem::path>& directories) {
#if __has_include(<linux/landlock.h>)
    const landlock_ruleset_attr attributes{.handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE};
    const auto ruleset =
        static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0));
    if (ruleset < 0) return;
    for (const std::filesystem::path& directory : directories) {
        const landlock_path_beneath_attr rule{LANDLOCK_ACCESS_FS_READ_FILE, open(directory.c_str(), O_PATH)};
        if (rule.parent_fd < 0) continue;
        syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        close(rule.parent_fd);
    }
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_landlock_restrict_self, ruleset, 0);
    close(ruleset);
#endif
}

}  // namespace

bool isSafeHeaderName(std::string_view name) {
    return !name.starts_with('/') && name.find("..") == std::string_view::npos &&
           name.find_first_of("\\:\"\n") == std::string_view::npos;
}

std::string makeSafeHeaderName(std::string_view name) {
    if (isSafeHeaderName(name)) return std::string(name);
    std::string safeName;
    for (size_t index = 0; index < name.size(); ++index) {
        const bool isParent =
            name.substr(index).starts_with("..") || name.substr(0, index + 1).ends_with("..");
        const bool isSafe =
            !isParent && ((name[index] == '/' && index != 0) || isSafeHeaderName(name.substr(index, 1)));
        safeName += isSafe ? name[index] : '_';
    }
    return safeName;
}

Source disableFileAccess(Source source) {
    bool hasProbe = disableInText(source.text);
    for (auto& [name, text] : source.headers) hasProbe |= disableInText(text);
    for (std::string& kernel : source.kernels) hasProbe |= disableInText(kernel);
    for (std::string& option : source.options) {
        if (option.starts_with("-D")) hasProbe |= disableInText(option);
    }
    if (!hasProbe) return source;
    for (const char* probe : {"__has_include", "__has_include_next", "__has_embed"})
        source.options.push_back(formatText("-D{}{}(name)=0", kProbePrefix, probe));
    return source;
}

void confineProcessToToolkit() {
    std::vector<std::filesystem::path> directories{getNvrtcDirectory()};
    std::error_code ignored;
    for (const std::string& option : getToolkitIncludeOptions()) {
        directories.emplace_back(option.substr(2));
        // Package managers assemble a toolkit from symlinks, and Landlock checks their targets.
        for (const auto& entry : std::filesystem::directory_iterator(directories.back(), ignored)) {
            if (!entry.is_symlink(ignored)) continue;
            const std::filesystem::path target = std::filesystem::canonical(entry, ignored);
            directories.push_back(entry.is_directory(ignored) ? target : target.parent_path());
        }
    }
    std::filesystem::current_path(directories.front());
    restrictReadsTo(directories);
}

}  // namespace launchscope::compile
