#include "cuda/timing/activity.h"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <utility>

#include <cupti.h>

#include "compiler/toolkit.h"
#include "support/shared_library.h"
#include "support/text.h"

namespace launchscope::cuda {
namespace {

struct Cupti {
    SharedLibrary library{kCuptiFile, getToolkitDirectories()};
    LAUNCHSCOPE_IMPORT(cuptiActivityDisable);
    LAUNCHSCOPE_IMPORT(cuptiActivityEnable);
    LAUNCHSCOPE_IMPORT(cuptiActivityFlushAll);
    LAUNCHSCOPE_IMPORT(cuptiActivityGetNextRecord);
    LAUNCHSCOPE_IMPORT(cuptiActivityRegisterCallbacks);
    LAUNCHSCOPE_IMPORT(cuptiGetResultString);
    LAUNCHSCOPE_IMPORT(cuptiGetTimestamp);

    std::mutex mutex;  ///< CUPTI may return buffers on its own thread.
    std::vector<ActivityRecorder::Record> records;
};

/// Never destroyed, since CUPTI may call back while the process exits.
Cupti& getCupti() {
    static auto* const api = new Cupti;
    return *api;
}

constexpr std::array kActivityKinds{CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};

void checkCupti(CUptiResult result) {
    if (result == CUPTI_SUCCESS) return;
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        throw LibraryUnusable("another profiler is using CUPTI");
    const char* text = "unknown error";
    getCupti().cuptiGetResultString(result, &text);
    throw LibraryUnusable(formatText("CUPTI reports {}", text));
}

void CUPTIAPI provideBuffer(uint8_t** buffer, size_t* size, size_t* maxRecordCount) {
    *size = size_t{1} << 20;
    *buffer = new (std::nothrow) uint8_t[*size];  // Without a buffer, CUPTI drops the records.
    *maxRecordCount = 0;
}

void CUPTIAPI consumeBuffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*size*/,
                            size_t used) try {
    const std::unique_ptr<uint8_t[]> owner(buffer);
    const std::scoped_lock lock(getCupti().mutex);
    CUpti_Activity* record = nullptr;
    while (getCupti().cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
            const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel10*>(record);
            getCupti().records.push_back(
                {kernel->correlationId, OperationKind::Kernel, kernel->start, kernel->end});
        } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
            const auto* copy = reinterpret_cast<const CUpti_ActivityMemcpy6*>(record);
            if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD)
                continue;  // A device-to-device copy only resets a buffer.
            const bool upload = copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD;
            getCupti().records.push_back({copy->correlationId,
                                          upload ? OperationKind::Upload : OperationKind::Download,
                                          copy->start, copy->end});
        }
    }
} catch (const std::bad_alloc&) {
    return;  // Nothing may unwind through CUPTI. The reader notices that records are missing.
}

void stopRecording() {
    for (const CUpti_ActivityKind kind : kActivityKinds) getCupti().cuptiActivityDisable(kind);
}

}  // namespace

ActivityRecorder::ActivityRecorder() {
    checkCupti(getCupti().cuptiActivityRegisterCallbacks(provideBuffer, consumeBuffer));
    for (const CUpti_ActivityKind kind : kActivityKinds) {
        const CUptiResult result = getCupti().cuptiActivityEnable(kind);
        if (result != CUPTI_SUCCESS) stopRecording();
        checkCupti(result);
    }
}

ActivityRecorder::~ActivityRecorder() {
    stopRecording();
    // Discard the records of a cancelled run, which would accumulate or be attributed to the next run.
    getCupti().cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    const std::scoped_lock lock(getCupti().mutex);
    getCupti().records.clear();
}

uint64_t ActivityRecorder::getTimestampNs() {
    uint64_t now = 0;
    getCupti().cuptiGetTimestamp(&now);
    return now;
}

std::vector<ActivityRecorder::Record> ActivityRecorder::takeRecords() {
    checkCupti(getCupti().cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
    const std::scoped_lock lock(getCupti().mutex);
    std::erase_if(getCupti().records, [](const Record& record) { return record.endNs == 0; });  // Not timed.
    std::ranges::sort(getCupti().records, {}, &Record::correlation);
    return std::exchange(getCupti().records, {});
}

}  // namespace launchscope::cuda
