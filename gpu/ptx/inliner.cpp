#include "ptx/inliner.h"

#include "ptx/call.h"
#include "ptx/line_tracker.h"
#include "ptx/rewrite.h"
#include "ptx/symbols.h"
#include "support/format.h"

namespace launchscope::ptx {
namespace {

constexpr size_t kMaxInstructions = 500'000;
constexpr size_t kRecursionBudget = 20'000;
constexpr uint32_t kMaxCallDepth = 256;
constexpr uint64_t kMaxParameterBytes = 32'764;

struct RecursionTooLarge {};

class Inliner {
public:
    Inliner(const Module& source, uint32_t maxRecursion)
        : module_(source), symbols_(source, kernel_), maxRecursion_(maxRecursion) {}

    Kernel flatten(const Function& entry) && {
        kernel_ = {.entry = entry.name,
                   .version = module_.version,
                   .target = module_.target,
                   .maxBlock = entry.maxBlock,
                   .requiredBlock = entry.requiredBlock};
        Frame frame{&entry};
        for (const Declaration& parameter : entry.parameters) addParameter(parameter.variable, frame);
        if (!entry.statements.empty() && !entry.statements[0].locations.empty()) {
            mainFile_ = entry.statements[0].locations[0].position.file;
        }
        expandFunction(frame, 0);
        emit({"ret"});
        renumberOperands(kernel_, Operand::Kind::Label, labels_);
        return std::move(kernel_);
    }

private:
    void addParameter(const Variable& declared, Frame& frame) {
        const uint64_t offset =
            divideRoundingUp(kernel_.getParameterBytes(), declared.alignment) * declared.alignment;
        if (offset + declared.bytes > kMaxParameterBytes) {
            throwUnsupported(0, formatText("has more than {} bytes of parameters",
                                           formatGroupedInteger(kMaxParameterBytes)));
        }
        frame.arguments[declared.name] = {.kind = Operand::Kind::Parameter,
                                          .index = static_cast<uint32_t>(kernel_.parameters.size())};
        kernel_.parameters.push_back({declared.name, declared.type, static_cast<uint32_t>(declared.bytes),
                                      declared.alignment, static_cast<uint32_t>(offset)});
    }

    void emit(Instruction instruction) { kernel_.instructions.push_back(std::move(instruction)); }

    /// Counts source statements rather than emitted instructions, because inlining empty functions also takes
    /// time.
    void chargeBudget(size_t statements) {
        statementCount_ += statements;
        if (recursionLevel_ > 0) {
            recursiveStatementCount_ += statements;
            if (recursiveStatementCount_ > kRecursionBudget) throw RecursionTooLarge();
        }
        if (statementCount_ <= kMaxInstructions) return;
        throwUnsupported(0, formatText("has more than {} instructions once its calls are inlined",
                                       formatGroupedInteger(kMaxInstructions)));
    }

    void expandFunction(Frame& frame, int callerLine) {
        const std::vector<Statement>& statements = frame.function->statements;
        chargeBudget(statements.size() + 1);
        frame.firstLabel = labels_.size();
        labels_.resize(labels_.size() + statements.size() + 1);
        LineTracker lines(mainFile_, callerLine);
        for (uint32_t i = 0; i < statements.size(); ++i) {
            labels_[frame.firstLabel + i] = kernel_.instructions.size();
            Instruction instruction = statements[i].instruction;
            instruction.line = lines.findLine(statements[i]);
            expandStatement(std::move(instruction), frame, i);
        }
        labels_[frame.firstLabel + statements.size()] = kernel_.instructions.size();
    }

    void expandStatement(Instruction instruction, Frame& frame, uint32_t statementIndex) {
        const std::vector<Statement>& statements = frame.function->statements;
        const uint32_t scope = statements[statementIndex].scope;
        const int line = instruction.line;
        const auto branchTo = [&](size_t statement, std::optional<Operand> guard) {
            const Operand label{.kind = Operand::Kind::Label,
                                .index = static_cast<uint32_t>(frame.firstLabel + statement)};
            emit({"bra", {}, {label}, std::move(guard), line});
        };
        if (instruction.guard) symbols_.resolve(*instruction.guard, frame, scope, line);
        validateInstruction(instruction);
        if (instruction.opcode == "ret" && frame.caller != nullptr) {
            if (statementIndex + 1 < statements.size()) branchTo(statements.size(), instruction.guard);
            return;
        }
        if (instruction.opcode != "call" && instruction.opcode != "brx")
            return expandPlain(instruction, frame, scope);
        if (instruction.guard) {
            instruction.guard->negated = !instruction.guard->negated;
            branchTo(statementIndex + 1, instruction.guard);
        }
        if (instruction.opcode == "brx") return expandSwitch(instruction, frame, scope);
        expandCall(readCall(instruction, frame, scope), frame);
    }

    void validateInstruction(const Instruction& instruction) const {
        const auto& guard = instruction.guard;
        if (guard &&
            (guard->kind != Operand::Kind::Register || kernel_.registers[guard->index] != Type::Pred)) {
            throwUnsupported(instruction.line, "guards an instruction with something other than a predicate");
        }
        if (instruction.opcode == kPrintf || instruction.opcode == kAssertFail) {
            throwUnsupported(instruction.line,
                             formatText("uses {}, which is not a PTX instruction", instruction.opcode));
        }
    }

    void expandPlain(Instruction& instruction, Frame& frame, uint32_t scope) {
        for (Operand& operand : instruction.operands)
            symbols_.resolve(operand, frame, scope, instruction.line);
        const auto& operands = instruction.operands;
        if (instruction.opcode == "bra" &&
            (operands.size() != 1 || operands[0].kind != Operand::Kind::Label)) {
            throwUnsupported(instruction.line, "branches to something other than a label");
        }
        // The address of a device function's parameter lies in local memory.
        const Operand* address = instruction.getAddress();
        if (frame.caller != nullptr && address != nullptr &&
            address->parts[0].kind == Operand::Kind::Register) {
            makeLocal(instruction);
        }
        emit(std::move(instruction));
    }

    void expandSwitch(Instruction& jump, Frame& frame, uint32_t scope) {
        const auto& tables = frame.function->scopes[scope].branchTables;
        const auto table = jump.operands.size() == 2 ? tables.find(jump.operands[1].name) : tables.end();
        if (table == tables.end())
            throwUnsupported(jump.line, "jumps through a table that the PTX does not declare");
        chargeBudget(2 * table->second.size());
        symbols_.resolve(jump.operands[0], frame, scope, jump.line);
        const Operand predicate = addRegister(kernel_, Type::Pred);
        int64_t position = 0;
        for (const std::string& label : table->second) {
            emit({"setp",
                  {"eq", "u32"},
                  {predicate, jump.operands[0], Operand::makeInteger(position++)},
                  {},
                  jump.line});
            Instruction branch{
                "bra", {}, {{.kind = Operand::Kind::Name, .name = label}}, predicate, jump.line};
            expandPlain(branch, frame, scope);
        }
    }

    Call readCall(const Instruction& instruction, Frame& frame, uint32_t scope) {
        Call call = parseCall(instruction);
        for (auto* list : {&call.results, &call.arguments}) {
            for (Operand& operand : *list) {
                symbols_.resolve(operand, frame, scope, call.line);
                if (operand.kind != Operand::Kind::Variable ||
                    kernel_.variables[operand.index].space != Space::Param) {
                    throwUnsupported(call.line,
                                     "passes something other than a .param variable to a function");
                }
            }
        }
        return call;
    }

    void expandCall(const Call& call, const Frame& caller) {
        const Function* callee = module_.findFunction(call.callee);
        if (callee == nullptr || callee->isEntry) return appendSystemCall(kernel_, call);
        const std::string name = demangleName(call.callee);
        if (call.arguments.size() != callee->parameters.size() ||
            call.results.size() != callee->results.size()) {
            throwUnsupported(call.line, formatText("calls {} with the wrong number of arguments", name));
        }
        uint32_t activeCallCount = 0;
        for (const Frame* frame = &caller; frame != nullptr; frame = frame->caller)
            activeCallCount += frame->function == callee;
        if (activeCallCount >= maxRecursion_ || caller.depth >= kMaxCallDepth) {
            const uint32_t limit = activeCallCount >= maxRecursion_ ? maxRecursion_ : kMaxCallDepth;
            return emit(
                {.opcode = "trap",
                 .line = call.line,
                 .reason = formatText(
                     "calls of {} nest more than {} deep, which is the maximum depth that can be traced",
                     name, limit)});
        }
        Frame frame{callee, &caller, caller.depth + 1};
        for (size_t i = 0; i < call.arguments.size(); ++i)
            frame.arguments[callee->parameters[i].variable.name] = call.arguments[i];
        for (size_t i = 0; i < call.results.size(); ++i)
            frame.arguments[callee->results[i].variable.name] = call.results[i];
        recursionLevel_ += activeCallCount;
        expandFunction(frame, call.line);
        recursionLevel_ -= activeCallCount;
    }

    const Module& module_;
    Kernel kernel_;
    SymbolTable symbols_;
    uint32_t maxRecursion_;
    uint64_t mainFile_ = 1;
    std::vector<uint32_t> labels_;  ///< Each label's instruction index.
    size_t statementCount_ = 0;
    size_t recursiveStatementCount_ = 0;
    uint32_t recursionLevel_ = 0;
};

}  // namespace

Kernel inlineCalls(const Module& source, const Function& entry) {
    for (const uint32_t maxRecursion : {64, 32, 16, 12, 10, 8, 6, 4, 2}) {
        try {
            return Inliner(source, maxRecursion).flatten(entry);
        } catch (const RecursionTooLarge&) {
            continue;
        }
    }
    return Inliner(source, 1).flatten(entry);
}

}  // namespace launchscope::ptx
