#pragma once

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace launchscope {

/// Returns `defaultCount`, multiplied by the environment variable LAUNCHSCOPE_ROUNDS if it is set.
inline int getIterationCount(int defaultCount) {
    const char* factor = std::getenv("LAUNCHSCOPE_ROUNDS");
    return defaultCount * (factor != nullptr ? std::stoi(factor) : 1);
}

/// Seeded mutations of text and bytes, for fuzzing the file and stream readers.
class Mutator {
public:
    explicit Mutator(uint64_t seed) : random_(seed) {}

    uint64_t getRandomBelow(uint64_t end) { return end == 0 ? 0 : random_() % end; }

    /// Replaces a random number in `text` with an edge-case value.
    void mutateNumber(std::string& text) {
        static const std::vector<std::string> numbers{"0",
                                                      "1",
                                                      "2",
                                                      "3",
                                                      "-1",
                                                      "7",
                                                      "33",
                                                      "255",
                                                      "1025",
                                                      "70000",
                                                      "2147483647",
                                                      "4294967295",
                                                      "4294967296",
                                                      "1e30",
                                                      "0.5",
                                                      "null",
                                                      "18446744073709551615"};
        const size_t first = text.find_first_of(kDigits, getRandomBelow(text.size()));
        if (first == std::string::npos) return;
        const size_t begin = text.find_last_not_of(kDigits, first) + 1;
        text.replace(begin, text.find_first_not_of(kDigits, first) - begin,
                     numbers[getRandomBelow(numbers.size())]);
    }

    void mutateBytes(std::string& bytes) {
        if (bytes.empty()) return;
        const size_t offset = getRandomBelow(bytes.size());
        switch (getRandomBelow(6)) {
            case 0: bytes.resize(offset); break;
            case 1: bytes.erase(offset, getRandomBelow(20)); break;
            case 2:
                bytes.insert(offset, bytes.substr(getRandomBelow(bytes.size()), getRandomBelow(40)));
                break;
            case 3: bytes[offset] = "\n\r\t ,;.\"#:-x{}"[getRandomBelow(15)]; break;
            default: bytes[offset] = static_cast<char>(getRandomBelow(256));
        }
    }

    std::string mutate(std::string text) {
        for (uint64_t remainingCount = getRandomBelow(3) + 1; remainingCount != 0; --remainingCount) {
            if (getRandomBelow(2) == 0) {
                mutateNumber(text);
            } else {
                mutateBytes(text);
            }
        }
        return text;
    }

private:
    static constexpr const char* kDigits = "0123456789";
    std::mt19937_64 random_;
};

}  // namespace launchscope
