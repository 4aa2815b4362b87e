#include "serialization/packet.h"

#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include <zstd.h>

#include "support/host.h"
#include "support/text.h"

namespace launchscope::record {
namespace {

static_assert(std::endian::native == std::endian::little,
              "Lengths and values are stored in native byte order.");

constexpr int kWindowLog = 21;
constexpr size_t kMaxSectionCount = 1'000'000;
constexpr uint64_t kBytesBetweenChecks = uint64_t{64} << 20;

class Decompressor {
public:
    explicit Decompressor(std::string_view frame) : in_{frame.data(), frame.size(), 0} {
        if (!context_) throw std::bad_alloc();
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kWindowLog);
    }

    /// Returns `count` bytes, or fewer at the end of the frame.
    std::string take(uint64_t count) {
        std::string bytes;
        while (bytes.size() < count && !ended_) {
            ZSTD_outBuffer out{chunk_.data(), std::min<uint64_t>(chunk_.size(), count - bytes.size()), 0};
            const size_t before = in_.pos;
            const size_t status = ZSTD_decompressStream(context_.get(), &out, &in_);
            if (ZSTD_isError(status) != 0)
                throw CorruptDataError("its compressed data or its checksum is invalid");
            ended_ = status == 0;
            require(ended_ || out.pos != 0 || in_.pos != before, "it is truncated");
            require(!ended_ || in_.pos == in_.size, "other bytes follow its end");
            bytes.append(chunk_.data(), out.pos);
            countBytes(out.pos);
        }
        return bytes;
    }

private:
    void countBytes(uint64_t bytes) {
        const uint64_t checks = total_ / kBytesBetweenChecks;
        total_ += bytes;
        // A growing string needs twice its size while it reallocates, and its decoded form needs as much
        // again.
        if (total_ / kBytesBetweenChecks != checks) requireHostMemory(3 * total_, "It");
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    ZSTD_inBuffer in_;
    std::vector<char> chunk_ = std::vector<char>(ZSTD_DStreamOutSize());
    uint64_t total_ = 0;
    bool ended_ = false;
};

}  // namespace

void pack(const Packet& packet, const std::function<void(std::string_view)>& sink) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    uint64_t total = 0;
    for (const std::string& section : packet) total += sizeof total + section.size();
    ZSTD_CCtx_setPledgedSrcSize(context.get(), total);  // A small packet then gets small tables.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, kWindowLog);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::vector<char> chunk(ZSTD_CStreamOutSize());
    const auto compress = [&](const void* data, size_t size, ZSTD_EndDirective directive) {
        ZSTD_inBuffer in{data, size, 0};
        for (size_t left = 1; directive == ZSTD_e_end ? left != 0 : in.pos < in.size;) {
            ZSTD_outBuffer out{chunk.data(), chunk.size(), 0};
            left = ZSTD_compressStream2(context.get(), &out, &in, directive);
            if (ZSTD_isError(left) != 0)
                throw std::runtime_error(formatText("Compressing failed: {}.", ZSTD_getErrorName(left)));
            sink({chunk.data(), out.pos});
        }
    };
    for (const std::string& section : packet) {
        const uint64_t length = section.size();
        compress(&length, sizeof length, ZSTD_e_continue);
        compress(section.data(), length, ZSTD_e_continue);
    }
    compress(nullptr, 0, ZSTD_e_end);
}

Packet unpack(std::string_view frame) {
    Decompressor decompressor(frame);
    Packet packet;
    uint64_t length = 0;
    for (std::string head; !(head = decompressor.take(sizeof length)).empty();) {
        require(head.size() == sizeof length && packet.size() < kMaxSectionCount,
                "a section header is incomplete, or there are too many sections");
        std::memcpy(&length, head.data(), sizeof length);
        require(!packet.empty() || length <= kMaxSummaryBytes, "its summary is larger than 64 MiB");
        packet.push_back(decompressor.take(length));
        require(packet.back().size() == length, "a section is shorter than its declared length");
    }
    require(!packet.empty(), "it has no sections");
    return packet;
}

}  // namespace launchscope::record
