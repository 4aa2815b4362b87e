#pragma once

#include <string>
#include <vector>

#include "data/launch_result.h"

// What a verdict covers and what qualifies it, for the window and the reports.

namespace launchscope {

/// Changes the verdict from Correct to Wrong if any finding is an error.
void reconcileVerdict(LaunchResult& result);

/// Whether an error reports an output element as wrong or unwritten.
bool hasValueError(const LaunchResult& result);

/// Returns one sentence for each part of the program that the run did not check.
std::vector<std::string> listUncheckedParts(const LaunchResult& result);

/// Returns a sentence with the settings that are known to differ from the file's, or an empty string.
std::string describeFileDifferences(const LaunchResult& result);

/// Returns all sentences that qualify the verdict: what was checked, what was not, and what differs.
std::vector<std::string> listVerdictQualifiers(const LaunchResult& result);

}  // namespace launchscope
