#pragma once

#include "cli/json_report.h"
#include "data/program_run.h"
#include "engine/failure.h"

namespace launchscope {

/// Returns the value of the key `program`, without its operations.
Json makeProgramJson(const ProgramRun& run);
Json makeOperationsJson(const ProgramRun& run);

/// Adds the keys `file`, `launch_index`, `host_file` and `host_line` where they are known.
void addFindingLocation(Json& json, const ProgramRun& run, const Finding& finding);

/// Returns a finding of kind FindingKind::CompileError for each error of a SourceError, or else none.
std::vector<Finding> listCompileErrors(const Failure& failure);

/// Returns the report of a command that failed before it had a result.
Json makeFailureJson(const Failure& failure);

}  // namespace launchscope
