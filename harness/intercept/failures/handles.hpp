#pragma once

#include <span>

#include "diagnose/refusals/diagnosis.hpp"
#include "intercept/model/objects.hpp"

namespace clcheck::host {

/// An argument of a call that is, or lists, OpenCL objects.
struct HandleArgument {
    ObjectType type = ObjectType::Context;
    unsigned position = 0;  ///< From 1.
    const void* handle = nullptr;
    bool isList = false;
    const void* const* list = nullptr;
    std::size_t count = 0;

    [[nodiscard]] std::span<const void* const> handles() const {
        return isList ? std::span(list, list == nullptr ? 0 : count) : std::span(&handle, 1);
    }
};

/// The latest call that failed to create an object, by its type. Such a call gives null.
using FailedCreations = std::map<ObjectType, CallSite>;

cl_int invalidStatusOf(ObjectType type);

/// Null handles, handles of the wrong type or context, and lists that disagree with their counts.
void diagnoseHandles(Diagnosis& diagnosis, std::span<const HandleArgument> arguments, const ObjectTable& objects,
                     const FailedCreations& failedCreations);

}  // namespace clcheck::host
