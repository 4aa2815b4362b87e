#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "builder/program_builder.h"

namespace launchscope::builder {

struct ProgramOutcome {
    int exitStatus = 0;  ///< 128 plus the number of a signal.
    /// If a limit ended the program, a sentence that names the limit and its value. Otherwise empty.
    std::string exceededLimit;
    std::string standardOutput;
    std::string standardError;
    std::vector<ProgramFilePtr> outputFiles;
};

/// A running program in its sandbox. Only one thread may use it, and the thread that creates it must outlive
/// it.
class ProgramProcess {
public:
    /// Starts the program. `descriptors` become its file descriptors 3, 4 and so on. Throws InputError.
    ProgramProcess(const BuiltProgram& program, const ProgramOptions& options,
                   std::span<const int> descriptors);
    /// Kills all processes of the program, and removes its scratch directory.
    ~ProgramProcess();

    /// Collects output and enforces the limits until `descriptor` is readable, and then returns true. Returns
    /// false once the program has ended. Only the time in this function and in finish() counts towards the
    /// timeout. Throws Cancelled.
    bool waitUntilReadable(int descriptor, const std::stop_token& stop);
    /// Waits for the program to end, within the limits. If `shouldKill` is set, kills it first. Throws
    /// Cancelled.
    ProgramOutcome finish(bool shouldKill, const std::stop_token& stop);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace launchscope::builder
