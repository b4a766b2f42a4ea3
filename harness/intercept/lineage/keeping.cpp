#include "intercept/lineage/keeping.hpp"

#include <atomic>

#include "core/support/error.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/layer/results.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

std::atomic<bool> hasExpectations = false;

}  // namespace

bool keepsLineage() {
    return settings().session.keepsLineages || hasExpectations;
}

void startKeepingLineage() {
    hasExpectations = true;
}

std::string obstacleTo(const std::function<void()>& work) {
    try {
        work();
        return {};
    } catch (const UnsupportedArgument& reason) {
        return reason.what();
    } catch (const Error& reason) {
        return reason.what();
    } catch (const cl::Error& failure) {
        return inWords(failure);
    }
}

}  // namespace clcheck::layer
