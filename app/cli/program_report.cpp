#include "cli/program_report.h"

#include <algorithm>
#include <ostream>

#include "data/names.h"
#include "metrics/advice.h"
#include "metrics/program_summary.h"
#include "metrics/verdict.h"
#include "support/format.h"

namespace launchscope {
namespace {

constexpr size_t kMaxListedCallCount = 40;

void writeProgramOutput(std::ostream& out, std::string_view title, const std::string& text) {
    if (text.empty()) return;
    printText(out, "{}:\n{}{}\n", title, escapeControlCharacters(text), text.ends_with('\n') ? "" : "\n");
}

void writeCalls(std::ostream& out, const ProgramRun& run) {
    printText(out, "Calls    {}, with {} {}\n", formatGroupedInteger(run.calls.size()),
              formatGroupedInteger(run.launches.size()), run.launches.size() == 1 ? "launch" : "launches");
    const size_t width = run.sources.front().name.size() + std::string_view(":999").size();
    size_t listedCount = 0;
    for (const CallGroup& group : foldCalls(run.calls)) {
        if (listedCount >= kMaxListedCallCount)
            return printText(out, "  ... and {}: see --json\n",
                             formatCount(run.calls.size() - group.firstCall, "more call"));
        const bool isLoop = group.iterationCount > 1;
        if (isLoop)
            printText(out, "  {:<{}} {}, beginning with:\n", "loop", width, formatCallGroup(run, group));
        for (const ProgramCall& call : std::span(run.calls).subspan(group.firstCall, group.period)) {
            printText(out, "  {:<{}} {}{}{}\n", formatSourceLine(run, call.location), width,
                      isLoop ? "  " : "", call.launch ? formatText("launch {}: ", *call.launch) : "",
                      describeCall(run, call));
        }
        listedCount += group.period;
    }
}

}  // namespace

std::string escapeControlCharacters(std::string_view text) {
    std::string escaped;
    for (size_t index = 0; index < text.size(); ++index) {
        const auto byte = static_cast<unsigned char>(text[index]);
        if ((byte >= ' ' && byte != 0x7F) || byte == '\t' || byte == '\n') {
            escaped += text[index];
        } else if (byte != '\r') {
            escaped += formatText("\\x{:02x}", byte);
        } else if (!text.substr(index).starts_with("\r\n")) {
            escaped += '\n';
        }
    }
    return escaped;
}

void writeProgramSummary(std::ostream& out, const ProgramRun& run) {
    writeProgramOutput(out, "Standard output", run.standardOutput);
    writeProgramOutput(out, "Standard error", run.standardError);
    writeCalls(out, run);
    for (const ProgramFilePtr& file : run.outputFiles)
        printText(out, "Wrote    {}, {}\n", escapeControlCharacters(file->name),
                  formatBytes(file->bytes.size()));
}

void writeProgramVerdict(std::ostream& out, const LaunchResult& result) {
    const ProgramRun& run = *result.program;
    for (const Finding& finding : listFindingsAndAdvice(result)) {
        const std::string location = formatFindingLocation(run, finding);
        printText(out, "\n{}{}{}: {}\n", getEnumName(finding.severity), location.empty() ? "" : ", ",
                  location, escapeControlCharacters(finding.message));
        if (!finding.fix.empty()) printText(out, "  {}\n", finding.fix);
    }
    const auto countFindings = [&](Severity severity) {
        return formatCount(std::ranges::count(result.findings, severity, &Finding::severity),
                           getEnumName(severity));
    };
    printText(out, "\nResult: {} ({}, {}{})\n{}\n", getEnumName(result.verdict),
              countFindings(Severity::Error), countFindings(Severity::Warning),
              result.verdict == Verdict::Unchecked ? "; there is no expected output to compare with" : "",
              describeProgramExit(run));
    for (const std::string& message : listVerdictQualifiers(result)) out << message << '\n';
}

}  // namespace launchscope
