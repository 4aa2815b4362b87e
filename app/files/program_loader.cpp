#include "files/program_loader.h"

#include <algorithm>
#include <iostream>

#include "export/saved_file.h"
#include "files/header_reader.h"
#include "files/include_policy.h"
#include "files/kernel_loader.h"
#include "files/text_file.h"
#include "metrics/program_files.h"
#include "source/translation_unit.h"
#include "support/format.h"

namespace launchscope {
namespace {

namespace fs = std::filesystem;

/// Returns the canonical path of a regular file, or an empty path.
fs::path findRegularFile(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) ? fs::canonical(path, ignored) : fs::path();
}

class InputCollector {
public:
    explicit InputCollector(std::vector<ProgramFilePtr> previousFiles)
        : previousFiles_(std::move(previousFiles)) {}

    /// Adds the files that `argument` names, whole or between '=' and ',', and returns the argument to pass.
    /// A file that needs a new name is added only if `shouldRename` is set.
    std::string addArgument(const std::string& argument, bool shouldRename) {
        if (!findRegularFile(argument).empty()) return addPath(argument, shouldRename);
        std::string rewritten;
        for (size_t begin = 0; begin <= argument.size();) {
            const size_t end = std::min(argument.find_first_of("=,", begin), argument.size());
            rewritten += addPath(argument.substr(begin, end - begin), shouldRename) + argument.substr(end, 1);
            begin = end + 1;
        }
        return rewritten;
    }

    void addLiterals(const KernelFile& source) {
        const IncludePolicy policy(source.origin);
        if (policy.getSourceDirectory().empty()) return;
        addLiterals(source.text, policy);
        for (const auto& [name, text] : source.headers) addLiterals(text, policy);
        for (const std::string& define : source.defines) addLiterals(define, policy);
    }

    std::vector<ProgramFilePtr> takeFiles() && { return std::move(files_); }

private:
    void addLiterals(std::string_view text, const IncludePolicy& policy) {
        for (const source::Token& token : source::tokenize(text)) {
            if (token.text.starts_with('#')) {
                const size_t keyword = token.text.find_first_not_of("# \t");
                if (keyword != std::string_view::npos && token.text.substr(keyword).starts_with("define"))
                    addLiterals(token.text.substr(keyword), policy);
            } else if (token.text.size() > 2 && token.text.starts_with('"')) {
                const std::string_view name = token.text.substr(1, token.text.size() - 2);
                if (!isValidProgramFileName(name)) continue;
                const fs::path path = findRegularFile(policy.getSourceDirectory() / name);
                if (!path.empty() && policy.isAllowed(path)) addFile(name, path);
            }
        }
    }

    std::string addPath(const std::string& text, bool shouldRename) {
        const fs::path path = findRegularFile(text);
        if (path.empty()) return text;
        if (isValidProgramFileName(text) && addFile(text, path)) return text;
        if (!shouldRename) return text;
        const fs::path fileName = fs::path(text).filename();
        fs::path name = fileName;
        for (int number = 2; !addFile(name, path); ++number) name = formatText("input{}", number) / fileName;
        return name.string();
    }

    /// Returns false if another file has `relativePath`.
    bool addFile(const fs::path& relativePath, const fs::path& path) {
        const std::string name = relativePath.lexically_normal().string();
        const auto found = std::ranges::find(files_, name, &ProgramFile::name);
        if (found != files_.end()) return (*found)->path == path;
        ProgramFile file{name, readFileBytes(path, kMaxInputBytes), path.string()};
        totalBytes_ += file.bytes.size();
        if (totalBytes_ > kMaxInputBytes || files_.size() == kMaxInputFileCount)
            throw InputError(formatText("With {}, the program's input exceeds the limit of {} files and {}.",
                                        path.string(), kMaxInputFileCount, formatBytes(kMaxInputBytes)));
        // Requests compare files by identity, and an engine reuses its last run only for an equal request.
        const auto previous = std::ranges::find_if(previousFiles_, [&](const ProgramFilePtr& other) {
            return other->name == name && other->path == file.path && other->bytes == file.bytes;
        });
        files_.push_back(previous != previousFiles_.end() ? *previous
                                                          : std::make_shared<ProgramFile>(std::move(file)));
        return true;
    }

    std::vector<ProgramFilePtr> previousFiles_;
    std::vector<ProgramFilePtr> files_;
    uint64_t totalBytes_ = 0;
};

}  // namespace

bool definesMain(const KernelFile& file) {
    const source::TranslationUnit unit(file);
    const source::Tokens tokens = unit.getTokens();
    for (size_t index = 0; index + 1 < tokens.size(); ++index) {
        if (tokens[index] == "{") {
            index = source::findClosingBracket(tokens, index);
        } else if (tokens[index] == "main" && tokens[index + 1] == "(" &&
                   (index == 0 || tokens[index - 1] != "::")) {
            const size_t next = source::findClosingBracket(tokens, index + 1) + 1;
            if (next < tokens.size() && tokens[next] != ";") return true;
        }
    }
    return false;
}

std::vector<KernelFile> loadOtherSources(const KernelFile& firstSource,
                                         const std::vector<std::string>& paths) {
    if (paths.size() >= kMaxProgramSourceCount)
        throw InputError(formatText("A program can have at most {} sources.", kMaxProgramSourceCount));
    std::vector<KernelFile> sources;
    for (const std::string& path : paths) {
        if (!isSourceFile(path))
            throw InputError(formatText(
                "\"{}\" is not a .cu, .cpp, .cc, .cxx or .c file. A program's arguments go after --.", path));
        KernelFile& source =
            sources.emplace_back(loadKernelFile(path, firstSource.origin.includeDirectories));
        source.defines = firstSource.defines;
        if (!source.defines.empty()) readHeaders(source);
    }
    return sources;
}

ProgramFilePtr loadStandardInput(const std::string& path) {
    ProgramFile file{.name = "stdin"};
    if (path != "-") {
        file.bytes = readFileBytes(path, kMaxInputBytes);
        file.path = fs::absolute(path).string();
    }
    for (std::string chunk(size_t{1} << 16, '\0'); path == "-" && std::cin;) {
        std::cin.read(chunk.data(), std::ssize(chunk));
        file.bytes.append(chunk, 0, std::cin.gcount());
        if (file.bytes.size() > kMaxInputBytes)
            throw InputError(
                formatText("Standard input is larger than the limit of {}.", formatBytes(kMaxInputBytes)));
    }
    return std::make_shared<ProgramFile>(std::move(file));
}

void setProgramInputs(ProgramOptions& program, const KernelFile& firstSource,
                      const std::vector<std::string>& arguments) {
    InputCollector collector(program.inputFiles);
    // The files whose names are fixed come first, so that a renamed file cannot take one of those names.
    collector.addLiterals(firstSource);
    for (const KernelFile& source : program.otherSources) collector.addLiterals(source);
    for (const std::string& argument : arguments) collector.addArgument(argument, false);
    std::vector<std::string> rewritten;
    rewritten.reserve(arguments.size());
    for (const std::string& argument : arguments) rewritten.push_back(collector.addArgument(argument, true));
    program.arguments = std::move(rewritten);
    program.inputFiles = std::move(collector).takeFiles();
}

void saveOutputFiles(const ProgramRun& run, const fs::path& directory, const Paths& protectedPaths) {
    const auto isHidden = [](const fs::path& part) { return part.string().starts_with('.'); };
    for (const ProgramFilePtr& file : run.outputFiles) {
        if (!isValidProgramFileName(file->name) ||
            std::ranges::any_of(fs::path(file->name).lexically_normal(), isHidden))
            throw InputError(formatText(
                "The program's files were not kept, because \"{}\" is hidden or not a relative path.",
                file->name));
        checkOutputPaths({directory / file->name}, protectedPaths);
    }
    for (const ProgramFilePtr& file : run.outputFiles) {
        const fs::path path = directory / file->name;
        std::error_code error;
        fs::create_directories(path.parent_path(), error);
        if (error)
            throw InputError(
                formatText("{} could not be created: {}.", path.parent_path().string(), error.message()));
        saveFile(path, [&](const Sink& sink) { sink(file->bytes); });
    }
}

}  // namespace launchscope
