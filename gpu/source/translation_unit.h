#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "data/kernel_file.h"
#include "data/source_error.h"
#include "source/lexer.h"
#include "source/macro_expansion.h"

namespace launchscope::source {

using Names = std::set<std::string_view>;

/// The macros that nvcc's host compiler predefines and NVRTC does not.
constexpr std::array<std::string_view, 3> kPlatformMacros{"__linux__", "__linux", "__unix__"};

/// The operand of an #include directive or of __has_include.
struct HeaderReference {
    std::string name;
    std::string includerKey;  ///< The including header's key in KernelFile::headers. Empty for the source.
    bool isQuoted = false;
    bool isProbe = false;  ///< It is the operand of __has_include.

    /// Returns the key of this header if `name` is already the key of a different file.
    std::string getQualifiedKey() const { return name + " (from " + includerKey + ")"; }
};

/// May add the referenced header to the KernelFile that is being read.
using HeaderLoader = std::function<void(const HeaderReference&)>;

/// A file and its headers as one token sequence, without inactive #if branches. Macros are recorded but not
/// expanded, so every token refers to the original text.
class TranslationUnit {
public:
    struct File {
        std::string name;  ///< For a header, the name that the compiler receives.
        std::string text;
        std::string key;  ///< In KernelFile::headers.
    };

    /// Text that the compiler gets in place of a directive.
    struct Replacement {
        Token directive;
        std::string text;
    };

    explicit TranslationUnit(const KernelFile& file, const HeaderLoader& loadHeader = {});
    TranslationUnit(const TranslationUnit&) = delete;
    TranslationUnit& operator=(const TranslationUnit&) = delete;

    /// The first is the main source file.
    const std::deque<File>& getFiles() const { return files_; }
    Tokens getTokens() const { return tokens_; }
    const Macro* findMacro(std::string_view name) const;

    /// Returns the #include directives of the headers that were not found, each with the header's name.
    const std::vector<std::pair<Token, std::string>>& getMissingIncludes() const { return missingIncludes_; }

    /// The replacements make the compiler resolve each header as it was resolved here, without a path.
    const std::vector<Replacement>& getReplacements() const { return replacements_; }

    /// Errors for headers that may not be read, and the warnings of repairText().
    const std::vector<Diagnostic>& getDiagnostics() const { return diagnostics_; }

    /// Returns a diagnostic at `token`. If that is in a header, the message names the header.
    Diagnostic makeDiagnostic(const Token& token, Severity severity, const std::string& message) const;

    /// The #define directives of macros that the user's own definitions replace.
    const std::vector<Token>& getOverriddenDefines() const { return overriddenDefines_; }
    const std::vector<Token>& getPragmas() const { return pragmas_; }

    /// Expands the object-like macros in `tokens`, except for those in `keep`.
    std::vector<Token> expand(Tokens tokens, const Names& keep = {}) const;

    /// Returns the 1-based line number, or 0 for a token in a header.
    int getLine(const Token& token) const;

private:
    struct Input {
        const KernelFile& file;
        const HeaderLoader& loadHeader;
    };

    void read(const Input& input, File source);
    void processDirective(const Input& input, const Token& directive, Tokens words);
    void define(Tokens words);
    bool evaluateCondition(const Input& input, const Token& directive, Tokens words);
    void includeHeader(const Input& input, const Token& directive, Tokens operand);
    /// Replaces each __has_include(...) in `condition` with 0 or 1. Returns whether there was any.
    bool resolveProbes(const Input& input, uint32_t file, std::vector<std::string>& condition) const;
    std::vector<std::string> expandDirective(Tokens tokens) const;

    std::deque<File> files_;
    std::vector<std::string> defines_;
    std::vector<Token> tokens_;
    std::map<std::string_view, Macro> macros_;
    Names userDefinedNames_;
    std::vector<std::pair<Token, std::string>> missingIncludes_;
    std::vector<Token> overriddenDefines_;
    std::vector<Token> pragmas_;
    std::vector<Replacement> replacements_;
    std::vector<Diagnostic> diagnostics_;
    std::set<uint32_t> pragmaOnceFiles_;
};

}  // namespace launchscope::source
