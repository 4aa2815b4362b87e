#include "program/finding_log.h"

#include <algorithm>

#include "support/format.h"

namespace launchscope::program {

Finding makeHostFinding(FindingKind kind, Severity severity, SourceLine location, std::string message,
                        std::string fix, std::string buffer) {
    return {.kind = kind,
            .severity = severity,
            .buffer = std::move(buffer),
            .line = location.line,
            .message = std::move(message),
            .fix = std::move(fix),
            .hostLine = location.line,
            .file = location.file,
            .hostFile = location.file};
}

std::optional<size_t> FindingLog::addFinding(Finding finding) {
    // Allocations from one line differ only in a suffix such as "#2".
    std::tuple key{finding.kind,    finding.severity, finding.buffer.substr(0, finding.buffer.find('#')),
                   finding.file,    finding.line,     finding.hostFile,
                   finding.hostLine};
    auto found = ids_.find(key);
    if (found == ids_.end()) {
        if (++counts_[{finding.kind, finding.severity}] > kMaxFindingsPerKind) {
            isTruncated_ = true;
            return std::nullopt;
        }
        found = ids_.emplace(std::move(key), entries_.size()).first;
        finding.fixedRequest.reset();
        entries_.push_back({std::move(finding)});
    }
    ++entries_[found->second].occurrenceCount;
    return found->second;
}

bool FindingLog::hasErrorOtherThan(std::optional<FindingKind> kind) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
        return entry.finding.severity == Severity::Error && entry.finding.kind != kind;
    });
}

void FindingLog::promoteToErrors(FindingKind kind) {
    for (Entry& entry : entries_) {
        if (entry.finding.kind == kind) entry.finding.severity = Severity::Error;
    }
}

std::vector<Finding> FindingLog::listFindings() const {
    std::vector<Finding> findings;
    for (const auto& [finding, occurrenceCount] : entries_) {
        findings.push_back(finding);
        if (occurrenceCount > 1)
            findings.back().message += formatText(" This happened {}.", formatCount(occurrenceCount, "time"));
    }
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    return findings;
}

}  // namespace launchscope::program
