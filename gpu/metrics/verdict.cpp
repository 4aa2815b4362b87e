#include "metrics/verdict.h"

#include <algorithm>

#include "data/launch_format.h"
#include "metrics/program_summary.h"
#include "support/format.h"

namespace launchscope {
namespace {

void appendUncheckedFileParts(const LaunchResult& result, std::vector<std::string>& parts) {
    parts.emplace_back("Host code did not run.");
    if (!result.kernel.missingHeaders.empty())
        parts.push_back(formatText("Missing headers were compiled as empty: {}.",
                                   joinValues(result.kernel.missingHeaders, ", ")));
    if (const size_t kernelCount = result.kernel.fileKernels.size(); kernelCount > 1)
        parts.push_back(
            formatText("{} in the file did not run.", formatCount(kernelCount - 1, "other kernel")));
    if (const std::optional<Dim3>& fileN = result.fileComparison.unreducedN) {
        parts.push_back(
            formatText("The file's N, {}, is too slow to trace, so N is {}, with the same remainder modulo "
                       "the block size.",
                       formatSize(*fileN), formatSize(result.launch.n)));
    }
    std::vector<std::string> unknownNames;
    for (const SettingDifference& setting : result.fileComparison.settings) {
        if (!setting.fileValue) unknownNames.push_back(setting.name);
    }
    if (!unknownNames.empty())
        parts.push_back(formatText("Unknown without the host code: {}.", joinValues(unknownNames, ", ")));
}

}  // namespace

void reconcileVerdict(LaunchResult& result) {
    const bool hasError = std::ranges::count(result.findings, Severity::Error, &Finding::severity) != 0;
    if (hasError && result.verdict == Verdict::Correct) result.verdict = Verdict::Wrong;
}

bool hasValueError(const LaunchResult& result) {
    return std::ranges::any_of(result.findings, [](const Finding& finding) {
        return finding.severity == Severity::Error &&
               (finding.kind == FindingKind::WrongResult || finding.kind == FindingKind::Unwritten);
    });
}

std::vector<std::string> listUncheckedParts(const LaunchResult& result) {
    if (result.request.program)
        return result.program ? result.program->uncheckedParts : std::vector<std::string>();
    std::vector<std::string> parts;
    if (result.request.file) appendUncheckedFileParts(result, parts);
    if (result.verdict == Verdict::LaunchRejected) parts.emplace_back("The kernel did not run.");
    if (!result.checked.all && !result.checked.message.empty()) parts.push_back(result.checked.message);
    const auto endsRunEarly = [](const Finding& finding) {
        return finding.kind == FindingKind::LoopLimitExceeded || finding.kind == FindingKind::Trap ||
               finding.kind == FindingKind::Incomplete;
    };
    if (std::ranges::any_of(result.findings, endsRunEarly))
        parts.emplace_back("Some threads did not finish, so the output was not checked.");
    return parts;
}

std::string describeFileDifferences(const LaunchResult& result) {
    std::vector<std::string> items;
    for (const SettingDifference& setting : result.fileComparison.settings) {
        if (setting.fileValue)
            items.push_back(
                formatText("{} is {} (file: {})", setting.name, setting.runValue, *setting.fileValue));
    }
    if (items.empty()) return "";
    return formatText("This run differs from the file, which is unchanged: {}.", joinValues(items, "; "));
}

std::vector<std::string> listVerdictQualifiers(const LaunchResult& result) {
    std::vector<std::string> messages = listUncheckedParts(result);
    if (result.program && result.isWhatIf) messages.insert(messages.begin(), describeWhatIf(result));
    if (result.program) return messages;
    if (result.checked.all && !result.checked.message.empty()) messages.push_back(result.checked.message);
    if (std::string differences = describeFileDifferences(result); !differences.empty())
        messages.push_back(std::move(differences));
    return messages;
}

}  // namespace launchscope
