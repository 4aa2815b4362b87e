#include "builder/build_log.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

#include "source/diagnostics.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr size_t kMaxDiagnosticCount = 100;
constexpr size_t kMaxPrintedErrorCount = 10;
constexpr size_t kMaxMessageLength = 2000;

struct LogLine {
    std::string location;  ///< "lab.cu(12)", "lab.cu:12:5", "ptxas" or empty.
    Severity severity;
    std::string message;
};

std::optional<LogLine> splitLogLine(const std::string& line) {
    if (line.starts_with(' ') || line.starts_with("collect2:")) return std::nullopt;
    for (const char* marker : {": undefined reference to ", ": multiple definition of "}) {
        if (const size_t offset = line.find(marker); offset != std::string::npos)
            return LogLine{line.substr(0, offset), Severity::Error, line.substr(offset + 2)};
    }
    size_t offset = std::string::npos;
    for (const char* marker :
         {": error", ": fatal error", ": catastrophic error", ": warning", "; error", "; fatal"})
        offset = std::min(offset, line.find(marker));
    if (line.starts_with("ptxas error") || line.starts_with("ptxas fatal")) offset = 0;
    const size_t messageOffset = offset == std::string::npos ? offset : line.find(": ", offset + 1);
    if (messageOffset == std::string::npos) return std::nullopt;
    const bool isWarning = std::string_view(line).substr(offset).starts_with(": warning");
    return LogLine{line.substr(0, offset), isWarning ? Severity::Warning : Severity::Error,
                   line.substr(messageOffset + 2)};
}

std::optional<SourceLine> findSourceLine(const std::string& location, const SourcePaths& sourcePaths) {
    for (uint32_t index = 0; index < sourcePaths.paths.size(); ++index) {
        for (const char* separator : {"(", ":"}) {
            const std::string prefix = sourcePaths.paths[index] + separator;
            if (const size_t offset = location.find(prefix); offset != std::string::npos)
                return SourceLine{
                    index, static_cast<int>(std::strtol(&location[offset + prefix.size()], nullptr, 10))};
        }
    }
    return std::nullopt;
}

void replaceAllText(std::string& text, const std::string& pattern, const std::string& replacement) {
    for (size_t offset = 0; (offset = text.find(pattern, offset)) != std::string::npos;
         offset += replacement.size())
        text.replace(offset, pattern.size(), replacement);
}

std::string removeScratchPaths(std::string text, const SourcePaths& sourcePaths) {
    for (size_t index = 0; index < sourcePaths.paths.size(); ++index)
        replaceAllText(text, sourcePaths.paths[index], sourcePaths.sources[index].name);
    replaceAllText(text, sourcePaths.buildDirectory + "/include/", "");
    replaceAllText(text, sourcePaths.buildDirectory + "/", "");
    return text.substr(0, kMaxMessageLength);
}

std::optional<Diagnostic> makeLogDiagnostic(const LogLine& line, const SourcePaths& sourcePaths) {
    if (line.message == "undefined reference to `main'")
        return Diagnostic{.message = "The program has no main function."};
    Diagnostic diagnostic{0, line.severity, removeScratchPaths(line.message, sourcePaths)};
    std::string location;
    if (const std::optional<SourceLine> sourceLine = findSourceLine(line.location, sourcePaths)) {
        if (sourceLine->file == 0) diagnostic.line = sourceLine->line;
        if (sourceLine->file != 0)
            location = formatText("{}:{}", sourcePaths.sources[sourceLine->file].name, sourceLine->line);
    } else if (line.severity != Severity::Error) {
        return std::nullopt;
    } else if (!line.location.contains("tmpxft") && !line.location.contains("(.")) {
        location = std::filesystem::path(line.location).filename();
    }
    if (!location.empty()) diagnostic.message = location + ": " + diagnostic.message;
    if (line.message.ends_with("No such file or directory"))
        diagnostic.message += ". Pass the header's directory with -I.";
    if (line.message.starts_with("undefined reference"))
        diagnostic.message += ". Pass the source file that defines it too.";
    return diagnostic;
}

}  // namespace

std::vector<Diagnostic> parseBuildLog(const std::string& log, bool hasFailed,
                                      const SourcePaths& sourcePaths) {
    std::vector<Diagnostic> diagnostics;
    size_t errorCount = 0;
    std::istringstream lines(log);
    for (std::string text; errorCount < kMaxDiagnosticCount && std::getline(lines, text);) {
        const std::optional<LogLine> line = splitLogLine(text);
        const std::optional<Diagnostic> diagnostic =
            line ? makeLogDiagnostic(*line, sourcePaths) : std::nullopt;
        if (!diagnostic || std::ranges::count(diagnostics, *diagnostic) != 0) continue;
        const bool isError = diagnostic->severity == Severity::Error;
        if (isError ? hasFailed : diagnostics.size() < kMaxDiagnosticCount)
            diagnostics.push_back(*diagnostic);
        errorCount += isError ? 1 : 0;
    }
    if (hasFailed && errorCount == 0) {
        diagnostics.push_back({.message = log.empty() ? "The compiler failed without a message."
                                                      : removeScratchPaths(log, sourcePaths)});
    }
    return diagnostics;
}

SourceError makeBuildError(const std::string& fileName, std::string_view predicate,
                           std::vector<Diagnostic> diagnostics) {
    std::string text = formatText("{} {}.", fileName, predicate);
    size_t errorCount = 0;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity != Severity::Error || ++errorCount > kMaxPrintedErrorCount) continue;
        text += "\n" + (diagnostic.line != 0 ? source::formatDiagnostic(fileName, diagnostic)
                                             : "error: " + diagnostic.message);
    }
    return {text + "\nTo run one kernel without host code, pass --mode kernel.", std::move(diagnostics)};
}

}  // namespace launchscope::builder
