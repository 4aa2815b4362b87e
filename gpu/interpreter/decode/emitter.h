#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "interpreter/state/program.h"
#include "ptx/kernel.h"

namespace launchscope::interpreter {

using ptx::Type;

/// Thrown for an instruction that the interpreter cannot run.
struct DecodeError {
    uint32_t instruction = 0;
};

Storage getStorage(Type type);

/// Builds a Program one instruction at a time. It returns registers in the storage that a type requires, and
/// emits conversions if the PTX register differs, so a handler sees only the storage that it expects.
class Emitter {
public:
    explicit Emitter(const ptx::Kernel& kernel);

    void beginInstruction(uint32_t index);

    /// Throws DecodeError if the instruction has a modifier that was not accepted.
    void endInstruction();

    Program finish() &&;

    const ptx::Kernel& getKernel() const { return kernel_; }
    const ptx::Instruction& getInstruction() const { return kernel_.instructions[current_]; }
    uint32_t getInstructionIndex() const { return current_; }
    const std::string& getOpcode() const { return getInstruction().opcode; }
    const ptx::Operand& getOperand(size_t index) const;
    Program& getProgram() { return program_; }

    void requireSupported(bool condition) const;

    /// Returns whether the instruction has `modifier`, and marks it as accepted.
    bool acceptModifier(std::string_view modifier);

    /// Accepts all `modifiers`, and returns the index of the last one that the instruction has.
    std::optional<size_t> acceptAnyModifier(std::initializer_list<std::string_view> modifiers);

    Register getSource(const ptx::Operand& source, Type type);
    Register getSource(size_t index, Type type) { return getSource(getOperand(index), type); }

    /// Like getSource(), but sign-extends or zero-extends a value narrower than 32 bits.
    Register getExtendedSource(size_t index, Type type);

    Register getResult(const ptx::Operand& destination, Type type);
    Register getResult(Type type) { return getResult(getOperand(0), type); }

    /// Valid until the instruction ends.
    Register allocateTemporary(Storage storage);
    Register getConstant(uint64_t value, Storage storage, std::optional<uint32_t> variable = {});
    Register getCarryFlag() const { return carry_; }

    /// The reference is valid until the next op.
    Op& emitOp(Handler handler, Register destination = {}, std::initializer_list<Register> sources = {});
    Op& emitOp(ScalarHandler scalar, Register destination, std::initializer_list<Register> sources);
    Op& emitOp(Flow flow, Handler handler = nullptr);

    /// Emits an op whose result is a new temporary register, and returns that register.
    template <class Function>
    Register emitToTemporary(Function function, Storage storage, std::initializer_list<Register> sources) {
        return emitOp(function, allocateTemporary(storage), sources).result;
    }

    /// Cannot copy between a predicate and a word. `type` selects sign or zero extension.
    void emitCopy(Register destination, Register source, Type type = Type::B32);

    /// Replaces the guard predicate with a branch over the instruction. Required for instructions at which
    /// lanes wait.
    void emitGuardBranch();

private:
    Register allocate(Storage storage);
    Register getRegister(const ptx::Operand& registerOperand);

    struct DeferredCopy {
        Register destination;
        Register source;
        Type type;
    };

    const ptx::Kernel& kernel_;
    Program program_;
    uint32_t current_ = 0;
    Op opTemplate_;  ///< Has the current instruction's guard and types.
    std::vector<bool> acceptedModifiers_;
    std::vector<DeferredCopy> deferredCopies_;
    std::vector<uint32_t> firstOps_;
    std::vector<std::optional<Register>> registers_;
    std::map<std::tuple<uint64_t, Storage, std::optional<uint32_t>>, Register> constants_;
    std::array<std::vector<Register>, 3> temporaries_;  ///< By storage, so that lanes never share bytes.
    std::array<size_t, 3> temporariesUsed_{};
    Register carry_;
    uint32_t nextPredicate_ = 0;
};

}  // namespace launchscope::interpreter
