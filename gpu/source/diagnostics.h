#pragma once

#include <string_view>
#include <vector>

#include "data/source_error.h"
#include "source/source_index.h"

namespace launchscope::source {

std::vector<Diagnostic> readDiagnostics(std::string_view log, const SourceIndex& sourceIndex);

/// Returns "file:line: error: message", or the same for a warning.
std::string formatDiagnostic(const std::string& fileName, const Diagnostic& diagnostic);

/// Returns the first #include of each missing header that is not a standard one, with its name.
std::vector<std::pair<Token, std::string>> listMissingHeaders(const TranslationUnit& unit);

/// Returns a warning for each missing header, and for each repair of the text.
std::vector<Diagnostic> listSourceWarnings(const TranslationUnit& unit);

/// Throws a SourceError if `unit` includes a header that may not or cannot be read.
void requireReadableHeaders(const TranslationUnit& unit);

/// Returns an error whose text lists the first compiler errors as "file:line: error: message".
SourceError makeErrorFromLog(std::string_view log, const SourceIndex& sourceIndex);

}  // namespace launchscope::source
