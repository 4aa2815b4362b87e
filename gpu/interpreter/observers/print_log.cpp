#include "interpreter/observers/print_log.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "execution/printf_format.h"
#include "interpreter/state/access.h"

namespace launchscope::interpreter {

void PrintLog::onPrintf(const Warp& warp, uint32_t lane, uint64_t format, uint64_t arguments) {
    const auto readLaneString = [&](uint64_t address) { return readString(warp, lane, address); };
    ++output_.totalCalls;
    const ThreadId thread = warp.firstThread + lane;
    if (thread < firstDroppedThread_) {
        output_.calls.push_back(
            {thread,
             formatPrintf(readLaneString(format), getBytesAtAddress(warp, lane, arguments), readLaneString),
             output_.totalCalls});
        if (output_.calls.size() == maxCalls_ + maxCalls_ / 4) trimCalls();
    }
}

void PrintLog::trimCalls() {
    std::ranges::stable_sort(output_.calls, {}, &PrintfOutput::Call::thread);
    if (output_.calls.size() < maxCalls_) return;
    output_.calls.resize(maxCalls_);
    firstDroppedThread_ = output_.calls.back().thread;
}

void PrintLog::mergeFrom(PrintLog& other) {
    PrintfOutput otherOutput = other.takeResult();
    output_.totalCalls += otherOutput.totalCalls;
    std::ranges::move(otherOutput.calls, std::back_inserter(output_.calls));
}

PrintfOutput PrintLog::takeResult() {
    trimCalls();
    return std::exchange(output_, {});
}

}  // namespace launchscope::interpreter
