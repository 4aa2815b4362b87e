#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// Merges faults so that the result does not depend on their order.
class FaultLog final : public Observer {
public:
    /// One fault is kept for each kind, instruction and region.
    void onFault(uint32_t instruction, const Fault& fault, uint32_t region) override;

    /// For the kinds that count elements. Keeps one fault per kind and region, so that no element counts
    /// twice. Calls `createFault` only if (`thread`, `other`) is the lowest pair so far.
    template <class CreateFault>
    void addElement(FindingKind kind, uint32_t region, uint64_t element, ThreadId thread, ThreadId other,
                    CreateFault createFault) {
        ElementFault& entry = elementFaults_[{kind, region}];
        if (entry.elements.empty() || std::pair(thread, other) < entry.threads) {
            entry.threads = {thread, other};
            entry.example = createFault();
        }
        entry.elements[element / 64] |= uint64_t{1} << element % 64;
    }

    void mergeFrom(const FaultLog& other);

    std::vector<Fault> getFaults() const;
    IndexSet getElements(FindingKind kind, uint32_t region) const;

private:
    struct ElementFault {
        std::pair<ThreadId, ThreadId> threads;
        Fault example;
        std::map<uint64_t, uint64_t> elements;  ///< The words of a bitmap that are not zero.
    };

    std::map<std::tuple<FindingKind, uint32_t, uint32_t>, Fault> instructionFaults_;
    std::map<std::pair<FindingKind, uint32_t>, ElementFault> elementFaults_;
};

}  // namespace launchscope::interpreter
