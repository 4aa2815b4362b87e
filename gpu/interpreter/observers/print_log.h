#pragma once

#include <cstdint>

#include "data/trace.h"
#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// Keeps the first calls of printf in thread order, in whatever order the threads run.
class PrintLog final : public Observer {
public:
    explicit PrintLog(uint64_t maxCalls) : maxCalls_(maxCalls) {}

    void onPrintf(const Warp& warp, uint32_t lane, uint64_t format, uint64_t arguments) override;

    void mergeFrom(PrintLog& other);
    PrintfOutput takeResult();

private:
    void trimCalls();

    uint64_t maxCalls_;
    PrintfOutput output_;
    uint64_t firstDroppedThread_ =
        kMaxThreads;  ///< Further calls from this or any higher thread are only counted.
};

}  // namespace launchscope::interpreter
