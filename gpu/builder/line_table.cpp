#include "builder/line_table.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace launchscope::builder {
namespace {

/// The linker moves the sequences of discarded functions to address 0.
constexpr uint64_t kMinCodeAddress = 0x10000;

/// Returns the decimal or hexadecimal number that follows `marker` at or after `from`, or 0.
uint64_t readNumberAfter(std::string_view text, std::string_view marker, size_t from = 0) {
    const size_t offset = text.find(marker, from);
    if (offset == std::string_view::npos) return 0;
    text.remove_prefix(offset + marker.size());
    const bool isHexadecimal = text.starts_with("0x");
    if (isHexadecimal) text.remove_prefix(2);
    uint64_t number = 0;
    std::from_chars(text.begin(), text.end(), number, isHexadecimal ? 16 : 10);
    return number;
}

class LineProgramReader {
public:
    explicit LineProgramReader(std::span<const std::string> sourcePaths) : sourcePaths_(sourcePaths) {}

    void readLine(std::string_view text) {
        if (text.starts_with("  [0x")) {
            readStatement(text.substr(std::min(text.size(), text.find("]  ") + 3)));
        } else if (text.starts_with(" The Directory Table")) {
            directories_.clear();
            sourceIndices_.clear();
            isInFileTable_ = false;
        } else if (text.starts_with(" The File Name Table")) {
            isInFileTable_ = true;
        } else if (const uint64_t index = readNumberAfter(text, "  "); index != 0 && text.contains('\t')) {
            readTableRow(index, text);
        }
    }

    std::vector<LineTableEntry> getEntries() const {
        std::vector<LineTableEntry> entries;
        for (const auto& [address, location] : locations_) {
            if (location != (entries.empty() ? SourceLine{} : entries.back().location))
                entries.push_back({address, location});
        }
        return entries;
    }

private:
    void readTableRow(uint64_t index, std::string_view text) {
        const std::filesystem::path name = text.substr(text.rfind('\t') + 1);
        if (!isInFileTable_) {
            directories_[index] = name;
            return;
        }
        const std::string path = (directories_[readNumberAfter(text, "\t")] / name).lexically_normal();
        if (const auto source = std::ranges::find(sourcePaths_, path); source != sourcePaths_.end())
            sourceIndices_[index] = source - sourcePaths_.begin();
    }

    void readStatement(std::string_view text) {
        if (text.starts_with("Special opcode")) {
            address_ = readNumberAfter(text, " to ");
            line_ = static_cast<int>(readNumberAfter(text, " to ", text.find("Line by")));
            addRow();
        } else if (text.starts_with("Copy")) {
            addRow();
        } else if (text.starts_with("Advance PC")) {
            address_ = readNumberAfter(text, " to ");
        } else if (text.starts_with("Advance Line")) {
            line_ = static_cast<int>(readNumberAfter(text, " to "));
        } else if (text.starts_with("Set File Name")) {
            file_ = readNumberAfter(text, " entry ");
        } else if (text.contains("set Address")) {
            address_ = readNumberAfter(text, " to ");
            isDiscarded_ = address_ < kMinCodeAddress;
        } else if (text.contains("End of Sequence")) {
            if (!isDiscarded_) locations_.try_emplace(address_);  // Another sequence may begin here.
            file_ = 1;
            line_ = 1;
        }
    }

    void addRow() {
        if (isDiscarded_) return;
        const auto source = sourceIndices_.find(file_);
        locations_[address_] =
            source == sourceIndices_.end() ? SourceLine{} : SourceLine{source->second, line_};
    }

    std::span<const std::string> sourcePaths_;
    std::map<uint64_t, std::filesystem::path> directories_;
    std::map<uint64_t, uint32_t> sourceIndices_;  ///< By DWARF file number.
    std::map<uint64_t, SourceLine> locations_;    ///< By address.
    bool isInFileTable_ = false;
    bool isDiscarded_ = false;
    uint64_t address_ = 0;
    uint64_t file_ = 1;
    int line_ = 1;
};

}  // namespace

std::vector<LineTableEntry> parseLineTable(std::string_view dump, std::span<const std::string> sourcePaths) {
    LineProgramReader reader(sourcePaths);
    while (!dump.empty()) {
        const std::string_view line = dump.substr(0, dump.find('\n'));
        reader.readLine(line);
        dump.remove_prefix(std::min(dump.size(), line.size() + 1));
    }
    return reader.getEntries();
}

}  // namespace launchscope::builder
