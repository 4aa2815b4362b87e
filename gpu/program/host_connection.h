#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "builder/program_process.h"
#include "runtime/protocol.h"

namespace launchscope::program {

/// Thrown if the program ends while the engine exchanges data with it.
class ProgramEnded : public std::exception {};

/// Starts a program, and accesses its memory through its runtime library. All functions throw ProgramEnded
/// and Cancelled.
class HostConnection {
public:
    HostConnection(const builder::BuiltProgram& program, const ProgramOptions& options, std::stop_token stop);

    builder::ProgramProcess& getProcess() { return *process_; }

    runtime::Call receiveCall();
    void finishCall(uint64_t result, uint64_t modelledNs);

    void readBytes(uint64_t address, std::span<std::byte> bytes);
    /// Fills each of the small `values` from its address, in one round trip.
    void readScattered(std::span<const uint64_t> addresses, std::span<std::vector<std::byte>> values);
    void writeBytes(uint64_t address, std::span<const std::byte> bytes);
    std::string readText(uint64_t address);
    runtime::HostRange inspectRange(uint64_t address, uint64_t bytes);
    void printText(std::string_view text);
    void protectPages(uint64_t address, uint64_t bytes, int protection);
    /// Returns the memory of freed pinned or managed pages to the system.
    void discardPages(uint64_t address, uint64_t bytes);

    template <class T>
    T readValue(uint64_t address) {
        T value{};
        readBytes(address, std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }

    template <class T>
    void writeValue(uint64_t address, const T& value) {
        writeBytes(address, std::as_bytes(std::span(&value, 1)));
    }

private:
    struct Descriptor {
        /// Throws InputError if `descriptor` is negative.
        explicit Descriptor(int descriptor);
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();

        int value;
    };

    void sendBytes(std::span<const std::byte> bytes);
    void receiveBytes(std::span<std::byte> bytes);
    /// Commands are queued until the engine needs a reply, so that a call takes few system calls.
    void queueCommand(const runtime::Command& command, std::span<const std::byte> payload = {});
    void flushCommands();

    std::stop_token stop_;
    Descriptor sharedMemory_;
    std::optional<Descriptor> socket_;
    Descriptor writableSignal_;  ///< An epoll descriptor, which is readable while the socket is writable.
    std::vector<std::byte> queuedBytes_;
    std::optional<builder::ProgramProcess> process_;
};

}  // namespace launchscope::program
