// The last error of each thread, and the names of errors.

#include "program/api_table.h"

namespace launchscope::program {

namespace {

struct ErrorText {
    int code = 0;
    std::string_view name;
    std::string_view description;
};

/// The errors that launchscope returns, with the texts of NVIDIA's runtime, which programs print.
constexpr auto kErrorTexts = std::to_array<ErrorText>({
    {cudaSuccess, "cudaSuccess", "no error"},
    {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
    {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
    {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
    {cudaErrorInvalidMemcpyDirection, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
    {cudaErrorInvalidDeviceFunction, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
    {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
    {cudaErrorNotReady, "cudaErrorNotReady", "device not ready"},
    {cudaErrorIllegalAddress, "cudaErrorIllegalAddress", "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "cudaErrorLaunchOutOfResources",
     "too many resources requested for launch"},
    {cudaErrorAssert, "cudaErrorAssert", "device-side assert triggered"},
    {cudaErrorHostMemoryAlreadyRegistered, "cudaErrorHostMemoryAlreadyRegistered",
     "part or all of the requested memory range is already mapped"},
    {cudaErrorHostMemoryNotRegistered, "cudaErrorHostMemoryNotRegistered",
     "pointer does not correspond to a registered memory region"},
    {cudaErrorMisalignedAddress, "cudaErrorMisalignedAddress", "misaligned address"},
    {cudaErrorLaunchFailure, "cudaErrorLaunchFailure", "unspecified launch failure"},
    {cudaErrorNotSupported, "cudaErrorNotSupported", "operation not supported"},
    {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
});

ErrorText findErrorText(int code) {
    const auto* found = std::ranges::find(kErrorTexts, code, &ErrorText::code);
    return found != kErrorTexts.end() ? *found
                                      : ErrorText{code, "unrecognized error code", "unrecognized error code"};
}

template <std::string_view ErrorText::* Field>
Address getErrorText(Session& session, int code) {
    return session.memory.storeText(findErrorText(code).*Field);
}

cudaError_t peekAtLastError(Session& session) {
    if (const auto finding = session.thread->lastErrorFinding) session.ignoredErrorFindings.erase(*finding);
    return session.stickyError != cudaSuccess ? session.stickyError : session.thread->lastError;
}

cudaError_t takeLastError(Session& session) {
    const cudaError_t error = peekAtLastError(session);
    session.thread->lastError = cudaSuccess;
    return error;
}

}  // namespace

std::string_view getErrorName(cudaError_t code) {
    return findErrorText(code).name;
}

void addErrorApi(ApiTable& table) {
    table.addWithoutContext("cudaGetErrorName", getErrorText<&ErrorText::name>);
    table.addWithoutContext("cudaGetErrorString", getErrorText<&ErrorText::description>);
    table.addWithoutContext("cudaPeekAtLastError", peekAtLastError);
    table.addWithoutContext("cudaGetLastError", takeLastError);
}

}  // namespace launchscope::program
