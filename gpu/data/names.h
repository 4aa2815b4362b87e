#pragma once

#include <array>
#include <string_view>

#include "data/finding.h"
#include "data/launch_result.h"
#include "data/program_run.h"
#include "data/request.h"
#include "data/stream_timeline.h"
#include "data/timing.h"

namespace launchscope {

/// The names of an enum's values, in order, as the command line, the JSON and recordings spell them.
template <class Enum>
constexpr std::array<std::string_view, 0> kNames{};

template <>
inline constexpr auto kNames<HostMemory> = std::to_array<std::string_view>({"pageable", "pinned", "mapped"});
template <>
inline constexpr auto kNames<IssueOrder> = std::to_array<std::string_view>({"depth", "breadth"});
template <>
inline constexpr auto kNames<BackendChoice> = std::to_array<std::string_view>({"auto", "gpu", "cpu"});
template <>
inline constexpr auto kNames<Verdict> =
    std::to_array<std::string_view>({"correct", "wrong", "unchecked", "refused"});
template <>
inline constexpr auto kNames<Severity> = std::to_array<std::string_view>({"error", "warning", "note"});
template <>
inline constexpr auto kNames<MemorySpace> =
    std::to_array<std::string_view>({"global", "shared", "local", "constant"});
template <>
inline constexpr auto kNames<TimeSource> =
    std::to_array<std::string_view>({"measured", "recorded", "modelled"});
template <>
inline constexpr auto kNames<OperationKind> =
    std::to_array<std::string_view>({"upload", "kernel", "download"});
template <>
inline constexpr auto kNames<FindingKind> = std::to_array<std::string_view>(
    {"invalid_launch",     "unwritten",         "out_of_bounds",    "misaligned",     "race",
     "uninitialized_read", "divergent_barrier", "runaway",          "trap",           "wrong_result",
     "incomplete",         "oversized_grid",    "uncoalesced",      "bank_conflict",  "divergent_branch",
     "warp_deadlock",      "program_failed",    "compile_error",    "invalid_copy",   "short_copy",
     "host_overrun",       "host_pointer",      "device_pointer",   "use_after_free", "invalid_free",
     "api_error",          "stream_race",       "in_flight_access", "timer",          "outstanding_work",
     "printf_overflow",    "unread_input",      "unused_result",    "leak",           "pageable_copy"});

template <>
inline constexpr auto kNames<MemoryKind> =
    std::to_array<std::string_view>({"device", "pinned", "managed", "variable"});
template <>
inline constexpr auto kNames<CallKind> =
    std::to_array<std::string_view>({"malloc", "free", "upload", "download", "copy", "memset", "launch",
                                     "synchronize", "event_record", "stream_wait", "callback"});

template <class Enum>
constexpr std::string_view getEnumName(Enum value) {
    return kNames<Enum>.at(static_cast<size_t>(value));
}

}  // namespace launchscope
