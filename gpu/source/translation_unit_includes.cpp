// The part of Unit that resolves #include and __has_include.

#include <algorithm>
#include <optional>

#include "compiler/file_access.h"
#include "compiler/nvrtc.h"
#include "source/translation_unit.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

/// Returns nothing unless `operand` is "name" or <name>.
std::optional<HeaderReference> parseHeaderName(std::string_view operand, const std::string& includerKey) {
    const bool isQuoted = operand.starts_with('"');
    const size_t end = operand.find(isQuoted ? '"' : '>', 1);
    if (end == std::string_view::npos || end == 1 || (!isQuoted && !operand.starts_with('<')))
        return std::nullopt;
    return HeaderReference{std::string(operand.substr(1, end - 1)), includerKey, isQuoted};
}

std::string findKey(const KernelFile& file, const HeaderLoader& loadHeader,
                    const HeaderReference& reference) {
    if (loadHeader) loadHeader(reference);
    const std::string key = reference.getQualifiedKey();
    return file.headers.contains(key) || file.headerErrors.contains(key) ? key : reference.name;
}

/// Returns "cuda_fp16.h" for "/usr/local/cuda/include/cuda_fp16.h", and any relative `name` unchanged.
std::string stripIncludeDirectory(const std::string& name) {
    constexpr std::string_view kDirectory = "/include/";
    const size_t offset = name.find(kDirectory);
    return name.starts_with('/') && offset != std::string::npos ? name.substr(offset + kDirectory.size())
                                                                : name;
}

}  // namespace

void TranslationUnit::includeHeader(const Input& input, const Token& directive, Tokens operand) {
    const std::string& includerKey = files_[directive.file].key;
    const std::string_view literal(operand.front().text.begin(), operand.back().text.end());
    std::optional<HeaderReference> reference = parseHeaderName(literal, includerKey);
    if (!reference) reference = parseHeaderName(joinValues(expandDirective(operand), ""), includerKey);
    if (!reference) return;
    const std::string key = findKey(input.file, input.loadHeader, *reference);
    if (const auto error = input.file.headerErrors.find(key); error != input.file.headerErrors.end()) {
        diagnostics_.push_back(
            makeDiagnostic(directive, Severity::Error,
                           formatText("cannot include \"{}\": {}", reference->name, error->second)));
        return;
    }
    const auto header = input.file.headers.find(key);
    if (header == input.file.headers.end()) {
        missingIncludes_.emplace_back(directive, stripIncludeDirectory(reference->name));
        return;
    }
    // One file can be included by several names.
    const auto isSameHeader = [&](uint32_t file) {
        return files_[file].key != key && files_[file].text == header->second;
    };
    if (std::ranges::any_of(pragmaOnceFiles_, isSameHeader)) return replacements_.push_back({directive, ""});
    const std::string name = compile::makeSafeHeaderName(key);
    replacements_.push_back({directive, formatText("#include \"{}\"", name)});
    if (std::ranges::count(files_, key, &File::key) == 0) read(input, {name, header->second, key});
}

bool TranslationUnit::resolveProbes(const Input& input, uint32_t file,
                                    std::vector<std::string>& condition) const {
    bool hasProbe = false;
    for (auto word = condition.begin(); word != condition.end(); ++word) {
        if (*word != "__has_include" || word + 1 == condition.end() || word[1] != "(") continue;
        const auto close = std::find(word, condition.end(), ")");
        std::optional<HeaderReference> reference =
            parseHeaderName(joinValues(std::span(word + 2, close), ""), files_[file].key);
        if (!reference || close == condition.end()) continue;
        reference->isProbe = true;
        const bool exists = input.file.headers.contains(findKey(input.file, input.loadHeader, *reference)) ||
                            compile::isToolkitHeader(reference->name);
        *word = exists ? "1" : "0";
        condition.erase(word + 1, close + 1);
        hasProbe = true;
    }
    return hasProbe;
}

}  // namespace launchscope::source
