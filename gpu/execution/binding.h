#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "data/address_map.h"
#include "data/finding.h"
#include "execution/kernel_invocation.h"
#include "ptx/kernel.h"

// Binds an invocation's buffers and arguments to its kernel, identically for both back ends.

namespace launchscope {

constexpr uint64_t getSlotAddress(size_t slot) {
    return kFirstSlotAddress + (uint64_t{slot} << kSlotShift);
}

/// Returns at least kMaxSlots if `address` is in no slot.
constexpr uint64_t getSlotIndex(uint64_t address) {
    return (address >> kSlotShift) - kFirstSlot;
}

/// Returns Global for the generic space.
MemorySpace toMemorySpace(ptx::Space space);

/// Returns the buffer pointers in `argument`, each with its byte offset.
std::vector<std::pair<uint64_t, BufferArgument>> getPointerFields(const Argument& argument);

/// Returns the indices of the kernel's global variables. Buffer b has slot b, and these variables take the
/// following slots, in order. Throws InputError if more than kMaxSlots are needed.
std::vector<uint32_t> listGlobalVariables(const KernelInvocation& invocation);

/// Returns the slots that `site` may access, in ascending order.
std::vector<uint32_t> listTargetSlots(const KernelInvocation& invocation, const ptx::AccessSite& site);

bool mayAccessBuffer(const KernelInvocation& invocation, const ptx::AccessSite& site, size_t buffer);

/// Returns the buffer that holds Kernel::variables[variable], if one does.
std::optional<size_t> findVariableBuffer(const KernelInvocation& invocation, uint32_t variable);

/// Returns whether the launch depends on a program's variables or stored pointers, which the CUDA back end
/// lacks.
bool needsInterpreter(const KernelInvocation& invocation);

/// Returns whether any store or atomic may access `buffer`.
bool mayWriteBuffer(const KernelInvocation& invocation, size_t buffer);

/// Returns whether any load or atomic may access `buffer`.
bool mayReadBuffer(const KernelInvocation& invocation, size_t buffer);

/// Returns the kernel's parameter block for `segment`. `getBufferAddress` returns the address of a buffer's
/// first element.
std::vector<std::byte> packKernelParameters(const KernelInvocation& invocation, const Segment& segment,
                                            const std::function<uint64_t(size_t buffer)>& getBufferAddress);

/// Appends and aligns the extra parameter of an instrumented kernel.
template <class T>
void appendParameter(std::vector<std::byte>& parameters, const T& value) {
    parameters.resize(divideRoundingUp(parameters.size(), sizeof(T)) * sizeof(T));
    const auto bytes = std::as_bytes(std::span(&value, 1));
    parameters.insert(parameters.end(), bytes.begin(), bytes.end());
}

/// Returns the initializer of `variable` with its pointers resolved. The variable's remaining bytes are zero.
std::vector<std::byte> makeInitialBytes(
    const ptx::Variable& variable,
    const std::function<uint64_t(uint32_t variable, bool generic)>& getVariableAddress);

}  // namespace launchscope
