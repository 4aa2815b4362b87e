#include "cuda/driver/driver.h"

#include "support/text.h"

namespace launchscope::cuda {

const Driver& getDriver() {
    static const Driver api;
    return api;
}

void checkCuda(CUresult result, const char* call) {
    if (result == CUDA_SUCCESS) return;
    const char* text = nullptr;
    getDriver().cuGetErrorString(result, &text);
    if (text == nullptr) throw CudaError(result, formatText("{} failed with error {}", call, int{result}));
    throw CudaError(result, formatText("{} failed: {}", call, text));
}

}  // namespace launchscope::cuda
