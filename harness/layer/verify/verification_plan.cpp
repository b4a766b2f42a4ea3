#include "layer/verify/verification_plan.hpp"

#include <algorithm>
#include <bit>

namespace clcheck::layer {
namespace {

constexpr unsigned firstComparisons = 3;
constexpr std::size_t mostForms = 32;

std::vector<bool> zeroScalarsOf(const std::vector<Argument>& arguments) {
    std::vector<bool> zeros;
    for (const Argument& argument : arguments) {
        if (const auto* value = std::get_if<ValueArgument>(&argument)) {
            zeros.push_back(std::ranges::all_of(value->bytes, [](std::byte byte) { return byte == std::byte{0}; }));
        }
    }
    return zeros;
}

}  // namespace

void VerificationPlan::startAnew() {
    const std::lock_guard lock(mutex_);
    for (Form& form : forms_) {
        form.launches = 0;
        form.comparisons = 0;
    }
}

VerificationPlan::Form* VerificationPlan::formIfDue(const LaunchShape& shape) {
    if (isReported) {
        return nullptr;
    }
    const std::vector<bool> zeros = zeroScalarsOf(shape.arguments);
    const std::lock_guard lock(mutex_);
    auto found = std::ranges::find_if(
        forms_, [&](const Form& known) { return known.zeroScalars == zeros && known.specialization == shape.narrow; });
    if (found == forms_.end() && forms_.size() < mostForms) {
        Form& added = forms_.emplace_back();
        added.specialization = shape.narrow;
        added.zeroScalars = zeros;
        found = std::prev(forms_.end());
    }
    Form& form = found == forms_.end() ? forms_.back() : *found;
    const std::uint64_t number = ++form.launches;
    // A faulty launch cannot be compared, and trying costs it a second run.
    const bool isEarly =
        form.comparisons < firstComparisons && (number <= firstComparisons || std::has_single_bit(number));
    constexpr int bitsPerStep = 4;
    const bool isSample = std::has_single_bit(number) && std::countr_zero(number) % bitsPerStep == 0;
    return isEarly || isSample ? &form : nullptr;
}

}  // namespace clcheck::layer
