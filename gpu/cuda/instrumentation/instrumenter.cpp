#include "cuda/instrumentation/instrumenter.h"

#include <algorithm>
#include <bit>

#include "cuda/driver/uninstrumented_kernel.h"
#include "cuda/instrumentation/regions.h"
#include "cuda/instrumentation/splice.h"
#include "cuda/instrumentation/strided_access_batcher.h"
#include "execution/binding.h"
#include "ptx/printer.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::cuda {
namespace {

using ptx::Instruction;
using ptx::Operand;

constexpr std::string_view kEntryCode = R"(
.reg .pred %lsP;
.reg .b32 %lsThread, %lsHasAccessed, %lsPrints, %lsRegion, %lsRecord, %lsShift, %lsWord;
.reg .b64 %lsLoops, %lsAddress, %lsOffset, %lsKey, %lsWide, %lsWide2;
ld.param.u32 %lsWord, [lsFirstThread];
{}{}setp.ne.u32 %lsP, %lsWord, 0;
@%lsP exit;
mov.u32 %lsHasAccessed, 0;
mov.u32 %lsPrints, 0;
mov.u64 %lsLoops, 0;
)";

constexpr std::string_view kExitCode = R"(setp.eq.u32 %lsP, %lsHasAccessed, 0;
@%lsP call lsIdle, (%lsThread);
exit;)";

/// A poll reads global memory and the clock, which would slow a tight loop many times over.
constexpr unsigned kIterationsPerPoll = 1024;

/// Inlining makes the recorder faster, but each copy lengthens the driver's JIT compilation.
constexpr size_t kMaxInlinedSites = 12;

/// The recorder's settings are in constant memory, unless the kernel's own constants leave no room there.
std::string getRecorderPtx(const ptx::Kernel& kernel) {
    constexpr uint64_t kConstantBytes = 65'536;
    uint64_t bytes = sizeof(Control);
    for (const ptx::Variable& variable : kernel.variables) {
        if (variable.space == ptx::Space::Constant) bytes += variable.bytes + variable.alignment;
    }
    std::string text = getDeviceFunctions("recorder");
    constexpr std::string_view kConstant = ".const";
    for (size_t offset = 0;
         bytes > kConstantBytes && (offset = text.find(kConstant, offset)) != std::string::npos;)
        text.replace(offset, kConstant.size(), ".global");
    return text;
}

class Instrumenter {
public:
    explicit Instrumenter(const KernelInvocation& invocation)
        : kernel_(*invocation.kernel),
          regions_(invocation),
          batcher_(kernel_, regions_),
          recorder_(getRecorderPtx(kernel_)) {}

    InstrumentedKernel rewrite() && {
        ptx::PrintHooks hooks{
            .prelude = recorder_,
            .extraParameters = {".param .u32 lsFirstThread"},
            .entry = formatText(kEntryCode, emitCall("lsThreadId", "%lsThread", {"%lsWord"}),
                                emitCall("lsEnter", "%lsWord", {"%lsThread"})),
            .replace = [this](size_t index) { return rewriteWithPredicate(index); }};
        for (uint32_t i = 0; i < kernel_.iterationCounterCount; ++i)
            hooks.entry += formatText(".reg .b32 %lsIteration{0};\nmov.u32 %lsIteration{0}, 0;\n", i);
        hooks.entry += batcher_.emitDeclarations();
        instrumented_.ptx = ptx::print(kernel_, hooks);
        return std::move(instrumented_);
    }

private:
    std::string formatOperand(const Operand& operand) const { return ptx::print(kernel_, operand); }

    std::string emitCall(std::string_view function, std::string_view result,
                         const std::vector<std::string>& arguments) const {
        if (kernel_.sites.size() <= kMaxInlinedSites)
            return inlineCall(recorder_, function, result, arguments);
        return formatText("call ({}), {}, ({});\n", result, function, joinValues(arguments, ", "));
    }

    uint32_t addFaultRecord(FindingKind kind, uint32_t instruction, uint32_t region = 0) {
        instrumented_.faults.push_back({kind, instruction, region});
        return instrumented_.faults.size() - 1;
    }

    std::optional<std::string> rewriteWithPredicate(uint32_t index) {
        std::optional<std::string> body = rewriteInstruction(index);
        std::optional<Operand> guard = kernel_.instructions[index].guard;
        if (!body || !guard) return body;
        guard->negated = !guard->negated;
        return formatText("@{0} bra $skip{1};\n{2}\n$skip{1}:", formatOperand(*guard), index, *body);
    }

    std::optional<std::string> rewriteInstruction(uint32_t index) {
        const Instruction& instruction = kernel_.instructions[index];
        if (const ptx::AccessSite* site = kernel_.findSite(index)) return emitAccess(*site);
        if (kernel_.branchesBackwards(index)) return emitBackEdge(index);
        if (isKernelExit(instruction)) return batcher_.emitFlush() + std::string(kExitCode);
        if (instruction.opcode == ptx::kPrintf) return emitPrintfCall(index);
        if (instruction.opcode == "trap" || instruction.opcode == "brkpt") return emitHalt(index, "0");
        if (instruction.opcode == ptx::kAssertFail)
            return emitHalt(index, formatOperand(instruction.operands[0]));
        if (instruction.opcode == "mov" && instruction.operands[1].kind == Operand::Kind::Variable)
            return emitSlotPointer(instruction);
        if (instruction.getAddress() != nullptr && instruction.getSpace() != ptx::Space::Param) {
            throw InputError(formatText("Line {} uses {}, whose memory accesses cannot be checked.",
                                        instruction.line, instruction.getFullOpcode()));
        }
        return std::nullopt;
    }

    std::optional<std::string> emitSlotPointer(const Instruction& move) const {
        const uint32_t region = regions_.getVariableRegion(move.operands[1].index);
        if (!regions_.isSlot(region)) return std::nullopt;
        return formatText("mov.u64 {}, {};", formatOperand(move.operands[0]),
                          getSlotAddress(region) + move.operands[1].value);
    }

    std::string emitHalt(uint32_t index, const std::string& condition) {
        return formatText("call lsHalt, ({}, %lsThread, {});\n{}exit;",
                          addFaultRecord(FindingKind::Trap, index), condition, batcher_.emitFlush());
    }

    std::string emitBackEdge(uint32_t index) {
        instrumented_.hasLoops = true;
        return formatText(R"(add.u64 %lsLoops, %lsLoops, 1;
and.b64 %lsWide, %lsLoops, {2};
setp.ne.u64 %lsP, %lsWide, 0;
@%lsP bra {0};
call (%lsWord), lsPoll, (%lsLoops, {1}, %lsThread);
setp.eq.u32 %lsP, %lsWord, 0;
@%lsP bra {0};
{3}exit;)",
                          formatOperand(kernel_.instructions[index].operands[0]),
                          addFaultRecord(FindingKind::LoopLimitExceeded, index), kIterationsPerPoll - 1,
                          batcher_.emitFlush());
    }

    /// Returns PTX that sets %lsWide to the offset of %lsAddress in `region`.
    std::string emitRegionOffset(uint32_t region, ptx::Space addressSpace) const {
        const ptx::Variable* variable = regions_.getVariable(region);
        if (regions_.isSlot(region) || variable == nullptr)
            return formatText("sub.u64 %lsWide, %lsAddress, {};\n", getSlotAddress(region));
        const std::string move = addressSpace == ptx::Space::Generic
                                     ? formatText("cvta.{}", getSpaceName(variable->space))
                                     : "mov";
        return formatText("{}.u64 %lsWide, {};\nsub.u64 %lsWide, %lsAddress, %lsWide;\n", move,
                          variable->name);
    }

    /// Returns PTX that sets %lsP if the address is in `region`. It must follow emitRegionOffset().
    std::string emitRegionTest(uint32_t region) const {
        if (regions_.isSlot(region)) {
            return formatText("shr.u64 %lsWide2, %lsAddress, {};\nsetp.eq.u64 %lsP, %lsWide2, {};\n",
                              kSlotShift, kFirstSlot + region);
        }
        const ptx::Variable& variable = *regions_.getVariable(region);
        if (!variable.dynamic) return formatText("setp.lt.u64 %lsP, %lsWide, {};\n", variable.bytes);
        return "mov.u32 %lsWord, %dynamic_smem_size;\ncvt.u64.u32 %lsWide2, %lsWord;\nsetp.lt.u64 %lsP, "
               "%lsWide, %lsWide2;\n";
    }

    std::string emitRegionSelection(const ptx::AccessSite& site, uint32_t region, bool isConditional) {
        const uint32_t record = addFaultRecord(FindingKind::OutOfBounds, site.instruction, region);
        addFaultRecord(FindingKind::Misaligned, site.instruction, region);
        return emitRegionOffset(region, site.space) + (isConditional ? emitRegionTest(region) : "") +
               formatText(
                   "{0}mov.u64 %lsOffset, %lsWide;\n{0}mov.u32 %lsRegion, {1};\n{0}mov.u32 %lsRecord, {2};\n"
                   "{0}mov.u32 %lsShift, {3};\n",
                   isConditional ? "@%lsP " : "", region, record, regions_.getUnitShift(region, site));
    }

    std::string emitAddress(const Operand& address) const {
        const Operand& base = address.parts[0];
        if (getTypeSize(kernel_.registers[base.index]) == sizeof(uint64_t)) {
            return formatText("add.s64 %lsAddress, {}, {};\n", formatOperand(base), address.value);
        }
        return formatText("add.s32 %lsWord, {}, {};\ncvt.s64.s32 %lsAddress, %lsWord;\n", formatOperand(base),
                          address.value);
    }

    std::string emitAccess(const ptx::AccessSite& site) {
        Instruction instruction = kernel_.instructions[site.instruction];
        std::string code = emitAddress(*instruction.getAddress());
        const std::vector<uint32_t> targets = regions_.listTargetRegions(site);
        if (targets.size() != 1) code += emitRegionSelection(site, regions_.getInvalidRegionIndex(), false);
        for (const uint32_t region : targets) code += emitRegionSelection(site, region, targets.size() != 1);
        if (site.space != ptx::Space::Local && site.space != ptx::Space::Constant)
            code += "mov.u32 %lsHasAccessed, 1;\n";

        const bool isBatched = batcher_.isBatchedSite(site);
        instruction.guard.reset();
        for (Operand& operand : instruction.operands) {
            if (operand.kind == Operand::Kind::Address)
                operand = {.kind = Operand::Kind::Name, .name = "[%lsWide]"};
        }
        return code +
               formatText(
                   R"(mov.b64 %lsKey, {{%lsIteration{0}, %lsThread}};
add.u32 %lsIteration{0}, %lsIteration{0}, 1;
{1}mov.b64 {{_, %lsWord}}, %lsWide;
setp.ge.s32 %lsP, %lsWord, 0;
{3}{4}@%lsP {2})",
                   site.iterationCounter,
                   emitCall("lsAccess", "%lsWide",
                            {"%lsAddress", "%lsOffset", "%lsRegion", "%lsRecord",
                             toString(static_cast<int>(site.kind)), toString(std::countr_zero(site.width)),
                             isBatched ? toString(kUntraced) : "%lsShift", "%lsKey"}),
                   ptx::print(kernel_, instruction), isBatched ? batcher_.emitAppend(site) : "",
                   emitZeroIfInvalid(instruction));
    }

    /// Returns PTX that zeroes the results of an invalid access. It must precede the access: after a load,
    /// even a predicated-off write would wait for the loaded value.
    std::string emitZeroIfInvalid(const Instruction& access) const {
        std::string code;
        if (!access.hasResult()) return code;
        for (const Operand& result : access.operands[0].getElements()) {
            if (result.kind != Operand::Kind::Register) continue;
            code += formatText("@!%lsP mov.b{} {}, 0;\n", 8 * getTypeSize(kernel_.registers[result.index]),
                               formatOperand(result));
        }
        return code;
    }

    /// The arguments lie in a local array, and the recorder may read up to that array's end.
    std::string emitPrintfCall(uint32_t index) const {
        const std::vector<Operand>& operands = kernel_.instructions[index].operands;
        std::string code =
            formatText("mov.u64 %lsAddress, {};\nmov.u64 %lsOffset, 0;\n", formatOperand(operands[2]));
        for (uint32_t region = 0; region < regions_.getInvalidRegionIndex(); ++region) {
            const ptx::Variable* variable = regions_.getVariable(region);
            if (variable == nullptr || variable->space != ptx::Space::Local) continue;
            code += emitRegionOffset(region, ptx::Space::Generic) + emitRegionTest(region) +
                    formatText("@%lsP sub.u64 %lsOffset, {}, %lsWide;\n", variable->bytes);
        }
        return code + formatText(R"(cvt.u32.u64 %lsWord, %lsOffset;
mov.b64 %lsKey, {{%lsPrints, %lsThread}};
add.u32 %lsPrints, %lsPrints, 1;
mov.u64 %lsWide, {};
setp.ne.u64 %lsP, %lsWide, 0;
@%lsP call lsPrint, (%lsKey, %lsWide, %lsAddress, %lsWord);
selp.b32 {}, {}, -1, %lsP;)",
                                 formatOperand(operands[1]), formatOperand(operands[0]),
                                 countPrintfCallArguments(kernel_, index));
    }

    const ptx::Kernel& kernel_;
    Regions regions_;
    StridedAccessBatcher batcher_;
    std::string recorder_;
    InstrumentedKernel instrumented_;
};

}  // namespace

InstrumentedKernel instrumentKernel(const KernelInvocation& invocation) {
    return Instrumenter(invocation).rewrite();
}

}  // namespace launchscope::cuda
