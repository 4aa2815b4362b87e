#include "program/host_source.h"

#include <algorithm>

#include "support/text.h"

namespace launchscope::program {

using source::isOneOf;
using source::Tokens;

HostSource::HostSource(const builder::BuiltProgram& program) : program_(program) {
    for (const ProgramSource& programSource : program.sources) {
        File& file = files_.emplace_back(source::tokenize(programSource.text));
        int line = 1;
        for (const char* position = programSource.text.c_str(); const source::Token& token : file.tokens) {
            line += static_cast<int>(std::count(position, token.text.begin(), '\n'));
            position = token.text.begin();
            file.lines.push_back(line);
        }
    }
}

size_t HostSource::File::findFirstTokenOf(int line) const {
    return std::ranges::lower_bound(lines, line) - lines.begin();
}

std::optional<size_t> HostSource::File::findInStatement(int line, std::string_view text) const {
    size_t index = findFirstTokenOf(line);
    while (index > 0 && !isOneOf(tokens[index - 1].text, "; { }")) --index;
    for (; index < tokens.size() && (lines[index] <= line || tokens[index - 1] != ";"); ++index) {
        if (tokens[index].text.starts_with(text)) return index;
    }
    return std::nullopt;
}

int HostSource::File::findLastAssignment(std::string_view name, size_t end) const {
    for (size_t index = end; index-- > 1;) {
        if (tokens[index] != name) continue;
        if (tokens[index + 1] == "=" || ((tokens[index - 1].isWord() || tokens[index - 1] == ">") &&
                                         isOneOf(tokens[index + 1].text, "( { [")))
            return lines[index];
    }
    return 0;
}

std::vector<Tokens> HostSource::File::getArguments(size_t call) const {
    const Tokens rest = Tokens(tokens).subspan(call);
    return source::splitAtCommas(source::getBracketContents(rest, source::findToken(rest, "(")));
}

CallSite HostSource::locateCall(std::span<const uint64_t> returnAddresses) const {
    const std::vector<builder::LineTableEntry>& table = program_.lineTable;
    for (const uint64_t address : returnAddresses) {
        // A return address follows its call, so the entry before it has the call's line.
        const auto next = std::ranges::lower_bound(table, address, {}, &builder::LineTableEntry::address);
        if (next != table.begin() && next != table.end() && std::prev(next)->location.line != 0)
            return {std::prev(next)->location, address};
    }
    return {};
}

std::optional<uint32_t> HostSource::findSourceByPath(std::string_view path) const {
    const std::filesystem::path normalPath = std::filesystem::path(path).lexically_normal();
    for (uint32_t index = 0; index < program_.sourcePaths.size(); ++index) {
        if (std::filesystem::path(program_.sourcePaths[index]).lexically_normal() == normalPath) return index;
    }
    return std::nullopt;
}

std::string HostSource::formatLine(SourceLine location) const {
    if (location.line == 0) return "a line in a library";
    if (location.file == 0) return formatText("line {}", location.line);
    return formatText("line {} of {}", location.line, program_.sources[location.file].name);
}

std::string HostSource::findAllocationName(CallSite site, std::string_view function) {
    const SourceLine location = site.location;
    const File& file = files_[location.file];
    std::optional<size_t> call = file.findInStatement(location.line, function);
    // The C++ overload of cudaMallocHost calls cudaHostAlloc.
    if (!call && function == "cudaHostAlloc") return findAllocationName(site, "cudaMallocHost");
    if (!call) {
        // A container that allocates for itself, as in thrust::device_vector<int> values(n).
        const auto close = file.findInStatement(location.line, ">");
        return close && *close + 1 < file.tokens.size() && file.tokens[*close + 1].isWord()
                   ? std::string(file.tokens[*close + 1].text)
                   : "";
    }
    // Several calls on one line first run in the order of the text.
    std::vector<uint64_t>& sites = allocationSites_[{location.file, location.line, std::string(function)}];
    if (std::ranges::count(sites, site.returnAddress) == 0) sites.push_back(site.returnAddress);
    auto skippedCount = std::ranges::find(sites, site.returnAddress) - sites.begin();
    for (size_t index = *call + 1; skippedCount != 0 && index < file.findFirstTokenOf(location.line + 1);
         ++index) {
        if (file.tokens[index] != function) continue;
        call = index;
        --skippedCount;
    }
    const std::vector<Tokens> arguments = file.getArguments(*call);
    if (arguments.empty()) return "";
    const size_t ampersand = source::findToken(arguments[0], "&");
    std::string name;
    for (const source::Token& token :
         arguments[0].subspan(ampersand < arguments[0].size() ? ampersand + 1 : 0)) {
        if (token == "[") break;
        if (token.isWord() && !name.ends_with('.') && !name.ends_with("->"))
            name.clear();  // That was a cast.
        if (token.isWord() || isOneOf(token.text, ". ->")) name += token.text;
    }
    return name;
}

bool HostSource::isSizedWithSizeof(SourceLine location) const {
    const File& file = files_[location.file];
    const std::optional<size_t> call = file.findInStatement(location.line, "cudaMalloc");
    const std::vector<Tokens> arguments = call ? file.getArguments(*call) : std::vector<Tokens>();
    return arguments.size() > 1 && std::ranges::any_of(arguments[1], [&](const source::Token& token) {
               const int line = token.isWord() ? file.findLastAssignment(token.text, *call) : 0;
               return token == "sizeof" || (line != 0 && file.findInStatement(line, "sizeof"));
           });
}

SourceLine HostSource::findArgumentAssignment(SourceLine location, std::string_view function,
                                              size_t argument) const {
    const File& file = files_[location.file];
    const std::optional<size_t> call = file.findInStatement(location.line, function);
    const std::vector<Tokens> arguments = call ? file.getArguments(*call) : std::vector<Tokens>();
    if (argument >= arguments.size()) return location;
    const auto name = std::ranges::find_if(arguments[argument], &source::Token::isWord);
    const int line = name != arguments[argument].end() ? file.findLastAssignment(name->text, *call) : 0;
    return line != 0 ? SourceLine{location.file, line} : location;
}

bool HostSource::isResultDiscarded(SourceLine location, std::string_view function) const {
    const File& file = files_[location.file];
    const std::optional<size_t> call = file.findInStatement(location.line, function);
    return call && *call > 0 && isOneOf(file.tokens[*call - 1].text, "; { } ) else");
}

SourceLine HostSource::findGridAssignment(SourceLine location) const {
    const File& file = files_[location.file];
    const std::optional<size_t> open = file.findInStatement(location.line, "<<");
    if (!open || *open + 3 >= file.tokens.size() || file.tokens[*open + 3] != ",") return location;
    const int line = file.findLastAssignment(file.tokens[*open + 2].text, *open);
    return line != 0 ? SourceLine{location.file, line} : location;
}

SourceLine HostSource::findPointerAssignment(SourceLine location, size_t argument,
                                             SourceLine kernelLine) const {
    const File& file = files_[location.file];
    const std::optional<size_t> close = file.findInStatement(location.line, ">>");
    if (!close) return location;
    const std::vector<Tokens> arguments =
        source::splitAtCommas(source::getBracketContents(file.tokens, *close + 2));
    if (argument >= arguments.size() || arguments[argument].size() != 1) return location;
    for (size_t index = *close; index-- > 0 && file.tokens[index] != "__global__";) {
        const Tokens rest = Tokens(file.tokens).subspan(index);
        if (rest.size() > 3 && rest[0] == arguments[argument][0].text && rest[1] == "." && rest[3] == "=" &&
            files_[kernelLine.file].findInStatement(kernelLine.line, rest[2].text))
            return {location.file, file.lines[index]};
    }
    return location;
}

bool HostSource::hasConstantInitializer(std::string_view name) const {
    for (const File& file : files_) {
        for (Tokens rest = file.tokens; !rest.empty();) {
            rest = rest.subspan(source::findToken(rest, "__constant__"));
            const Tokens declaration = rest.first(source::findToken(rest, ";"));
            if (source::containsToken(declaration, name))
                return source::containsToken(declaration, "=") || source::containsToken(declaration, "{");
            rest = rest.subspan(declaration.size());
        }
    }
    return true;  // A library or a macro declares it.
}

std::optional<HostSource::UnsetVariable> HostSource::findUnsetAccumulator(SourceLine definition) const {
    const File& file = files_[definition.file];
    const Tokens rest = Tokens(file.tokens).subspan(file.findFirstTokenOf(definition.line));
    const Tokens body = source::getBracketContents(rest, source::findToken(rest, "{"));
    const auto getLine = [&](size_t index) { return file.lines[&body[index] - file.tokens.data()]; };
    for (size_t index = 0; index + 3 < body.size(); ++index) {
        const bool isDeclaration = (index == 0 || isOneOf(body[index - 1].text, "; { }")) &&
                                   isOneOf(body[index].text, "float double int unsigned long") &&
                                   body[index + 2] == ";";
        if (!isDeclaration) continue;
        const size_t mention = index + 3 + source::findToken(body.subspan(index + 3), body[index + 1].text);
        // A directive or a macro between the two could set the variable.
        const auto isOpaque = [](const source::Token& token) {
            return token.text.starts_with('#') && !token.text.contains("unroll");
        };
        if (mention + 2 < body.size() && isOneOf(body[mention - 1].text, "; { } )") &&
            isOneOf(body[mention + 1].text, "+ - * /") && body[mention + 2] == "=" &&
            std::ranges::none_of(body.subspan(index, mention - index), isOpaque))
            return UnsetVariable{std::string(body[mention].text), getLine(index), getLine(mention)};
    }
    return std::nullopt;
}

}  // namespace launchscope::program
