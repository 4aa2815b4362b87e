#pragma once

#include <cstdint>

// The messages between a user's program and the engine. The program sends a Call, and then executes the
// engine's commands until one of them is Return. So the runtime library only accesses the program's memory,
// and the meaning of every CUDA function is in gpu/program.
namespace launchscope::runtime {

constexpr int kSocketDescriptor = 3;
/// A sparse file that both processes map. It holds pinned and managed memory.
constexpr int kSharedMemoryDescriptor = 4;

// These ranges are unused by Linux and by AddressSanitizer.
constexpr uint64_t kSharedMemoryAddress = 0x1f4d'4000'0000;
constexpr uint64_t kSharedMemoryBytes = uint64_t{1} << 39;
/// Device pointers address no host memory, so a host access to one raises SIGSEGV.
constexpr uint64_t kDeviceMemoryAddress = 0x2b7c'4000'0000;
constexpr uint64_t kDeviceMemoryBytes = uint64_t{1} << 44;

constexpr int kArgumentCount = 12;
constexpr int kMaxFrameCount = 24;
constexpr int kMaxNameBytes = 96;

struct Call {
    char name[kMaxNameBytes];
    /// The six integer registers, and then the first words on the stack. Unused ones have arbitrary values.
    uint64_t arguments[kArgumentCount];
    uint64_t returnAddresses[kMaxFrameCount];  ///< Innermost first, and padded with zeros.
    uint64_t thread;
    uint64_t hostNs;  ///< The time that the program has spent outside calls.
};

enum class CommandKind : uint64_t {
    Return,    ///< The call returns `address`. `bytes` is the modelled time of all calls so far, in ns.
    Read,      ///< The program sends `bytes` bytes from `address`.
    Write,     ///< `bytes` bytes follow, for `address`.
    Inspect,   ///< The program sends the HostRange of `bytes` bytes at `address`.
    ReadText,  ///< The program sends a 64-bit length, and then the null-terminated text at `address`.
    Print,     ///< `bytes` bytes follow, for the program's stdout.
    Protect,   ///< The program calls mprotect with `protection`.
};

struct Command {
    CommandKind kind;
    uint64_t address;
    uint64_t bytes;
    uint64_t protection;
};

struct HostRange {
    uint64_t validBytes;  ///< The length of the range up to its first byte that belongs to no object.
    uint64_t
        objectAddress;  ///< The object that the range begins in. Set only if the range is not wholly valid.
    uint64_t objectBytes;
};

}  // namespace launchscope::runtime
