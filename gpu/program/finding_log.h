#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "data/program_run.h"

namespace launchscope::program {

/// Returns a finding whose cause is the host line `location`.
Finding makeHostFinding(FindingKind kind, Severity severity, SourceLine location, std::string message,
                        std::string fix, std::string buffer = "");

/// A program's findings. One that recurs on the same lines, as in a loop, is kept once and counted.
class FindingLog {
public:
    static constexpr size_t kMaxFindingsPerKind = 50;

    /// Returns an ID for getFinding(), or nothing if there are too many of this kind.
    std::optional<size_t> addFinding(Finding finding);
    Finding& getFinding(size_t id) { return entries_[id].finding; }
    bool hasError() const { return hasErrorOtherThan(std::nullopt); }
    bool hasErrorOtherThan(std::optional<FindingKind> kind) const;
    void promoteToErrors(FindingKind kind);
    bool isTruncated() const { return isTruncated_; }
    /// Errors come first, and otherwise the order is that of the run.
    std::vector<Finding> listFindings() const;

private:
    struct Entry {
        Finding finding;
        uint64_t occurrenceCount = 0;
    };

    std::vector<Entry> entries_;
    std::map<std::tuple<FindingKind, Severity, std::string, uint32_t, int, uint32_t, int>, size_t> ids_;
    std::map<std::pair<FindingKind, Severity>, size_t> counts_;
    bool isTruncated_ = false;
};

}  // namespace launchscope::program
