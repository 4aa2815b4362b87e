#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "data/kernel_resources.h"
#include "program/host_source.h"
#include "program/memory_table.h"
#include "ptx/module.h"

namespace launchscope::program {

/// The device code of one source file.
struct ModuleRecord {
    std::string ptx;
    std::optional<ptx::Module> parsed;
    std::map<std::string, MemoryRecord*> variables;  ///< Those that have memory so far, by PTX name.

    const ptx::Module& getParsed();
};

struct KernelRecord {
    ModuleRecord* module = nullptr;
    std::string entry;
    std::optional<uint64_t> sharedMemoryOptIn;

    // ModuleTable::loadKernel() sets these.
    std::shared_ptr<const ptx::Kernel> kernel;
    std::string name;
    std::vector<std::optional<ElementType>> pointeeTypes;  ///< By parameter, where the signature gives it.
    std::optional<SourceLine> definition;                  ///< Empty for a library's kernel.

    std::optional<std::optional<KernelResources>> resources;  ///< Empty until they are first needed.
    uint64_t launchCount = 0;
};

/// The modules, kernels and variables that a program registers before its main() starts.
class ModuleTable {
public:
    ModuleTable(HostConnection& host, const HostSource& source, MemoryTable& memory)
        : host_(host), source_(source), memory_(memory) {}

    /// Reads the PTX of the fat binary whose wrapper is at `address`, and returns the module's handle.
    uint64_t registerModule(uint64_t address);
    void registerKernel(uint64_t module, uint64_t hostAddress, std::string entry);
    void registerVariable(uint64_t module, uint64_t hostAddress, std::string name);
    MemoryRecord& registerManagedVariable(uint64_t module, const std::string& name);

    /// Returns null for an unknown address. Throws InputError if the kernel's PTX is not supported.
    KernelRecord* loadKernel(uint64_t hostAddress);
    /// Returns null unless `hostAddress` is that of a variable's symbol.
    MemoryRecord* findSymbol(uint64_t hostAddress);
    /// Gives the variable its memory and initial value on first use.
    MemoryRecord& getVariable(ModuleRecord& module, const std::string& name,
                              MemoryKind kind = MemoryKind::Variable);
    bool isRegistered(const ModuleRecord& module, const std::string& name) const;

private:
    ModuleRecord& getModule(uint64_t handle);
    std::optional<SourceLine> findDefinition(KernelRecord& kernel) const;

    HostConnection& host_;
    const HostSource& source_;
    MemoryTable& memory_;
    std::deque<ModuleRecord> modules_;
    std::map<uint64_t, KernelRecord> kernels_;
    std::map<uint64_t, std::pair<ModuleRecord*, std::string>> symbols_;
};

}  // namespace launchscope::program
