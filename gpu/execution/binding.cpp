#include "execution/binding.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// An atomic counts as both a read and a write.
bool isBufferUsedAs(const KernelInvocation& invocation, size_t buffer, AccessKind kind) {
    return std::ranges::any_of(invocation.kernel->sites, [&](const ptx::AccessSite& site) {
        return (site.kind == kind || site.kind == AccessKind::Atomic) &&
               mayAccessBuffer(invocation, site, buffer);
    });
}

}  // namespace

MemorySpace toMemorySpace(ptx::Space space) {
    switch (space) {
        case ptx::Space::Shared: return MemorySpace::Shared;
        case ptx::Space::Local: return MemorySpace::Local;
        case ptx::Space::Constant: return MemorySpace::Constant;
        default: return MemorySpace::Global;
    }
}

std::vector<std::pair<uint64_t, BufferArgument>> getPointerFields(const Argument& argument) {
    if (const auto* pointer = std::get_if<BufferArgument>(&argument)) return {{0, *pointer}};
    if (const auto* fields = std::get_if<StructArgument>(&argument)) return fields->pointers;
    return {};
}

std::vector<uint32_t> listGlobalVariables(const KernelInvocation& invocation) {
    std::vector<uint32_t> variables;
    for (uint32_t i = 0; i < invocation.kernel->variables.size(); ++i) {
        if (invocation.kernel->variables[i].space == ptx::Space::Global && !findVariableBuffer(invocation, i))
            variables.push_back(i);
    }
    if (invocation.buffers.size() + variables.size() > kMaxSlots) {
        throw InputError(formatText(
            "The kernel uses more than {} buffers, __device__ variables and string literals.", kMaxSlots));
    }
    return variables;
}

std::vector<uint32_t> listTargetSlots(const KernelInvocation& invocation, const ptx::AccessSite& site) {
    std::set<uint32_t> slots;
    for (size_t buffer = 0; buffer < invocation.buffers.size(); ++buffer) {
        if (mayAccessBuffer(invocation, site, buffer)) slots.insert(buffer);
    }
    const std::vector<uint32_t> variables = listGlobalVariables(invocation);
    for (size_t i = 0; i < variables.size(); ++i) {
        if (std::ranges::binary_search(site.targets.variables, variables[i]))
            slots.insert(invocation.buffers.size() + i);
    }
    return {slots.begin(), slots.end()};
}

bool mayWriteBuffer(const KernelInvocation& invocation, size_t buffer) {
    return isBufferUsedAs(invocation, buffer, AccessKind::Write);
}

bool mayReadBuffer(const KernelInvocation& invocation, size_t buffer) {
    return isBufferUsedAs(invocation, buffer, AccessKind::Read);
}

std::vector<std::byte> packKernelParameters(const KernelInvocation& invocation, const Segment& segment,
                                            const std::function<uint64_t(size_t buffer)>& getBufferAddress) {
    const std::vector<ptx::Parameter>& parameters = invocation.kernel->parameters;
    if (parameters.size() != invocation.arguments.size()) {
        throw InputError(formatText("The kernel takes {}, not {}.",
                                    formatCount(parameters.size(), "argument"), invocation.arguments.size()));
    }
    std::vector<std::byte> bytes(invocation.kernel->getParameterBytes());
    for (size_t i = 0; i < parameters.size(); ++i) {
        uint64_t word = std::holds_alternative<WorkArgument>(invocation.arguments[i]) ? invocation.launch.work
                                                                                      : segment.length;
        std::span<const std::byte> value = std::as_bytes(std::span(&word, 1));
        if (const auto* scalar = std::get_if<ValueArgument>(&invocation.arguments[i])) value = *scalar;
        if (const auto* fields = std::get_if<StructArgument>(&invocation.arguments[i])) value = fields->bytes;
        std::byte* const destination = bytes.data() + parameters[i].offset;
        std::copy_n(value.begin(), std::min<size_t>(value.size(), parameters[i].bytes), destination);
        for (const auto& [offset, pointer] : getPointerFields(invocation.arguments[i])) {
            word = getBufferAddress(pointer.buffer) + pointer.byteOffset +
                   segment.firstElement * getElementSize(invocation.buffers.at(pointer.buffer).initial.type);
            std::memcpy(destination + offset, &word, sizeof word);
        }
    }
    return bytes;
}

std::vector<std::byte> makeInitialBytes(
    const ptx::Variable& variable,
    const std::function<uint64_t(uint32_t variable, bool generic)>& getVariableAddress) {
    std::vector<std::byte> bytes = variable.initial;
    for (const ptx::Variable::Pointer& pointer : variable.pointers) {
        const uint64_t address = getVariableAddress(pointer.variable, pointer.generic) + pointer.addend;
        std::memcpy(&bytes[pointer.offset], &address, sizeof address);
    }
    return bytes;
}

bool mayAccessBuffer(const KernelInvocation& invocation, const ptx::AccessSite& site, size_t buffer) {
    if (invocation.allowsIndirectAccess && site.hasUnknownOrigin &&
        toMemorySpace(site.space) == MemorySpace::Global)
        return true;
    const auto isBuffer = [&](const auto& field) { return field.second.buffer == buffer; };
    const auto pointsAtBuffer = [&](uint32_t parameter) {
        const Argument& argument = invocation.arguments.at(parameter);
        if (const auto* pointer = std::get_if<BufferArgument>(&argument)) return pointer->buffer == buffer;
        const auto* fields = std::get_if<StructArgument>(&argument);
        return fields != nullptr && std::ranges::any_of(fields->pointers, isBuffer);
    };
    return std::ranges::any_of(site.targets.parameters, pointsAtBuffer) ||
           std::ranges::any_of(site.targets.variables, [&](uint32_t variable) {
               return findVariableBuffer(invocation, variable) == buffer;
           });
}

std::optional<size_t> findVariableBuffer(const KernelInvocation& invocation, uint32_t variable) {
    const auto found = invocation.variableBuffers.find(invocation.kernel->variables[variable].name);
    return found == invocation.variableBuffers.end() ? std::nullopt : std::optional(found->second);
}

bool needsInterpreter(const KernelInvocation& invocation) {
    return !invocation.variableBuffers.empty() || !invocation.constants.empty() ||
           invocation.allowsIndirectAccess;
}

}  // namespace launchscope
