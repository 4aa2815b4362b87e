#include "source/diagnostics.h"

#include <algorithm>
#include <cstdlib>

#include "compiler/nvrtc.h"
#include "source/prelude.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

constexpr size_t kMaxListedErrorCount = 10;
constexpr size_t kMaxMissingHeaderCount = 32;

/// The compiler never saw the host code, so it calls a host function's name undefined.
std::string getErrorHint(std::string_view message, const SourceIndex& sourceIndex) {
    for (const Declaration& declaration : sourceIndex.getDeclarations()) {
        if (declaration.onDevice || declaration.names.empty() ||
            !message.starts_with(formatText("identifier \"{}\" is undefined", declaration.names[0])))
            continue;
        if (declaration.kind == Declaration::Kind::Kernel)
            return ": a kernel that launches another is not supported";
        return " in device code: it is host code unless it is marked __device__";
    }
    return "";
}

SourceError makeSourceError(const TranslationUnit& unit, std::vector<Diagnostic> diagnostics,
                            std::vector<std::string> kernels) {
    const std::string& file = unit.getFiles()[0].name;
    std::string text = file + " does not compile.";
    size_t errorCount = 0;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::Error && ++errorCount <= kMaxListedErrorCount)
            text += "\n" + formatDiagnostic(file, diagnostic);
    }
    for (const Diagnostic& warning : listSourceWarnings(unit)) {
        text += "\n" + formatDiagnostic(file, warning);
        diagnostics.push_back(warning);
    }
    return {text, std::move(diagnostics), std::move(kernels)};
}

std::vector<Diagnostic> filterBySeverity(std::vector<Diagnostic> diagnostics, Severity severity) {
    std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) { return diagnostic.severity != severity; });
    return diagnostics;
}

}  // namespace

std::string formatDiagnostic(const std::string& fileName, const Diagnostic& diagnostic) {
    return formatText("{}{}: {}: {}", fileName,
                      diagnostic.line != 0 ? formatText(":{}", diagnostic.line) : "",
                      diagnostic.severity == Severity::Error ? "error" : "warning", diagnostic.message);
}

std::vector<std::pair<Token, std::string>> listMissingHeaders(const TranslationUnit& unit) {
    std::vector<std::pair<Token, std::string>> headers;
    Names reportedNames;
    for (const auto& [directive, name] : unit.getMissingIncludes()) {
        if (reportedNames.size() == kMaxMissingHeaderCount) break;
        if (!isStandardHeader(name) && reportedNames.insert(name).second)
            headers.emplace_back(directive, name);
    }
    return headers;
}

std::vector<Diagnostic> listSourceWarnings(const TranslationUnit& unit) {
    std::vector<Diagnostic> warnings = filterBySeverity(unit.getDiagnostics(), Severity::Warning);
    for (const auto& [directive, name] : listMissingHeaders(unit)) {
        warnings.push_back(unit.makeDiagnostic(
            directive, Severity::Warning,
            formatText("The header {} is missing, and was compiled as empty. Pass its directory with -I.",
                       name)));
    }
    return warnings;
}

void requireReadableHeaders(const TranslationUnit& unit) {
    std::vector<Diagnostic> errors = filterBySeverity(unit.getDiagnostics(), Severity::Error);
    if (!errors.empty()) throw makeSourceError(unit, std::move(errors), {});
}

std::vector<Diagnostic> readDiagnostics(std::string_view log, const SourceIndex& sourceIndex) {
    const std::string& text = sourceIndex.getUnit().getFiles()[0].text;
    const int lastLine = 1 + static_cast<int>(std::ranges::count(text, '\n'));
    std::vector<Diagnostic> found;
    while (!log.empty()) {
        // kernel.cu(12): warning #177-D: variable "i" was declared but never referenced
        const std::string_view row = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(log.size(), row.size() + 1));
        const size_t locationEnd = row.find("): ");
        const size_t kindEnd = row.find(": ", locationEnd + 3);
        if (row.starts_with(' ') || locationEnd == std::string_view::npos ||
            kindEnd == std::string_view::npos)
            continue;
        const std::string_view location = row.substr(0, locationEnd + 1);
        const std::string_view message = row.substr(kindEnd + 2);
        const bool isError =
            row.substr(locationEnd, kindEnd - locationEnd).find("error") != std::string_view::npos;
        const bool own = location.starts_with(compile::Source().fileName + "(");
        const int line =
            own ? static_cast<int>(std::strtol(&location[location.find('(') + 1], nullptr, 10)) : 0;
        // The generated code after the user's text fails only because of an error in that text.
        const bool isInGeneratedCode = line > lastLine || location.starts_with("__nv_name_map");
        if (isInGeneratedCode &&
            (!isError || std::ranges::count(found, Severity::Error, &Diagnostic::severity) != 0))
            continue;
        found.push_back({std::min(line, lastLine), isError ? Severity::Error : Severity::Warning,
                         formatText("{}{}{}", own ? "" : std::string(location) + ": ", message,
                                    getErrorHint(message, sourceIndex))});
    }
    return found;
}

SourceError makeErrorFromLog(std::string_view log, const SourceIndex& sourceIndex) {
    std::vector<Diagnostic> found = readDiagnostics(log, sourceIndex);
    if (std::ranges::count(found, Severity::Error, &Diagnostic::severity) == 0)
        found.push_back({.message = std::string(log)});
    return makeSourceError(sourceIndex.getUnit(), std::move(found), sourceIndex.getKernelNames());
}

}  // namespace launchscope::source
