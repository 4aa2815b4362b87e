#include "cuda/device/common.h"

using namespace launchscope::cuda;

extern "C" __global__ void waitAtGate(Gate gate) {
    const U64 deadline = readGlobalTimerNs() + gate.timeoutNs;
    while (*toPointer<volatile U32>(gate.open) == 0 && readGlobalTimerNs() < deadline) {
    }
}
