#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "builder/program_builder.h"
#include "source/lexer.h"

namespace launchscope::program {

struct CallSite {
    SourceLine location;
    uint64_t returnAddress = 0;  ///< It tells apart the calls on one line.
};

/// Relates calls to the program's source text, to name allocations and to find the line that caused a fault.
class HostSource {
public:
    /// `program` must outlive this object.
    explicit HostSource(const builder::BuiltProgram& program);

    /// Returns the innermost frame in the user's files.
    CallSite locateCall(std::span<const uint64_t> returnAddresses) const;
    /// Returns the index of the source that has `path` in PTX.
    std::optional<uint32_t> findSourceByPath(std::string_view path) const;
    /// Returns "line 12", with the file's name unless it is the first source.
    std::string formatLine(SourceLine location) const;

    /// Returns the expression that the allocation at `site` stores its pointer in, or an empty string.
    std::string findAllocationName(CallSite site, std::string_view function);
    /// Returns whether the allocation at `location` has sizeof in its size, directly or through one variable.
    bool isSizedWithSizeof(SourceLine location) const;
    /// Returns the line that sets the pointer in `argument` of the call of `function` at `location`, or else
    /// `location`.
    SourceLine findArgumentAssignment(SourceLine location, std::string_view function, size_t argument) const;
    /// Returns whether the call of `function` at `location` is a statement of its own.
    bool isResultDiscarded(SourceLine location, std::string_view function) const;
    /// Returns the line that sets the grid of the launch at `location`, or else `location`.
    SourceLine findGridAssignment(SourceLine location) const;
    /// Returns the line that sets the pointer in `argument` of the launch at `location`, or else `location`.
    /// For a struct, that is the assignment to a member which `kernelLine` names.
    SourceLine findPointerAssignment(SourceLine location, size_t argument, SourceLine kernelLine) const;
    /// Returns whether a __constant__ variable called `name` is declared with an initialiser.
    bool hasConstantInitializer(std::string_view name) const;

    struct UnsetVariable {
        std::string name;
        int declarationLine = 0;
        int readLine = 0;
    };
    /// Returns a scalar of the kernel that begins at `definition` which is declared without a value, and
    /// whose next mention is a compound assignment.
    std::optional<UnsetVariable> findUnsetAccumulator(SourceLine definition) const;

private:
    struct File {
        std::vector<source::Token> tokens;
        std::vector<int> lines;  ///< By token.

        size_t findFirstTokenOf(int line) const;
        /// Returns the index of `text` in the statement at `line`.
        std::optional<size_t> findInStatement(int line, std::string_view text) const;
        /// Returns the arguments of the call whose name is the token `call`.
        std::vector<source::Tokens> getArguments(size_t call) const;
        /// Returns the line of the last assignment or declaration of `name` before the token `end`, or 0.
        int findLastAssignment(std::string_view name, size_t end) const;
    };

    const builder::BuiltProgram& program_;
    std::vector<File> files_;
    /// The return addresses seen so far, by file, line and function.
    std::map<std::tuple<uint32_t, int, std::string>, std::vector<uint64_t>> allocationSites_;
};

}  // namespace launchscope::program
