#pragma once

#include "data/program_run.h"
#include "execution/kernel_invocation.h"
#include "serialization/message.h"
#include "serialization/stored_array.h"

// The invariants that the views, the reports and the interpreter assume of a result. The checksum detects
// accidental damage, and these detect a malformed file. The decoder verifies each object after its members.
// Each function throws CorruptDataError.

namespace launchscope::record {

void verify(const DataFile& dataFile);
void verify(const BufferFill& fill);
void verify(const KernelFile& file);
void verify(const Launch& launch);
void verify(const Device& device);
void verify(const Machine& machine);
void verify(const KernelResources& resources);
void verify(const StoredArray& array);
void verify(const KernelBuffer& buffer);
void verify(const KernelInvocation& invocation);
void verify(const AccessRunList::Storage& storage);
void verify(const TracedBuffer& buffer);
void verify(const Trace& trace);
void verify(const AccessCost& cost);
void verify(const Timing& timing);
void verify(const Interval& interval);
void verify(const StreamTimeline& timeline);
void verify(const BlockTimeline& timeline);
void verify(const LaunchResult& result);
void verify(const Sweep& sweep);
void verify(const Request& request);
void verify(const ProgramFile& file);
void verify(const ProgramRun& run);

/// Verifies the value of a ProgramLaunch::result.
void verifyProgramLaunchResult(const LaunchResult& result);

/// Verifies the indices in `result` that refer to its program, which must be set.
void verifyProgramReferences(const LaunchResult& result);

}  // namespace launchscope::record
