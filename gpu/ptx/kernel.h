#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/buffer_trace.h"
#include "data/dim3.h"
#include "ptx/instruction.h"

namespace launchscope::ptx {

struct Parameter {
    std::string name;
    Type type = Type::None;  ///< B8 for a struct.
    uint32_t bytes = 0;
    uint32_t alignment = 1;
    uint32_t offset = 0;  ///< In the launch's parameter buffer.

    // The accesses that the kernel may make through it. A 64-bit integer used in an address counts as a
    // pointer.
    bool read = false;
    bool written = false;
    bool atomic = false;
};

struct Variable {
    /// Eight initial bytes that hold another variable's address.
    struct Pointer {
        uint64_t offset = 0;
        uint32_t variable = 0;
        int64_t addend = 0;
        bool generic = false;
    };

    std::string name;        ///< Unique. Global and constant variables keep their PTX name.
    std::string sourceName;  ///< "tile"
    Space space = Space::Global;
    Type type = Type::B8;  ///< As declared: the compiler declares most arrays as bytes.
    uint64_t bytes = 0;
    uint32_t alignment = 1;
    bool dynamic = false;  ///< Extern shared: all begin at one address, and the launch sets the size.
    std::vector<std::byte> initial;  ///< The remaining bytes are zero.
    std::vector<Pointer> pointers;
};

/// The sorted indices of the parameters and variables that an address may derive from. If that is unknown,
/// all that the site can access.
struct Targets {
    std::vector<uint32_t> parameters;
    std::vector<uint32_t> variables;

    bool operator==(const Targets&) const = default;
};

/// A load, store or atomic outside the parameter space. Its address is always [register + offset].
struct AccessSite {
    uint32_t instruction = 0;
    AccessKind kind = AccessKind::Read;
    Space space = Space::Generic;
    uint32_t width = 0;        ///< Bytes in the whole vector.
    uint32_t scalarWidth = 0;  ///< Bytes in one element of the vector.
    int line = 0;
    Targets targets;

    /// The index of a per-thread counter. Sites with the same line, kind and targets share one, so that the
    /// copies in an unrolled loop count together. Every access, valid or not, uses the counter as its
    /// iteration number and then increments it.
    uint32_t iterationCounter = 0;
    bool hasUnknownOrigin = false;  ///< The address may have been loaded from memory.
    // These describe a 64-bit integer that the site stores.
    bool mayStoreAddress = false;  ///< It may derive from a parameter or a variable's address.
    bool mayStoreLoadedValue = false;
};

/// One entry as a single flat function, with every call inlined.
///
/// Its last instruction is an unguarded `ret`. A variable is named only by `mov register, variable`.
struct Kernel {
    std::string text;  ///< The PTX of the whole module, unmodified.
    std::string entry;
    std::string version;  ///< "9.0"
    std::string target;   ///< "sm_75"

    std::vector<Parameter> parameters;
    std::vector<Type> registers;
    std::vector<Variable> variables;  ///< Only those that the entry uses.
    std::vector<Instruction> instructions;
    std::optional<Dim3> maxBlock;       ///< .maxntid. Only its volume is a limit.
    std::optional<Dim3> requiredBlock;  ///< .reqntid

    std::vector<AccessSite> sites;  ///< In the order of their instructions.
    uint32_t iterationCounterCount = 0;
    bool hasBarriers = false;  ///< A __syncthreads variant or __syncwarp.
    bool callsPrintf = false;
    std::vector<std::string> builtIns;  ///< Built-in variables read, sorted: "blockDim.x", "threadIdx.x"

    uint32_t getParameterBytes() const;
    uint64_t getStaticSharedBytes() const;
    bool branchesBackwards(size_t instruction) const;

    /// Returns null if `instruction` is not an access site.
    const AccessSite* findSite(size_t instruction) const;
};

/// Throws InputError for malformed PTX, a missing entry, and calls that cannot be inlined.
Kernel loadKernel(std::string_view ptxText, std::string_view entryName);

}  // namespace launchscope::ptx
