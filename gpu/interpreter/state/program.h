#pragma once

#include <cfenv>
#include <cstdint>
#include <vector>

#include "interpreter/state/lanes.h"
#include "ptx/instruction.h"

// The decoded form of a kernel. It does not depend on the launch.

namespace launchscope::interpreter {

struct Op;
struct Warp;

/// How a register is stored: a predicate as one mask, and any other as 32 words of 32 or 64 bits. The bits
/// above a narrower value are unspecified.
enum class Storage : uint8_t { Predicate, Narrow, Wide };

/// A location in a warp's register file. Constants are stored there too.
struct Register {
    uint32_t offset = 0;
    Storage storage = Storage::Narrow;
};

/// The register file begins with zeros, which read as 0 and as false in any storage.
constexpr uint32_t kZeroBytes = sizeof(Lanes<uint64_t>);

/// `mask` is never empty.
using Handler = void (*)(const Op& op, Warp& warp, Mask mask);

using Words = std::array<uint64_t, 4>;

/// Computes one lane of an instruction that is too rare to be worth vectorizing.
using ScalarHandler = uint64_t (*)(const Op& op, const Words& in);

enum class Flow : uint8_t {
    Next,
    Branch,      ///< To the op at index `value`.
    Exit,        ///< Exits after running the handler, if there is one.
    Collective,  ///< Waits for the lanes of the member mask, which is the last source.
    WarpBarrier,
    BlockBarrier,  ///< `value` is a BarrierKind.
};

/// What an op depends on, or changes, beyond its own lane's registers.
enum class SideEffect : uint8_t {
    Lane,
    Memory,  ///< `value` is the index of an access site.
    Other,
};

enum class BarrierKind : uint8_t { Plain, Unaligned, Count, All, Any };

/// One warp-wide operation. A PTX instruction decodes to one or a few ops.
struct Op {
    Handler run = nullptr;
    Flow flow = Flow::Next;
    SideEffect sideEffect = SideEffect::Lane;
    ptx::Type type = ptx::Type::None;
    ptx::Type sourceType = ptx::Type::None;
    uint32_t guard = 0;          ///< The register file offset of the guard predicate.
    Mask guardFlip = kAllLanes;  ///< XORed with the guard predicate to give the executing lanes.
    Register result;
    std::array<Register, 4> sources;
    uint64_t value = 0;  ///< An immediate whose meaning depends on the handler.
    ScalarHandler scalar = nullptr;
    int rounding = FE_TONEAREST;
    uint32_t instruction = 0;
};

struct Access;

/// Performs a valid access. A lane's bytes are at `base + offsets[lane]`.
using AccessHandler = void (*)(const Access& access, Warp& warp, std::byte* base,
                               const Lanes<uint64_t>& offsets, Mask mask);

/// The operands of the access site with the same index.
struct Access {
    AccessHandler move = nullptr;
    Register address;
    uint64_t displacement = 0;
    std::vector<Register> results;
    std::vector<Register> values;
    Op update;  ///< For an atomic. Its scalar handler takes the old value and then `values`.
};

struct Constant {
    Register reg;
    uint64_t value = 0;
    std::optional<uint32_t> variable;  ///< If set, this variable's address is added to `value`.
};

struct Program {
    std::vector<Op> ops;
    std::vector<Access> accesses;
    std::vector<Constant> constants;
    uint32_t registerFileBytes = kZeroBytes;

    /// Whether a thread may loop until another has run: the kernel has atomics or volatile loads.
    bool maySpin = false;
};

}  // namespace launchscope::interpreter
