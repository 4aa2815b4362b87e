#pragma once

#include <string>
#include <vector>

#include "cuda/driver/module.h"
#include "data/kernel_resources.h"
#include "ptx/kernel.h"

namespace launchscope::cuda {

/// A loaded kernel without access checks, and the initial contents of the module variables that it writes.
class UninstrumentedKernel {
public:
    /// `text` is the kernel's own PTX, or a rewrite of it.
    UninstrumentedKernel(const ptx::Kernel& kernel, const std::string& text, unsigned maxRegisters = 0);

    CUfunction getFunction() const { return function_; }
    KernelResources getResources() const;
    void restoreVariables() const;

private:
    Module module_;
    CUfunction function_;
    std::vector<std::pair<CUdeviceptr, DeviceAllocation>> initialCopies_;
};

/// Returns the result of the printf at `instruction`: the argument count of the string literal last assigned
/// to its format register.
int countPrintfCallArguments(const ptx::Kernel& kernel, size_t instruction);

/// For PrintHooks::replace. Returns PTX that only sets the result of the printf at `instruction`, or nullopt
/// for any other instruction.
std::optional<std::string> makePrintfStub(const ptx::Kernel& kernel, size_t instruction);

}  // namespace launchscope::cuda
