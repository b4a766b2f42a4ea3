#include "cases/references/reference_runner.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <memory>

#include "cases/references/reference_args.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

struct LibraryCloser {
    void operator()(void* handle) const { dlclose(handle); }
};

}  // namespace

Finding referenceFailure(const std::string& reason, Location location) {
    return findingOf(Rule::ReferenceCrash, std::move(location), "the reference failed: " + reason);
}

std::optional<Finding> runReference(const std::filesystem::path& library,
                                    const std::vector<ReferenceArgument>& arguments,
                                    const std::map<std::string, std::int64_t>& params) {
    const std::unique_ptr<void, LibraryCloser> handle(dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL));
    void* entry = handle ? dlsym(handle.get(), "reference") : nullptr;
    if (entry == nullptr) {
        throw Error(fmt::format("cannot load the compiled reference: {}", dlerror()));
    }
    ReferenceArgs args(arguments, params);
    try {
        reinterpret_cast<decltype(&reference)>(entry)(args);
        return std::nullopt;
    } catch (const ReferenceMisuse& misuse) {
        return referenceFailure(misuse.message, {.file = misuse.site.file, .line = misuse.site.line});
    } catch (const std::exception& exception) {
        return referenceFailure(fmt::format("it threw an exception: {}", exception.what()));
    } catch (...) {
        return referenceFailure("it threw an exception");
    }
}

}  // namespace clcheck
