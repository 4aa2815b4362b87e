#include "cuda/driver/uninstrumented_kernel.h"

#include <set>

#include "execution/printf_format.h"
#include "ptx/printer.h"
#include "support/text.h"

namespace launchscope::cuda {

UninstrumentedKernel::UninstrumentedKernel(const ptx::Kernel& kernel, const std::string& text,
                                           unsigned maxRegisters)
    : module_(text, maxRegisters), function_(module_.getFunction(kernel.entry)) {
    std::set<uint32_t> written;
    for (const ptx::AccessSite& site : kernel.sites) {
        if (site.kind != AccessKind::Read)
            written.insert(site.targets.variables.begin(), site.targets.variables.end());
    }
    for (const uint32_t index : written) {
        const ptx::Variable& variable = kernel.variables[index];
        if (variable.space != ptx::Space::Global) continue;
        auto& [address, copy] =
            initialCopies_.emplace_back(module_.getVariableAddress(variable.name), DeviceAllocation());
        copy.resize(variable.bytes);
        LAUNCHSCOPE_CU(cuMemcpyDtoDAsync, copy.getAddress(), address, copy.bytes(), nullptr);
    }
}

KernelResources UninstrumentedKernel::getResources() const {
    KernelResources usage;
    LAUNCHSCOPE_CU(cuFuncGetAttribute, &usage.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function_);
    LAUNCHSCOPE_CU(cuFuncGetAttribute, &usage.sharedBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function_);
    return usage;
}

void UninstrumentedKernel::restoreVariables() const {
    for (const auto& [address, copy] : initialCopies_)
        LAUNCHSCOPE_CU(cuMemcpyDtoDAsync, address, copy.getAddress(), copy.bytes(), nullptr);
}

int countPrintfCallArguments(const ptx::Kernel& kernel, size_t instruction) {
    using Kind = ptx::Operand::Kind;
    const ptx::Operand* format = &kernel.instructions[instruction].operands[1];
    while (instruction-- > 0 && format->kind == Kind::Register) {
        const ptx::Instruction& earlier = kernel.instructions[instruction];
        const bool isCopy =
            (earlier.opcode == "mov" || earlier.opcode == "cvta") && earlier.operands.size() == 2;
        if (isCopy && earlier.operands[0].kind == Kind::Register &&
            earlier.operands[0].index == format->index)
            format = &earlier.operands[1];
    }
    if (format->kind != Kind::Variable) return 0;
    const std::vector<std::byte>& text = kernel.variables[format->index].initial;
    return countPrintfArguments({reinterpret_cast<const char*>(text.data()), text.size()});
}

std::optional<std::string> makePrintfStub(const ptx::Kernel& kernel, size_t instruction) {
    const ptx::Instruction& call = kernel.instructions[instruction];
    if (call.opcode != ptx::kPrintf) return std::nullopt;
    return formatText("mov.b32 {}, {};", ptx::print(kernel, call.operands[0]),
                      countPrintfCallArguments(kernel, instruction));
}

}  // namespace launchscope::cuda
