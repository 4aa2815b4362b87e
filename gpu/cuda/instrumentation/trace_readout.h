#pragma once

#include <span>
#include <vector>

#include "cuda/instrumentation/instrumenter.h"
#include "cuda/instrumentation/regions.h"
#include "execution/execution_result.h"

// Converts the recorder's device data into parts of an ExecutionResult.

namespace launchscope::cuda {

std::vector<Fault> readFaults(const KernelInvocation& invocation, std::span<const FaultSource> sources,
                              std::span<const FaultRecord> records);

/// `bitmap` has a bit for each thread.
ThreadSet readIdleThreads(const Status& status, CUdeviceptr bitmap);

/// Returns the first kMaxPrintfCalls records in thread order.
std::vector<PrintRecord> readPrintRecords(const Status& status, CUdeviceptr records);

std::vector<PrintfOutput::Call> formatPrintRecords(const KernelInvocation& invocation,
                                                   std::span<const PrintRecord> records);

}  // namespace launchscope::cuda
