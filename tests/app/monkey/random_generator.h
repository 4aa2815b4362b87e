#pragma once

#include <QList>

#include "mutation.h"

namespace launchscope::monkey {

/// The single seeded source of the monkey test's random choices.
class RandomGenerator : public Mutator {
public:
    using Mutator::Mutator;

    int getRandomInRange(int minValue, int maxValue) {
        return minValue + int(getRandomBelow(maxValue - minValue + 1));
    }
    bool isChanceOneIn(int denominator) { return getRandomBelow(denominator) == 0; }

    /// Returns a random item, or a default-constructed one if `items` is empty.
    template <class Item>
    Item chooseFrom(const QList<Item>& items) {
        return items.value(qsizetype(getRandomBelow(items.size())));
    }
};

}  // namespace launchscope::monkey
