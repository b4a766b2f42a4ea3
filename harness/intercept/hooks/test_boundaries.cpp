// What a test framework calls through the client of `clcheck attach`.

#include "intercept/hooks/host_types.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/lineage/deliveries.hpp"
#include "intercept/non_finite/sightings.hpp"

namespace clcheck::layer {
namespace {

bool closeInterval(bool isLast) {
    if (!settings().health) {
        return false;
    }
    contained([&] {
        const OwnCalls own(true);
        collectAfterWaiting();
        recordSightings();
        renewSightings();
        renewTypeLooks();
        const Model model;
        if (isLast) {
            model.checker().exit();
        }
        model->unwrittenReadSites.clear();
        model->log.saveCounts();
    });
    return true;
}

}  // namespace
}  // namespace clcheck::layer

// NOLINTBEGIN(readability-identifier-naming): the layer's exports are named as C functions.
/// Returns whether the layer is at work here, as does the next. Logs all that is known so far. What is looked at only
/// once for each place is then looked at again.
extern "C" bool clcheck_layer_end_test() {
    return clcheck::layer::closeInterval(false);
}

/// Also judges the commands that nothing has waited for.
extern "C" bool clcheck_layer_end_tests() {
    return clcheck::layer::closeInterval(true);
}

/// Gives a mark for the next.
extern "C" std::uint64_t clcheck_layer_mark_reads() {
    return clcheck::layer::LineageStep::nextOrder();
}

/// A later test may get the memory of these reads, and fill it with a reference that equals what was read.
extern "C" void clcheck_layer_forget_reads(std::uint64_t mark) {
    if (clcheck::layer::settings().health) {
        clcheck::layer::forgetDeliveriesSince(mark);
    }
}
// NOLINTEND(readability-identifier-naming)
