#include "program/module_table.h"

#include <cxxabi.h>

#include "execution/binding.h"
#include "ptx/symbols.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::program {

namespace {

struct FatBinaryHeader {
    uint32_t magic;
    uint16_t version;
    uint16_t headerBytes;
    uint64_t contentBytes;
};

struct FatBinaryEntry {
    uint16_t kind;
    uint16_t version;
    uint32_t headerBytes;
    uint64_t payloadBytes;
};

/// Returns the function's name with its parameter types, or `entry` if it is not mangled.
std::string demangleSignature(const std::string& entry) {
    const std::unique_ptr<char, void (*)(void*)> text(
        abi::__cxa_demangle(entry.c_str(), nullptr, nullptr, nullptr), std::free);
    return entry.starts_with("_Z") && text ? text.get() : entry;
}

std::optional<ElementType> findPointeeType(source::Tokens type) {
    using enum ElementType;
    if (std::ranges::count(type, "*", &source::Token::text) != 1 || source::containsToken(type, "<"))
        return std::nullopt;
    const bool isUnsigned = source::containsToken(type, "unsigned");
    for (const auto& [word, signedType, unsignedType] : {std::tuple{"float", Float, Float},
                                                         {"double", Double, Double},
                                                         {"long", Int64, Uint64},
                                                         {"int", Int32, Uint32},
                                                         {"short", Int16, Uint16},
                                                         {"char", Int8, Uint8},
                                                         {"bool", Uint8, Uint8}}) {
        if (source::containsToken(type, word)) return isUnsigned ? unsignedType : signedType;
    }
    return std::nullopt;
}

void readSignature(KernelRecord& record) {
    const std::string signature = demangleSignature(record.entry);
    const std::vector<source::Token> tokens = source::tokenize(signature);
    // The parameter list is the bracket that the last token closes.
    size_t open = tokens.empty() ? 0 : tokens.size() - 1;
    while (open > 0 && (tokens[open] != "(" || source::findClosingBracket(tokens, open) != tokens.size() - 1))
        --open;
    for (const source::Tokens type : source::splitAtCommas(source::getBracketContents(tokens, open), true))
        record.pointeeTypes.push_back(findPointeeType(type));
    if (record.pointeeTypes.size() != record.kernel->parameters.size())
        record.pointeeTypes.assign(record.kernel->parameters.size(), std::nullopt);

    record.name = record.entry;
    if (tokens.empty()) return;
    const source::Tokens qualifiedName = source::Tokens(tokens).first(open != 0 ? open : tokens.size());
    const size_t nameEnd = source::findToken(qualifiedName, "<");
    record.name = qualifiedName[std::max<size_t>(nameEnd, 1) - 1].text;
    constexpr size_t kMaxTemplateTokenCount = 12;
    if (qualifiedName.size() - nameEnd <= kMaxTemplateTokenCount) {
        for (const source::Token& token : qualifiedName.subspan(nameEnd))
            record.name += token == "," ? ", " : token.text;
    }
}

}  // namespace

const ptx::Module& ModuleRecord::getParsed() {
    if (!parsed) parsed = ptx::parseModule(ptx);
    return *parsed;
}

ModuleRecord& ModuleTable::getModule(uint64_t handle) {
    if (handle - 1 >= modules_.size())
        throw InputError("The program registered device code for an unknown module.");
    return modules_[handle - 1];
}

uint64_t ModuleTable::registerModule(uint64_t address) {
    constexpr uint64_t kDataPointerOffset = 8;
    constexpr uint16_t kPtxKind = 1;
    constexpr uint64_t kMaxPtxBytes = 256 << 20;
    const auto data = host_.readValue<uint64_t>(address + kDataPointerOffset);
    const auto header = host_.readValue<FatBinaryHeader>(data);
    ModuleRecord& module = modules_.emplace_back();
    if (header.contentBytes != 0) {
        const auto entry = host_.readValue<FatBinaryEntry>(data + header.headerBytes);
        if (entry.kind != kPtxKind || entry.payloadBytes > kMaxPtxBytes)
            throw InputError(
                formatText("The program's device code is not PTX of at most {} bytes.", kMaxPtxBytes));
        module.ptx.resize(entry.payloadBytes);
        host_.readBytes(data + header.headerBytes + entry.headerBytes,
                        std::as_writable_bytes(std::span(module.ptx)));
        module.ptx.resize(std::min(module.ptx.find('\0'), module.ptx.size()));
    }
    return modules_.size();
}

void ModuleTable::registerKernel(uint64_t module, uint64_t hostAddress, std::string entry) {
    kernels_.try_emplace(hostAddress, KernelRecord{&getModule(module), std::move(entry)});
}

void ModuleTable::registerVariable(uint64_t module, uint64_t hostAddress, std::string name) {
    symbols_[hostAddress] = {&getModule(module), std::move(name)};
}

MemoryRecord& ModuleTable::registerManagedVariable(uint64_t module, const std::string& name) {
    MemoryRecord& record = getVariable(getModule(module), name, MemoryKind::Managed);
    registerVariable(module, record.address, name);
    return record;
}

std::optional<SourceLine> ModuleTable::findDefinition(KernelRecord& kernel) const {
    const std::vector<ptx::Statement>& statements =
        kernel.module->getParsed().findFunction(kernel.entry)->statements;
    if (statements.empty() || statements[0].locations.empty()) return std::nullopt;
    const ptx::SourceLocation& position = statements[0].locations[0].position;
    const std::string& text = kernel.module->ptx;
    const std::string directive = formatText(".file\t{} \"", position.file);
    const size_t found = text.find(directive);
    if (found == std::string::npos) return std::nullopt;
    const size_t begin = found + directive.size();
    const std::optional<uint32_t> file =
        source_.findSourceByPath(text.substr(begin, text.find('"', begin) - begin));
    if (!file) return std::nullopt;
    return SourceLine{*file, static_cast<int>(position.line)};
}

KernelRecord* ModuleTable::loadKernel(uint64_t hostAddress) {
    const auto found = kernels_.find(hostAddress);
    if (found == kernels_.end()) return nullptr;
    KernelRecord& record = found->second;
    if (record.kernel) return &record;
    ptx::Kernel kernel = ptx::loadKernel(record.module->ptx, record.entry);
    record.definition = findDefinition(record);
    if (!record.definition) {
        // These are lines of a library's header, which the views would look up in the user's file.
        for (ptx::Instruction& instruction : kernel.instructions) instruction.line = 0;
        for (ptx::AccessSite& site : kernel.sites) site.line = 0;
    }
    record.kernel = std::make_shared<const ptx::Kernel>(std::move(kernel));
    readSignature(record);
    return &record;
}

MemoryRecord* ModuleTable::findSymbol(uint64_t hostAddress) {
    const auto found = symbols_.find(hostAddress);
    return found == symbols_.end() ? nullptr : &getVariable(*found->second.first, found->second.second);
}

bool ModuleTable::isRegistered(const ModuleRecord& module, const std::string& name) const {
    return std::ranges::any_of(symbols_, [&](const auto& symbol) {
        return symbol.second.first == &module && symbol.second.second == name;
    });
}

MemoryRecord& ModuleTable::getVariable(ModuleRecord& module, const std::string& name, MemoryKind kind) {
    if (const auto found = module.variables.find(name); found != module.variables.end())
        return *found->second;
    const auto declared = module.getParsed().variables.find(name);
    if (declared == module.getParsed().variables.end() || !declared->second.isSupported)
        throw InputError(formatText("The variable {} has a type or an initialiser that is not supported.",
                                    ptx::demangleName(name)));
    const ptx::Declaration& declaration = declared->second;
    MemoryRecord& record = memory_.allocate(kind, ptx::demangleName(name), declaration.variable.bytes, {});
    module.variables[name] = &record;
    const std::vector<std::byte> initial =
        makeInitialBytes(declaration.variable, [&](uint32_t pointee, bool /*generic*/) {
            return getVariable(module, declaration.pointees[pointee]).address;
        });
    if (record.contents) {
        memory_.getDeviceMemory().copyFromHost(*record.contents, 0, initial);
    } else {
        host_.writeBytes(record.address, initial);
    }
    return record;
}

}  // namespace launchscope::program
