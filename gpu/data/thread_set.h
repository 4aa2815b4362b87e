#pragma once

#include <cstdint>
#include <vector>

#include "data/launch.h"

namespace launchscope {

/// A bitmap over thread ids, in which equal neighbouring words are stored once. So "all past the millionth"
/// and "every odd one" are both small.
class ThreadSet {
public:
    /// Neighbouring words with the same bits.
    struct Run {
        uint32_t firstWord = 0;
        uint32_t words = 0;
        uint32_t bits = 0;
        uint64_t countBefore = 0;

        bool operator==(const Run&) const = default;
    };

    /// Bit b of `bits` is thread 32 * word + b. Words come in rising order; a word added again gains bits.
    void appendWord(uint32_t word, uint32_t bits);

    /// `firstWord` must be greater than the last word of this set.
    void appendWords(uint32_t firstWord, uint32_t words, uint32_t bits);

    /// Adds all of `later`, whose first word must not lie before this set's last.
    void append(const ThreadSet& later);

    uint64_t count() const { return countBelow(uint64_t{1} << 32); }
    uint64_t count(ThreadRange threads) const { return countBelow(threads.end) - countBelow(threads.begin); }
    bool contains(ThreadId thread) const { return count({thread, uint64_t{thread} + 1}) != 0; }

    const std::vector<Run>& runs() const { return runs_; }

    bool operator==(const ThreadSet&) const = default;

private:
    uint64_t countBelow(uint64_t thread) const;

    std::vector<Run> runs_;
};

}  // namespace launchscope
