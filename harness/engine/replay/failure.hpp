#pragma once

#include <fmt/core.h>

#include <string>

#include "core/support/error.hpp"
#include "diagnose/refusals/status_codes.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Does a replay that the result can do without. Gives why it has failed, or nothing.
std::string failureOf(const auto& replay) {
    try {
        replay();
        return {};
    } catch (const Error& error) {
        return error.what();
    } catch (const cl::Error& error) {
        return fmt::format("{} gave {}", error.what(), openClErrorName(error.err()));
    } catch (const std::bad_alloc&) {
        return "there is not enough memory";
    }
}

}  // namespace clcheck
