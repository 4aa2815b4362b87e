// The functions that instrumentBlockTiming() splices into a kernel.

#include "cuda/device/common.h"

using namespace launchscope::cuda;

extern "C" __device__ void lsBlockStart(Address records) {
    if (getLinearThreadIndex() != 0) return;
    BlockRecord& record = toPointer<BlockRecord>(records)[getLinearBlockIndex()];
    U32 multiprocessor = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    record.start = readGlobalTimerNs();
    record.multiprocessor = multiprocessor;
}

extern "C" __device__ void lsBlockEnd(Address records) {
    if (getLaneIndex() == __ffs(__activemask()) - 1)
        atomicMax(&toPointer<BlockRecord>(records)[getLinearBlockIndex()].end, readGlobalTimerNs());
}
