#pragma once

#include "program/session.h"

namespace launchscope::program {

/// Records that `access.operation` accesses `record`. Reports a race with an operation of another stream,
/// unless `predecessors` includes that operation.
void trackAccess(Session& session, MemoryRecord& record, const Timestamp& predecessors,
                 OutstandingAccess access);

/// Protects the pinned and managed pages that outstanding operations use, so that a host access raises
/// SIGSEGV.
void updatePageProtection(Session& session);

/// Reports a host access to a protected page if it conflicts with an outstanding operation, and lifts the
/// protection.
void handleProtectionFault(Session& session, MemoryRecord& record, uint64_t offset, bool isWrite);

/// Records that the host receives `bytes` of `record`, and reports those that hold no valid result.
void checkDeliveredBytes(Session& session, MemoryRecord& record, const IndexSet& bytes);

}  // namespace launchscope::program
