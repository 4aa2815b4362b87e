#pragma once

#include <string>

#include "data/run_limits.h"
#include "support/format.h"

// The treatment of printf in both measured and modelled times. The warning is empty unless printf is
// excluded.

namespace launchscope {

/// Many calls are excluded, because the driver's printf then takes minutes and drops lines.
constexpr bool isTimedWithPrintf(uint64_t calls) {
    return calls != 0 && calls <= kMaxPrintfCalls;
}

inline std::string formatPrintfWarning(uint64_t calls) {
    if (calls <= kMaxPrintfCalls) return "";
    return formatText("The times leave out the kernel's printf, which it calls {} times.",
                      formatGroupedInteger(calls));
}

}  // namespace launchscope
