#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "types.hpp"
#include "view.hpp"

namespace clcheck {

/// The arguments and params of the variant that is being run, by the names in its case file.
/// A wrong name, role or element type ends the reference with a finding at the line that asked.
class Args {
public:
    /// What the buffer holds before the launch. `T` is the host's type; that of a vector's lane adds a last dimension.
    template <typename T>
    View<const T> input(std::string_view name, detail::Site site = detail::Site::here()) {
        return View<const T>(buffer(name, detail::typeTag<std::remove_const_t<T>>, false, site));
    }

    /// Where the right answer goes. It starts as zeros, or for an `inout` buffer as the input.
    /// A buffer that lies between launches is compared too, once the reference asks for it here.
    template <typename T>
    View<T> output(std::string_view name, detail::Site site = detail::Site::here()) {
        return View<T>(buffer(name, detail::typeTag<T>, true, site));
    }

    /// The same as `output`, for code that updates an `inout` buffer in place.
    template <typename T>
    View<T> inout(std::string_view name, detail::Site site = detail::Site::here()) {
        return output<T>(name, site);
    }

    /// Says that a launch must leave the buffer as `output(name)` is now. Launches count from 1. By default it is the
    /// next launch that writes the buffer, after that of the buffer's last checkpoint.
    void checkpoint(std::string_view name, std::int64_t launch = 0, detail::Site site = detail::Site::here()) {
        saveCheckpoint(name, launch, site);
    }

    /// An argument that is passed by value. A number is converted to `T`, unless `T` is an integer that cannot hold it.
    template <typename T>
    T scalar(std::string_view name, detail::Site site = detail::Site::here()) {
        T value{};
        readScalar(name, detail::typeTag<T>, &value, site);
        return value;
    }

    /// Whether the argument's elements are of type `T`, for a reference that serves variants with different types.
    template <typename T>
    bool holds(std::string_view name, detail::Site site = detail::Site::here()) {
        return hasType(name, detail::typeTag<T>, site);
    }

    /// A value from [params]. It is inline because loop conditions ask for it.
    [[nodiscard]] std::int64_t param(std::string_view name, detail::Site site = detail::Site::here()) const {
        for (const Param* entry = firstParam; entry != lastParam; ++entry) {
            if (entry->name == name) {
                return entry->value;
            }
        }
        rejectParam(name, site);
        __builtin_unreachable();
    }

protected:
    struct Param {
        std::string_view name;
        std::int64_t value;
    };

    ~Args() = default;

    const Param* firstParam = nullptr;
    const Param* lastParam = nullptr;

private:
    virtual const detail::Geometry& buffer(std::string_view name, detail::TypeTag type, bool writes,
                                           detail::Site site) = 0;
    virtual void readScalar(std::string_view name, detail::TypeTag type, void* value, detail::Site site) = 0;
    virtual bool hasType(std::string_view name, detail::TypeTag type, detail::Site site) = 0;
    [[noreturn]] virtual void rejectParam(std::string_view name, detail::Site site) const = 0;
    virtual void saveCheckpoint(std::string_view name, std::int64_t launch, detail::Site site) = 0;
};

}  // namespace clcheck

/// The function that a reference defines.
extern "C" void reference(clcheck::Args& args);
