#include "cases/references/reference_args.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/support/text.hpp"
#include "diagnose/compare/scalar_types.hpp"

namespace clcheck {
namespace {

const Array& contentsOf(const ReferenceArgument& argument) {
    return argument.input != nullptr ? *argument.input : *argument.output;
}

std::string cppTypeOf(ElementType type) {
    std::string scalar(nameOf(type.scalar));
    if (type.scalar == Scalar::Half) {
        scalar = "clcheck::Half";
    } else if (!isFloating(type.scalar)) {
        scalar = fmt::format("std::{}int{}_t", isSignedInteger(type.scalar) ? "" : "u", 8 * sizeOf(type.scalar));
    }
    return type.lanes == 1 ? scalar : fmt::format("clcheck::Vector<{}, {}>", scalar, type.lanes);
}

bool isTypeOf(const ReferenceArgument& argument, detail::TypeTag type) {
    const Array& array = contentsOf(argument);
    if (!argument.layout.fields.empty()) {
        return type.scalar == nullptr && type.size == array.shape.back();
    }
    return type.scalar != nullptr && nameOf(array.type.scalar) == type.scalar &&
           (type.lanes == array.type.lanes || type.lanes == 1);
}

[[noreturn]] void rejectType(const ReferenceArgument& argument, detail::TypeTag type, detail::Site site) {
    const Array& array = contentsOf(argument);
    const std::string asked =
        type.scalar == nullptr ? fmt::format("a struct of {} bytes", type.size)
                               : fmt::format("`{}{}`", type.scalar, type.lanes == 1 ? "" : std::to_string(type.lanes));
    const std::string held = argument.layout.fields.empty()
                                 ? fmt::format("`{}`: use {}", array.type.name(), cppTypeOf(array.type))
                                 : fmt::format("a struct of {} bytes", array.shape.back());
    throw ReferenceMisuse{
        fmt::format("it asks for `{}` as {}, but its type in the case is {}", argument.name, asked, held), site};
}

/// A long double holds every value of every OpenCL scalar.
template <typename T>
bool storeConverted(long double number, void* destination) {
    if constexpr (std::is_integral_v<T>) {
        if (number != std::trunc(number) || number < std::numeric_limits<T>::min() ||
            number > std::numeric_limits<T>::max()) {
            return false;
        }
    }
    const auto converted = static_cast<T>(number);
    std::memcpy(destination, &converted, sizeof converted);
    return true;
}

template <typename Named>
std::string namesOf(const std::vector<Named>& entries) {
    std::string names;
    for (const Named& entry : entries) {
        names += fmt::format("{}`{}`", names.empty() ? "" : ", ", entry.name);
    }
    return names.empty() ? "none" : names;
}

/// From 0. `number` counts from 1, and 0 asks for the next.
std::size_t launchOfCheckpoint(const ReferenceArgument& argument, std::int64_t number, detail::Site site) {
    const auto& [writers, isAskedFor, checkpoints, unheld] = *argument.history;
    if (number != 0) {
        if (number < 0 || !std::ranges::binary_search(writers, static_cast<std::size_t>(number - 1))) {
            throw ReferenceMisuse{
                fmt::format("launch {} does not write `{}`; the first that does is {}, and the last {}", number,
                            argument.name, writers.front() + 1, writers.back() + 1),
                site};
        }
        return number - 1;
    }
    const auto next =
        checkpoints.empty() ? writers.begin() : std::ranges::upper_bound(writers, checkpoints.rbegin()->first);
    if (next == writers.end()) {
        throw ReferenceMisuse{fmt::format("one checkpoint too many: `{}` is written {}, last by launch {}",
                                          argument.name, counted(writers.size(), "time"), writers.back() + 1),
                              site};
    }
    return *next;
}

}  // namespace

ReferenceArgs::ReferenceArgs(const std::vector<ReferenceArgument>& arguments,
                             const std::map<std::string, std::int64_t>& params)
    : arguments_(arguments) {
    for (const auto& [name, value] : params) {
        params_.push_back({name, value});
    }
    firstParam = params_.data();
    lastParam = params_.data() + params_.size();
}

const ReferenceArgument& ReferenceArgs::find(std::string_view name, detail::Site site) const {
    for (const ReferenceArgument& argument : arguments_) {
        if (argument.name == name) {
            return argument;
        }
    }
    throw ReferenceMisuse{fmt::format("no buffer or scalar is called `{}`; the case has {}", name, namesOf(arguments_)),
                          site};
}

const ReferenceArgument& ReferenceArgs::findScalar(std::string_view name, detail::Site site) const {
    const ReferenceArgument& argument = find(name, site);
    if (!argument.isScalar) {
        throw ReferenceMisuse{fmt::format("`{}` is a buffer: use args.input or args.output", name), site};
    }
    return argument;
}

const ReferenceArgument& ReferenceArgs::findBuffer(std::string_view name, bool writes, detail::Site site) {
    const ReferenceArgument& argument = find(name, site);
    if (argument.isScalar) {
        throw ReferenceMisuse{fmt::format("`{}` is not a buffer: use args.scalar", name), site};
    }
    if ((writes ? argument.output : argument.input) == nullptr) {
        throw ReferenceMisuse{
            writes ? fmt::format("`{}` is not an output: its role in the case is \"in\", and no launch writes it", name)
                   : fmt::format("`{}` is not an input: it starts uninitialised; use args.output", name),
            site};
    }
    if (writes && argument.history != nullptr) {
        argument.history->isAskedFor = true;
    }
    return argument;
}

void ReferenceArgs::saveCheckpoint(std::string_view name, std::int64_t launch, detail::Site site) {
    constexpr std::size_t mostGibibytes = 4;
    const ReferenceArgument& argument = findBuffer(name, true, site);
    if (argument.history == nullptr || argument.history->writers.empty()) {
        throw ReferenceMisuse{fmt::format("`{}` can have no checkpoint: no launch writes it", name), site};
    }
    const std::size_t writer = launchOfCheckpoint(argument, launch, site);
    checkpointBytes_ += argument.output->bytes.size();
    if (checkpointBytes_ > mostGibibytes << 30) {
        throw ReferenceMisuse{fmt::format("its checkpoints take more than the limit of {} GiB", mostGibibytes), site};
    }
    argument.history->checkpoints[writer] = argument.output->bytes;
}

const detail::Geometry& ReferenceArgs::buffer(std::string_view name, detail::TypeTag type, bool writes,
                                              detail::Site site) {
    const ReferenceArgument& argument = findBuffer(name, writes, site);
    const Array* array = writes ? argument.output : argument.input;
    if (!isTypeOf(argument, type)) {
        rejectType(argument, type, site);
    }
    const bool byLane = type.lanes != array->type.lanes;
    return views_.try_emplace({&argument, array, byLane}, argument.name, *array, argument.layout, byLane).first->second;
}

void ReferenceArgs::readScalar(std::string_view name, detail::TypeTag type, void* value, detail::Site site) {
    const ReferenceArgument& argument = findScalar(name, site);
    const Array& array = contentsOf(argument);
    if (isTypeOf(argument, type) && type.size == array.bytes.size()) {
        std::memcpy(value, array.bytes.data(), type.size);
        return;
    }
    if (type.scalar == nullptr || type.lanes != 1 || array.type.lanes != 1 || !argument.layout.fields.empty()) {
        rejectType(argument, type, site);
    }
    const long double number = withTypeOf(array.type.scalar, [&](auto zero) {
        return static_cast<long double>(loadAs<decltype(zero)>(array.bytes.data()));
    });
    if (!withTypeOf(parseElementType(type.scalar)->scalar,
                    [&](auto zero) { return storeConverted<decltype(zero)>(number, value); })) {
        rejectType(argument, type, site);
    }
}

bool ReferenceArgs::hasType(std::string_view name, detail::TypeTag type, detail::Site site) {
    return isTypeOf(find(name, site), type);
}

void ReferenceArgs::rejectParam(std::string_view name, detail::Site site) const {
    throw ReferenceMisuse{fmt::format("no param is called `{}`; the case has {}", name, namesOf(params_)), site};
}

}  // namespace clcheck
