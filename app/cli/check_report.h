#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cli/program_json.h"

namespace launchscope {

// A row is a JSON object with the keys `submission`, `mode`, `result`, `findings` and `coverage`, and with
// `program` or `error`. It holds no trace, so that a large class needs little memory.

Json makeCheckRow(const std::string& submission, const LaunchResult& result);
/// `mode` is empty if the submission could not be read.
Json makeCheckRow(const std::string& submission, const std::string& mode, const Failure& failure);

/// Whether the submission has an error, or could not be compiled or run.
bool hasCheckFailed(const Json& row);

void writeCheckTable(std::ostream& out, const std::vector<Json>& rows);
std::string formatCheckCsv(const std::vector<Json>& rows);

}  // namespace launchscope
