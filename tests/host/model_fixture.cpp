#include "model_fixture.hpp"

namespace clcheck::host {

std::optional<HostBlock> OneBlock::blockAt(std::size_t address) {
    return span().contains(address) ? std::optional(HostBlock{.span = span()}) : std::nullopt;
}

void OneBlock::unwatch(std::size_t /*block*/, bool isFreed) {
    isWatched = false;
    isReallyFreed = isFreed;
}

const void* ModelTest::create(ObjectType type, decltype(Object::details) details, const void* parent) {
    const auto* handle = reinterpret_cast<const void*>(++handles_);
    checker.objects().create(type, handle, {}, checker.objects().find(parent))->details = std::move(details);
    return handle;
}

const void* ModelTest::newUserEvent() {
    const auto userEvent = std::make_shared<Command>(Command{.tick = Tick::ofNewBlocker()});
    userEvent->clock.add(userEvent->tick);
    return create(ObjectType::Event, userEvent);
}

const void* ModelTest::enqueue(Request request, const std::vector<const void*>& waitList) {
    request.waitList = waitList;
    Attempt attempt = checker.begin(request);
    checker.end(request, attempt, true);
    lastLaunch = attempt.launch;
    return create(ObjectType::Event, attempt.command);
}

const void* ModelTest::touch(const void* queue, Touch::Way way, Span span, const std::vector<const void*>& waitList) {
    return enqueue({.queue = queue, .touches = {{buffer, way, Region(span)}}}, waitList);
}

std::vector<std::string> ModelTest::takeRules() {
    std::vector<std::string> rules;
    for (const Finding& finding : std::exchange(findings, {})) {
        rules.push_back(idOf(*finding.rule));
    }
    return rules;
}

}  // namespace clcheck::host
