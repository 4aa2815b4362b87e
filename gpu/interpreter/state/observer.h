#pragma once

#include <algorithm>
#include <vector>

#include "execution/execution_result.h"
#include "interpreter/state/memory.h"
#include "interpreter/state/warp.h"

namespace launchscope::interpreter {

/// The region index of a fault that concerns no region.
constexpr uint32_t kNoRegion = ~0U;

/// One warp's in-bounds access to one region, after the data has moved.
struct MemoryAccess {
    uint32_t site;  ///< Index into Kernel::sites.
    const Target& target;
    const Warp& warp;
    const Lanes<uint64_t>& offsets;  ///< In bytes from the start of the region, by lane.
    Mask mask;
};

/// Receives the events of the blocks that one worker thread runs. The interpreter only executes: every trace,
/// count and check is an observer. Frequent events go only to the observers that subscribe to them.
class Observer {
public:
    enum class OpSubscription { None, Branches, All };

    virtual ~Observer() = default;

    virtual OpSubscription getOpSubscription() const { return OpSubscription::None; }
    virtual bool isSubscribedToRegion(const Region& /*region*/) const { return false; }

    /// `active` lanes have reached `op`, and its predicate lets `running` execute it.
    virtual void onOp(const Op& /*op*/, const Warp& /*warp*/, Mask /*active*/, Mask /*running*/) {}
    virtual void onMemoryAccess(const MemoryAccess& /*access*/) {}

    /// Lanes accessed the margin around a buffer. `access.offsets` are indices into BufferTrace::outside.
    virtual void onMarginAccess(const MemoryAccess& /*access*/) {}

    virtual void onBlockBegin(uint64_t /*blockIndex*/, ThreadId /*firstThread*/) {}
    virtual void onBlockBarrier() {}
    virtual void onWarpBarrier(uint32_t /*warpIndex*/, Mask /*members*/) {}
    virtual void onBlockEnd() {}
    virtual void onFault(uint32_t /*instruction*/, const Fault& /*fault*/, uint32_t /*region*/) {}

    /// `format` and `arguments` are generic addresses.
    virtual void onPrintf(const Warp& /*warp*/, uint32_t /*lane*/, uint64_t /*format*/,
                          uint64_t /*arguments*/) {}
};

/// Dispatches events to observers, which must outlive it.
class ObserverList {
public:
    ObserverList(const Memory& memory, std::vector<Observer*> observers) : observers_(std::move(observers)) {
        for (const Region& region : memory.getRegions()) {
            std::ranges::copy_if(
                observers_, std::back_inserter(regionSubscribers_.emplace_back()),
                [&](const Observer* observer) { return observer->isSubscribedToRegion(region); });
        }
        for (const Observer* observer : observers_)
            opSubscription_ = std::max(opSubscription_, observer->getOpSubscription());
    }

    /// Returns the widest subscription of any observer.
    Observer::OpSubscription getOpSubscription() const { return opSubscription_; }

    void notifyOp(const Op& op, const Warp& warp, Mask active, Mask running) const {
        using enum Observer::OpSubscription;
        for (Observer* observer : observers_) {
            if (observer->getOpSubscription() >= (op.flow == Flow::Branch ? Branches : All))
                observer->onOp(op, warp, active, running);
        }
    }

    [[gnu::always_inline]] void notifyMemoryAccess(const MemoryAccess& access) const {
        for (Observer* observer : regionSubscribers_[access.target.region]) observer->onMemoryAccess(access);
    }

    void notifyFault(uint32_t instruction, const Fault& fault, uint32_t region = kNoRegion) const {
        notify(&Observer::onFault, instruction, fault, region);
    }

    /// Calls the member function `event` of every observer.
    template <class Event, class... Arguments>
    void notify(Event event, const Arguments&... arguments) const {
        for (Observer* observer : observers_) (observer->*event)(arguments...);
    }

private:
    std::vector<Observer*> observers_;
    std::vector<std::vector<Observer*>> regionSubscribers_;  ///< By region index.
    Observer::OpSubscription opSubscription_ = Observer::OpSubscription::None;
};

}  // namespace launchscope::interpreter
