#include "data/thread_set.h"

#include <algorithm>
#include <bit>

namespace launchscope {

void ThreadSet::appendWord(uint32_t word, uint32_t bits) {
    if (!runs_.empty() && runs_.back().firstWord + runs_.back().words == word + 1) {
        bits |= runs_.back().bits;
        if (--runs_.back().words == 0) runs_.pop_back();
    }
    appendWords(word, 1, bits);
}

void ThreadSet::append(const ThreadSet& later) {
    for (const Run& run : later.runs_) {
        appendWord(run.firstWord, run.bits);
        appendWords(run.firstWord + 1, run.words - 1, run.bits);
    }
}

void ThreadSet::appendWords(uint32_t firstWord, uint32_t words, uint32_t bits) {
    if (bits == 0 || words == 0) return;
    uint64_t countBefore = 0;
    if (!runs_.empty()) {
        Run& last = runs_.back();
        if (last.firstWord + last.words == firstWord && last.bits == bits) {
            last.words += words;
            return;
        }
        countBefore = last.countBefore + uint64_t{last.words} * std::popcount(last.bits);
    }
    runs_.push_back({firstWord, words, bits, countBefore});
}

uint64_t ThreadSet::countBelow(uint64_t thread) const {
    const uint64_t word = thread / 32;
    const auto after =
        std::ranges::upper_bound(runs_, word, {}, [](const Run& run) -> uint64_t { return run.firstWord; });
    if (after == runs_.begin()) return 0;
    const Run& run = *std::prev(after);
    const uint64_t whole = std::min<uint64_t>(word - run.firstWord, run.words);
    const uint32_t partial = whole < run.words ? run.bits & ((1U << thread % 32) - 1) : 0;
    return run.countBefore + whole * std::popcount(run.bits) + std::popcount(partial);
}

}  // namespace launchscope
