#include "tools/explore/ration.hpp"

#include <algorithm>

#include "tools/explore/trial_plan.hpp"
#include "tools/run/built_variant.hpp"

namespace clcheck {
namespace {

std::string allBuildsOf(const Variant& variant) {
    return buildKeyOf(variant) + (variant.referenceVariant ? buildKeyOf(*variant.referenceVariant) : "");
}

}  // namespace

/// Loops nest, so the sizes multiply.
double Ration::sizeOf(const Variant& variant) const {
    double product = 1;
    for (const SearchedParam& searched : space_.params()) {
        const auto value =
            static_cast<double>(std::ranges::find(variant.params, searched.param.name, &Param::name)->value);
        product *= searched.isSize ? std::max(value, 1.0) : 1;
    }
    return std::max(product, bulkOf(variant));
}

double Ration::priceOf(const Variant& variant) const {
    return sizeOf(variant) * stepsPerSize_ + (builds_.contains(allBuildsOf(variant)) ? 0 : stepsOfBuild + cheap_);
}

bool Ration::admits(const Variant& variant, double price) const {
    return isCheap(price) ||
           (price <= ceiling_ && bulkOf(variant) <= std::max(largestBulk, 4 * bulkOf(space_.original())));
}

double Ration::secondsFor(double price) {
    return 2 + price / stepsOfAnyInput / 100;
}

double Ration::charge(const Variant& variant, const TrialOutcome& outcome) {
    double steps = bulkOf(variant);
    for (const LineCoverage& line : outcome.coverage) {
        steps += static_cast<double>(line.count);
    }
    if (const double size = sizeOf(variant); size >= largestSize_ / 4 && !outcome.coverage.empty()) {
        stepsPerSize_ = std::max(steps / size, size > 2 * largestSize_ ? 0 : stepsPerSize_ / 2);
        largestSize_ = std::max(largestSize_, size);
    }
    const bool isFirst = builds_.empty();
    const bool isBuilt = !builds_.insert(allBuildsOf(variant)).second || isFirst;
    cheap_ = isFirst ? std::max(2 * stepsOfAnyInput, 2 * steps) : cheap_;
    credit_ += isCheap(steps) && isBuilt ? std::max(stepsOfAnyInput, steps) : -steps - (isBuilt ? 0 : stepsOfBuild);
    credit_ = std::max(credit_, 0.0);
    return steps;
}

}  // namespace clcheck
