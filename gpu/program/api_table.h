#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "program/session.h"

namespace launchscope::program {

/// An address in the program's process, or a device pointer.
using Address = uint64_t;

struct ApiEntry {
    /// Returns the call's result. Throws ApiFailure.
    std::function<uint64_t(Session&, const runtime::Call&)> handle;
    /// The call creates the context, and fails after a sticky error.
    bool usesContext = true;
};

/// The functions that a program can call, by name.
class ApiTable {
public:
    /// Registers `handler` for each of the space-separated `names`. Its parameters after the session take the
    /// call's argument words in order. One that returns nothing makes the call return cudaSuccess.
    template <class Result, class... Parameters>
    void add(std::string_view names, Result (*handler)(Session&, Parameters...), bool usesContext = true) {
        const auto handle = [handler](Session& session, const runtime::Call& call) {
            return [&]<size_t... Index>(std::index_sequence<Index...>) -> uint64_t {
                if constexpr (std::is_void_v<Result>) {
                    handler(session, static_cast<Parameters>(call.arguments[Index])...);
                    return cudaSuccess;
                } else {
                    return handler(session, static_cast<Parameters>(call.arguments[Index])...);
                }
            }(std::index_sequence_for<Parameters...>());
        };
        addEntry(names, {handle, usesContext});
    }

    template <class Handler>
    void addWithoutContext(std::string_view names, Handler handler) {
        add(names, handler, false);
    }

    void addEntry(std::string_view names, const ApiEntry& entry) {
        for (const source::Token& name : source::tokenize(names)) entries_[std::string(name.text)] = entry;
    }

    /// Returns null if `name` is not supported.
    const ApiEntry* findEntry(const std::string& name) const {
        const auto found = entries_.find(name);
        return found == entries_.end() ? nullptr : &found->second;
    }

private:
    std::map<std::string, ApiEntry> entries_;
};

/// The handler of calls that affect only performance, and so have nothing to do here.
inline void acceptHint(Session& /*session*/) {}

void addMemoryApi(ApiTable& table);
void addCopyApi(ApiTable& table);
void addStreamApi(ApiTable& table);
void addDeviceApi(ApiTable& table);
void addErrorApi(ApiTable& table);
void addKernelApi(ApiTable& table);
/// Adds the events that the runtime library reports: clock reads, signals and host memory errors.
void addHostEventApi(ApiTable& table);

std::string_view getErrorName(cudaError_t code);

}  // namespace launchscope::program
