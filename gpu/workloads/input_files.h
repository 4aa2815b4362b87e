#pragma once

#include "data/request.h"
#include "workloads/workload.h"

// Data files that replace a workload's generated inputs. Each InputError from here names the file.

namespace launchscope {

/// Returns the N that the request's input files imply. The request must have input files.
Dim3 inferProblemSize(const Workload& workload, const Request& request);

/// Returns the inner dimension of a matrix product.
uint64_t getInnerSize(const std::vector<DataFilePtr>& inputs, const Dim3& n);

/// Whether the file is a colour image and the buffer takes a grayscale one.
bool needsGrayscaleConversion(const DataFile& dataFile, const BufferSpec& spec, const Workload& workload);

/// Converts the file to the contents of the invocation's buffer `index`.
TypedArray convertToBufferContents(const DataFile& dataFile, const Workload& workload,
                                   const KernelInvocation& invocation, size_t index);

}  // namespace launchscope
