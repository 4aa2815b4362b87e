#pragma once

#include "program/session.h"

namespace launchscope::program {

/// A program's launch in the terms of the back ends, which address buffers by slot.
struct BoundLaunch {
    KernelInvocation invocation;
    std::vector<MemoryRecord*> records;  ///< By buffer.
    std::vector<uint64_t> integers;      ///< The positive integer arguments, which may be sizes.
    /// The first parameter that the kernel accesses memory through, and that has a host or a freed pointer.
    struct InvalidPointer {
        size_t parameter = 0;
        const MemoryRecord* freedRecord = nullptr;
    };
    std::optional<InvalidPointer> invalidPointer;
    std::set<const MemoryRecord*>
        recordsWithPointers;  ///< Their stored pointers were replaced by slot addresses.
};

/// Finds the allocations that `arguments`, the kernel's variables and stored pointers refer to. Throws
/// InputError.
BoundLaunch bindLaunch(Session& session, KernelRecord& kernel, const Launch& geometry,
                       const std::vector<ValueArgument>& arguments);

/// Returns the `contents` of `buffer` with the slot addresses that the kernel has stored replaced by the
/// program's pointers.
std::shared_ptr<const HostArray> restorePointers(const BoundLaunch& launch, size_t buffer,
                                                 std::shared_ptr<const HostArray> contents);

}  // namespace launchscope::program
