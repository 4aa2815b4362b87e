#pragma once

#include "data/program_run.h"
#include "data/sweep.h"
#include "export/saved_file.h"

// Export of a run to other programs' formats. Each function throws InputError if the data is missing.

namespace launchscope {

/// Writes one row per output element, with the thread that owns it.
void writeTraceCsv(const LaunchResult& result, const Sink& sink);

/// Writes one row per sweep point.
void writeSweepCsv(const Sweep& sweep, const Sink& sink);

/// Writes a program's calls, or else the stream and block timelines, in Chrome's trace event format, which
/// Perfetto opens.
void writeChromeTrace(const LaunchResult& result, const Sink& sink);

}  // namespace launchscope
