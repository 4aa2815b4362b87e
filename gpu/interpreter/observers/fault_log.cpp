#include "interpreter/observers/fault_log.h"

#include <algorithm>
#include <bit>

namespace launchscope::interpreter {

void FaultLog::onFault(uint32_t instruction, const Fault& fault, uint32_t region) {
    const auto [entry, added] = instructionFaults_.try_emplace({fault.kind, instruction, region}, fault);
    if (added) return;
    Fault& merged = entry->second;
    const uint64_t count = merged.count + fault.count;
    const int64_t first = std::min(merged.first, fault.first);
    const int64_t last = std::max(merged.last, fault.last);
    if (fault.thread < merged.thread) merged = fault;
    merged.count = count;
    merged.first = first;
    merged.last = last;
}

void FaultLog::mergeFrom(const FaultLog& other) {
    for (const auto& [key, fault] : other.instructionFaults_)
        onFault(std::get<1>(key), fault, std::get<2>(key));
    for (const auto& [key, source] : other.elementFaults_) {
        ElementFault& target = elementFaults_[key];
        if (target.elements.empty() || source.threads < target.threads) {
            target.threads = source.threads;
            target.example = source.example;
        }
        for (const auto& [word, bits] : source.elements) target.elements[word] |= bits;
    }
}

std::vector<Fault> FaultLog::getFaults() const {
    std::vector<Fault> result;
    result.reserve(instructionFaults_.size() + elementFaults_.size());
    for (const auto& [key, fault] : instructionFaults_) result.push_back(fault);
    for (const auto& [key, entry] : elementFaults_) {
        const IndexSet found = getElements(key.first, key.second);
        Fault& fault = result.emplace_back(entry.example);
        fault.count = found.count();
        fault.first = static_cast<int64_t>(found.ranges().front().begin);
        fault.last = static_cast<int64_t>(found.ranges().back().end - 1);
    }
    return result;
}

IndexSet FaultLog::getElements(FindingKind kind, uint32_t region) const {
    IndexSet found;
    const auto entry = elementFaults_.find({kind, region});
    if (entry == elementFaults_.end()) return found;
    for (auto [word, bits] : entry->second.elements) {
        for (; bits != 0; bits &= bits - 1) {
            const uint64_t element = 64 * word + std::countr_zero(bits);
            found.append({element, element + 1});
        }
    }
    return found;
}

}  // namespace launchscope::interpreter
