#include "intercept/rules/lifetime_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intercept/rules/wording.hpp"

namespace clcheck::host {
namespace {

Finding withLifetime(Finding finding, const Object& object) {
    finding.notes = {{"its last reference is released here", object.released.location()},
                     {"it is created here", object.created.location()}};
    finding.origin =
        originOf(Mistake::EarlyRelease, object.released.location(), {}, {withArticle(nounOf(object.type))});
    return finding;
}

}  // namespace

Finding useAfterRelease(const Object& object, std::string_view function, CallSite site) {
    return withLifetime(
        findingOf(Rule::UseAfterRelease, site.location(),
                  Sentence("{} is given {} that has been released", function, withArticle(nounOf(object.type)))),
        object);
}

Finding extraRelease(const Object& object, std::string_view function, CallSite site) {
    return withLifetime(findingOf(Rule::ExtraRelease, site.location(),
                                  Sentence("{} releases {} once too often: the program has no reference left", function,
                                           withArticle(nounOf(object.type)))),
                        object);
}

Finding releasedArgument(const Object& object, const std::string& kernel, const std::string& parameter, CallSite site) {
    return withLifetime(findingOf(Rule::ReleasedArgument, site.location(),
                                  Sentence("`{}` is launched with {} set to {} that has been released", kernel,
                                           parameter, withArticle(nounOf(object.type)))),
                        object);
}

std::optional<Finding> checkReleaseBehindUserEvent(const Memory& memory, CallSite site) {
    const auto& accesses = memory.storage->outstanding;
    const auto held = std::ranges::find_if(accesses, [&](const AccessPointer& access) {
        return access->command->clock.awaitsUserEvent() && access->region.hull().overlaps(memory.span);
    });
    if (held == accesses.end()) {
        return std::nullopt;
    }
    const Command& user = *(*held)->command;
    Finding finding =
        findingOf(Rule::ReleasedBeforeUserEvent, site.location(),
                  Sentence("{} is released while {}, which uses it, waits for a user event that is not set yet",
                           withArticle(nounOf(memory)), user.name()));
    finding.notes = {{"that command is enqueued here", user.site.location()}};
    return finding;
}

}  // namespace clcheck::host
