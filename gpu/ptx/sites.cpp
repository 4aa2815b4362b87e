#include "ptx/sites.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "ptx/symbols.h"
#include "support/text.h"

namespace launchscope::ptx {
namespace {

/// A parameter, a variable, or (as an Address) a value that was loaded from memory.
using Origin = std::pair<Operand::Kind, uint32_t>;
using Origins = std::set<Origin>;

constexpr Origin kLoaded{Operand::Kind::Address, 0};

/// Returns the index of the first operand from which a pointer can propagate to the result. All later
/// operands can too. A scaled value is an offset, not a pointer.
size_t findFirstPointerOperand(const Instruction& instruction) {
    constexpr std::string_view kPointerOpcodes[] = {"mov",  "cvta", "cvt", "add", "sub",  "addc",
                                                    "subc", "neg",  "not", "and", "or",   "xor",
                                                    "selp", "slct", "min", "max", "shfl", "bfi"};
    if (instruction.opcode == "mad") return 3;
    const bool propagatesPointer =
        std::ranges::find(kPointerOpcodes, instruction.opcode) != std::end(kPointerOpcodes);
    return propagatesPointer && !isFloat(instruction.getType()) ? 1 : instruction.operands.size();
}

/// Computes, for each register, the origins that its values may derive from.
class Provenance {
public:
    explicit Provenance(const Kernel& kernel)
        : origins_(kernel.registers.size()), users_(kernel.registers.size()) {
        for (const Instruction& instruction : kernel.instructions) {
            if (!instruction.hasResult()) continue;
            for (const Operand& result : instruction.operands[0].getElements()) {
                if (result.kind == Operand::Kind::Register && kernel.registers[result.index] != Type::Pred) {
                    addDependencies(instruction, result.index);
                }
            }
        }
        while (!pending_.empty()) {
            const auto [source, origin] = pending_.back();
            pending_.pop_back();
            for (const uint32_t user : users_[source]) add(user, origin);
        }
    }

    const Origins& getOrigins(uint32_t reg) const { return origins_[reg]; }

private:
    void add(uint32_t reg, Origin origin) {
        if (origins_[reg].insert(origin).second) pending_.emplace_back(reg, origin);
    }

    void addDependencies(const Instruction& instruction, uint32_t result) {
        if (const Operand* address = instruction.getAddress()) {
            if (getTypeSize(instruction.getType()) != sizeof(uint64_t) || isFloat(instruction.getType()))
                return;
            const Operand& base = address->parts[0];
            return add(result,
                       base.kind == Operand::Kind::Parameter ? Origin{base.kind, base.index} : kLoaded);
        }
        for (size_t i = findFirstPointerOperand(instruction); i < instruction.operands.size(); ++i) {
            for (const Operand& source : instruction.operands[i].getElements()) {
                if (source.kind == Operand::Kind::Register) users_[source.index].push_back(result);
                if (source.kind == Operand::Kind::Variable) add(result, {source.kind, source.index});
            }
        }
    }

    std::vector<Origins> origins_;
    std::vector<std::vector<uint32_t>> users_;
    std::vector<std::pair<uint32_t, Origin>> pending_;
};

std::optional<AccessKind> getAccessKind(const Instruction& instruction) {
    if (instruction.getSpace() == Space::Param) return std::nullopt;
    if (instruction.opcode == "ld" || instruction.opcode == "ldu") return AccessKind::Read;
    if (instruction.opcode == "st") return AccessKind::Write;
    if (instruction.opcode == "atom" || instruction.opcode == "red") return AccessKind::Atomic;
    return std::nullopt;
}

/// If `origins` is null, returns every target in the site's state space.
Targets findTargets(const Kernel& kernel, const AccessSite& site, const Origins* origins) {
    const auto canAccess = [&](Space space, Origin origin) {
        if (space == Space::Constant && site.kind != AccessKind::Read) return false;
        if (space == Space::Local && site.kind == AccessKind::Atomic) return false;
        return (site.space == Space::Generic || site.space == space) &&
               (origins == nullptr || origins->contains(origin));
    };
    Targets targets;
    for (uint32_t i = 0; i < kernel.parameters.size(); ++i) {
        const Type type = kernel.parameters[i].type;
        const bool mayPoint = origins != nullptr || (getTypeSize(type) == sizeof(uint64_t) && !isFloat(type));
        if (mayPoint && canAccess(Space::Global, {Operand::Kind::Parameter, i}))
            targets.parameters.push_back(i);
    }
    for (uint32_t i = 0; i < kernel.variables.size(); ++i) {
        if (canAccess(kernel.variables[i].space, {Operand::Kind::Variable, i}))
            targets.variables.push_back(i);
    }
    return targets;
}

AccessSite makeAccessSite(const Kernel& kernel, const Provenance& provenance, uint32_t index,
                          AccessKind kind) {
    const Instruction& instruction = kernel.instructions[index];
    const Operand* address = instruction.getAddress();
    const uint32_t scalar = getTypeSize(instruction.getType());
    if (address == nullptr || address->parts[0].kind != Operand::Kind::Register || scalar == 0) {
        throwUnsupported(instruction.line,
                         formatText("has a {} without a type or an address", instruction.getFullOpcode()));
    }
    AccessSite site{
        index, kind, instruction.getSpace(), scalar * instruction.getVectorSize(), scalar, instruction.line};
    const Origins& origins = provenance.getOrigins(address->parts[0].index);
    if (!origins.contains(kLoaded)) site.targets = findTargets(kernel, site, &origins);
    site.hasUnknownOrigin = site.targets == Targets{};
    if (site.hasUnknownOrigin) site.targets = findTargets(kernel, site, nullptr);
    for (const Operand& value : instruction.operands.back().getElements()) {
        if (kind == AccessKind::Read || scalar != sizeof(uint64_t) || value.kind != Operand::Kind::Register)
            continue;
        for (const Origin& origin : provenance.getOrigins(value.index))
            (origin == kLoaded ? site.mayStoreLoadedValue : site.mayStoreAddress) = true;
    }
    return site;
}

}  // namespace

void findAccessSites(Kernel& kernel) {
    const Provenance provenance(kernel);
    std::map<std::tuple<int, AccessKind, std::vector<uint32_t>, std::vector<uint32_t>>, uint32_t> counters;
    for (uint32_t i = 0; i < kernel.instructions.size(); ++i) {
        const auto kind = getAccessKind(kernel.instructions[i]);
        if (!kind) continue;
        AccessSite site = makeAccessSite(kernel, provenance, i, *kind);
        const std::tuple key{site.line, site.kind, site.targets.parameters, site.targets.variables};
        site.iterationCounter = counters.try_emplace(key, counters.size()).first->second;
        for (const uint32_t target : site.targets.parameters) {
            Parameter& parameter = kernel.parameters[target];
            parameter.read |= site.kind == AccessKind::Read;
            parameter.written |= site.kind == AccessKind::Write;
            parameter.atomic |= site.kind == AccessKind::Atomic;
        }
        kernel.sites.push_back(std::move(site));
    }
    kernel.iterationCounterCount = counters.size();
}

}  // namespace launchscope::ptx
