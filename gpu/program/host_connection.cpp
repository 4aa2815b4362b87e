#include "program/host_connection.h"

#include <cstring>

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/error.h"
#include "support/text.h"

namespace launchscope::program {

namespace {

using runtime::CommandKind;

constexpr uint64_t kMaxTextBytes = 1 << 20;
constexpr size_t kMaxQueuedPayloadBytes = 1 << 16;

void requireSystemCall(bool hasSucceeded) {
    if (!hasSucceeded)
        throw InputError(
            formatText("The engine cannot communicate with the program: {}.", std::strerror(errno)));
}

/// Returns the offset of a range in the shared file, if it lies within that file.
std::optional<off_t> findSharedOffset(uint64_t address, uint64_t bytes) {
    const uint64_t offset = address - runtime::kSharedMemoryAddress;
    if (offset >= runtime::kSharedMemoryBytes || bytes > runtime::kSharedMemoryBytes - offset)
        return std::nullopt;
    return static_cast<off_t>(offset);
}

template <class Byte, class Transfer>
void transferFileBytes(const Transfer& transfer, int descriptor, std::span<Byte> bytes, off_t offset) {
    while (!bytes.empty()) {
        const ssize_t count = transfer(descriptor, bytes.data(), bytes.size(), offset);
        requireSystemCall(count > 0);
        bytes = bytes.subspan(count);
        offset += count;
    }
}

}  // namespace

HostConnection::Descriptor::Descriptor(int descriptor) : value(descriptor) {
    requireSystemCall(descriptor >= 0);
}

HostConnection::Descriptor::~Descriptor() {
    close(value);
}

HostConnection::HostConnection(const builder::BuiltProgram& program, const ProgramOptions& options,
                               std::stop_token stop)
    : stop_(std::move(stop)),
      sharedMemory_(memfd_create("launchscope", MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      writableSignal_(epoll_create1(EPOLL_CLOEXEC)) {
    requireSystemCall(ftruncate(sharedMemory_.value, runtime::kSharedMemoryBytes) == 0 &&
                      fcntl(sharedMemory_.value, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) ==
                          0);
    std::array<int, 2> ends{};
    requireSystemCall(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    socket_.emplace(ends[0]);
    const Descriptor programEnd(ends[1]);
    epoll_event event{.events = EPOLLOUT};
    requireSystemCall(epoll_ctl(writableSignal_.value, EPOLL_CTL_ADD, socket_->value, &event) == 0);
    process_.emplace(program, options, std::array{programEnd.value, sharedMemory_.value});
}

void HostConnection::sendBytes(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(socket_->value, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count > 0) {
            bytes = bytes.subspan(count);
        } else if (errno != EAGAIN || !process_->waitUntilReadable(writableSignal_.value, stop_)) {
            throw ProgramEnded();
        }
    }
}

void HostConnection::receiveBytes(std::span<std::byte> bytes) {
    flushCommands();
    while (!bytes.empty()) {
        if (!process_->waitUntilReadable(socket_->value, stop_)) throw ProgramEnded();
        const ssize_t count = recv(socket_->value, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EAGAIN)) throw ProgramEnded();
        bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
}

void HostConnection::queueCommand(const runtime::Command& command, std::span<const std::byte> payload) {
    const auto header = std::as_bytes(std::span(&command, 1));
    queuedBytes_.insert(queuedBytes_.end(), header.begin(), header.end());
    if (queuedBytes_.size() + payload.size() <= kMaxQueuedPayloadBytes) {
        queuedBytes_.insert(queuedBytes_.end(), payload.begin(), payload.end());
        return;
    }
    flushCommands();
    sendBytes(payload);
}

void HostConnection::flushCommands() {
    sendBytes(queuedBytes_);
    queuedBytes_.clear();
}

runtime::Call HostConnection::receiveCall() {
    runtime::Call call{};
    receiveBytes(std::as_writable_bytes(std::span(&call, 1)));
    call.name[runtime::kMaxNameBytes - 1] = '\0';
    return call;
}

void HostConnection::finishCall(uint64_t result, uint64_t modelledNs) {
    queueCommand({CommandKind::Return, result, modelledNs});
    flushCommands();
}

void HostConnection::readBytes(uint64_t address, std::span<std::byte> bytes) {
    if (const auto offset = findSharedOffset(address, bytes.size()))
        return transferFileBytes(pread, sharedMemory_.value, bytes, *offset);
    queueCommand({CommandKind::Read, address, bytes.size()});
    receiveBytes(bytes);
}

void HostConnection::readScattered(std::span<const uint64_t> addresses,
                                   std::span<std::vector<std::byte>> values) {
    for (size_t i = 0; i < values.size(); ++i)
        queueCommand({CommandKind::Read, addresses[i], values[i].size()});
    for (std::vector<std::byte>& value : values) receiveBytes(value);
}

void HostConnection::writeBytes(uint64_t address, std::span<const std::byte> bytes) {
    if (const auto offset = findSharedOffset(address, bytes.size()))
        return transferFileBytes(pwrite, sharedMemory_.value, bytes, *offset);
    queueCommand({CommandKind::Write, address, bytes.size()}, bytes);
}

std::string HostConnection::readText(uint64_t address) {
    queueCommand({CommandKind::ReadText, address});
    uint64_t length = 0;
    receiveBytes(std::as_writable_bytes(std::span(&length, 1)));
    if (length > kMaxTextBytes)
        throw InputError(formatText("The program passed a name of more than {} bytes.", kMaxTextBytes));
    std::string text(length, '\0');
    receiveBytes(std::as_writable_bytes(std::span(text)));
    return text;
}

runtime::HostRange HostConnection::inspectRange(uint64_t address, uint64_t bytes) {
    queueCommand({CommandKind::Inspect, address, bytes});
    runtime::HostRange range{};
    receiveBytes(std::as_writable_bytes(std::span(&range, 1)));
    range.validBytes = std::min(range.validBytes, bytes);
    return range;
}

void HostConnection::printText(std::string_view text) {
    queueCommand({CommandKind::Print, 0, text.size()}, std::as_bytes(std::span(text)));
}

void HostConnection::protectPages(uint64_t address, uint64_t bytes, int protection) {
    queueCommand({CommandKind::Protect, address, bytes, static_cast<uint64_t>(protection)});
}

void HostConnection::discardPages(uint64_t address, uint64_t bytes) {
    if (const auto offset = findSharedOffset(address, bytes))
        fallocate(sharedMemory_.value, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, *offset,
                  static_cast<off_t>(bytes));
}

}  // namespace launchscope::program
