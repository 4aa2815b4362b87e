#include "builder/source_tree.h"

#include <algorithm>
#include <cctype>

#include "builder/build_log.h"
#include "builder/embedded_files.h"
#include "builder/files.h"
#include "compiler/file_access.h"
#include "source/translation_unit.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr size_t kMaxSourceCount = 64;

struct UnitFile {
    std::string name;  ///< Relative to the unit's directory.
    std::string compiledText;
    ProgramSource original;
};

/// nvcc passes file names through a shell, so they get only characters that it does not interpret.
std::string makeShellSafeName(const std::string& name) {
    constexpr size_t kMaxLength = 100;
    std::string safeName = name.substr(name.size() - std::min(name.size(), kMaxLength));
    for (char& character : safeName) {
        if (std::isalnum(static_cast<unsigned char>(character)) == 0 && character != '.' && character != '-')
            character = '_';
    }
    return safeName.empty() || safeName[0] == '.' || safeName[0] == '-' ? "_" + safeName : safeName;
}

std::string selectLanguage(const KernelFile& file) {
    if (file.text.contains("__global__") || file.text.contains("<<<")) return "cu";
    const std::filesystem::path extension = std::filesystem::path(file.name).extension();
    if (extension == ".c") return "c";
    return extension == ".cpp" || extension == ".cc" || extension == ".cxx" ? "c++" : "cu";
}

/// Returns the directives that must change, because the headers are not in their original directories.
std::vector<source::TranslationUnit::Replacement> listReplacements(const source::TranslationUnit& unit) {
    std::vector<source::TranslationUnit::Replacement> replacements;
    for (const auto& replacement : unit.getReplacements()) {
        if (replacement.text.empty() || replacement.text.starts_with("#include"))
            replacements.push_back(replacement);
    }
    for (const source::Token& directive : unit.getOverriddenDefines())
        replacements.push_back({directive, ""});
    // Course programs name the supplied headers by paths such as "../common/inc/helper_cuda.h".
    for (const auto& [directive, name] : unit.getMissingIncludes()) {
        const std::string fileName = std::filesystem::path(name).filename();
        if (fileName != name &&
            std::ranges::count(getEmbeddedFiles(), "include/" + fileName, &EmbeddedFile::path) != 0)
            replacements.push_back({directive, formatText("#include <{}>", fileName)});
    }
    return replacements;
}

std::string applyReplacements(const std::string& text, size_t fileIndex,
                              const std::vector<source::TranslationUnit::Replacement>& replacements) {
    std::map<size_t, const source::TranslationUnit::Replacement*> replacementsByOffset;
    for (const auto& replacement : replacements) {
        if (replacement.directive.file == fileIndex)
            replacementsByOffset[replacement.directive.text.data() - text.data()] = &replacement;
    }
    std::string result;
    size_t copiedEnd = 0;
    for (const auto& [offset, replacement] : replacementsByOffset) {
        const std::string_view directive = replacement->directive.text;
        result.append(text, copiedEnd, offset - copiedEnd).append(replacement->text);
        result.append(std::ranges::count(directive, '\n'), '\n');
        copiedEnd = offset + directive.size();
    }
    return result.append(text, copiedEnd);
}

/// Returns the source, and then its headers.
std::vector<UnitFile> listUnitFiles(const KernelFile& file, const source::TranslationUnit& unit) {
    const auto replacements = listReplacements(unit);
    std::vector<UnitFile> files{{makeShellSafeName(file.name),
                                 applyReplacements(unit.getFiles()[0].text, 0, replacements),
                                 {file.name, file.text}}};
    for (const auto& [key, text] : file.headers) {
        const std::string name = compile::makeSafeHeaderName(key);
        if (!isContainedPath(name))
            throw InputError(formatText("The header name \"{}\" is not valid.", key.c_str()));
        const auto parsed = std::ranges::find(unit.getFiles().begin() + 1, unit.getFiles().end(), key,
                                              &source::TranslationUnit::File::key);
        files.push_back(
            {std::filesystem::path(name).lexically_normal(),
             parsed == unit.getFiles().end()
                 ? text
                 : applyReplacements(parsed->text, parsed - unit.getFiles().begin(), replacements),
             {key.substr(0, key.find(" (from ")), text}});
    }
    return files;
}

/// Units share a directory unless two different files have one name, so that a common header has one path.
std::string selectUnitDirectory(const SourceTree& tree, const std::vector<UnitFile>& files) {
    for (size_t index = 0;; ++index) {
        std::string directory = formatText("source{}/", index);
        const bool hasConflict = std::ranges::any_of(files, [&](const UnitFile& file) {
            const auto existing = tree.files.find(directory + file.name);
            return existing != tree.files.end() && existing->second != file.compiledText;
        });
        if (!hasConflict) return directory;
    }
}

std::string makeMacroDefinitions(const std::vector<std::string>& defines) {
    std::string text;
    for (std::string define : defines) {
        std::ranges::replace(define, '\n', ' ');
        const size_t equals = define.find('=');
        text += formatText("#define {} {}\n", define.substr(0, equals),
                           equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    return text;
}

}  // namespace

bool SourceTree::containsText(std::string_view text) const {
    return macroDefinitions.contains(text) ||
           std::ranges::any_of(files, [&](const auto& file) { return file.second.contains(text); });
}

SourceTree makeSourceTree(const Request& request) {
    if (!request.file || !request.program) throw InputError("The request has no program to build.");
    if (request.program->otherSources.size() >= kMaxSourceCount)
        throw InputError(formatText("A program can have at most {} source files.", kMaxSourceCount));
    std::vector<KernelFile> sources{*request.file};
    sources.insert(sources.end(), request.program->otherSources.begin(), request.program->otherSources.end());
    SourceTree tree{.macroDefinitions = makeMacroDefinitions(request.file->defines)};
    std::vector<std::pair<std::string, ProgramSource>> headers;
    for (KernelFile& file : sources) {
        file.defines = request.file->defines;
        const source::TranslationUnit unit(file);
        for (Diagnostic diagnostic : unit.getDiagnostics()) {
            if (!tree.units.empty() && diagnostic.line != 0) {
                diagnostic.message =
                    formatText("{}:{}: {}", file.name, std::exchange(diagnostic.line, 0), diagnostic.message);
            }
            tree.warnings.push_back(diagnostic);
        }
        if (std::ranges::count(tree.warnings, Severity::Error, &Diagnostic::severity) != 0)
            throw makeBuildError(request.file->name, "does not compile", tree.warnings);
        const std::vector<UnitFile> files = listUnitFiles(file, unit);
        const std::string directory = selectUnitDirectory(tree, files);
        tree.units.push_back({directory + files[0].name, selectLanguage(file)});
        tree.sources.push_back(files[0].original);
        tree.paths.push_back(directory + files[0].name);
        for (const UnitFile& unitFile : files) {
            tree.files.emplace(directory + unitFile.name, unitFile.compiledText);
            tree.units.back().mentionsCuda |= unitFile.compiledText.contains("cuda");
            headers.emplace_back(directory + unitFile.name, unitFile.original);
        }
    }
    for (const auto& [path, header] : headers) {
        if (std::ranges::count(tree.paths, path) != 0) continue;
        tree.paths.push_back(path);
        tree.sources.push_back(header);
    }
    return tree;
}

}  // namespace launchscope::builder
