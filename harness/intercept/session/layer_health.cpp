#include "intercept/session/layer_health.hpp"

#include <algorithm>
#include <array>
#include <atomic>

namespace clcheck {
namespace {

struct TroubleMessages {
    using Text = std::array<char, 400>;

    std::atomic<std::uint32_t> count;
    std::array<Text, 5> texts;
};

struct HealthRecord {
    std::atomic<bool> hasLoaded;
    std::array<TroubleMessages, 2> byTrouble;
};

TroubleMessages& messagesIn(const MappedFile& file, Trouble trouble) {
    return file.as<HealthRecord>()->byTrouble.at(static_cast<std::size_t>(trouble));
}

}  // namespace

LayerHealth::LayerHealth(const Session& session) : file_(session.folder / "health", sizeof(HealthRecord)) {}

void LayerHealth::markLoaded() const {
    file_.as<HealthRecord>()->hasLoaded = true;
}

bool LayerHealth::hasLoaded() const {
    return file_.as<HealthRecord>()->hasLoaded;
}

void LayerHealth::report(Trouble trouble, const std::string& message) const {
    auto& [count, texts] = messagesIn(file_, trouble);
    TroubleMessages::Text text{};
    message.copy(text.data(), text.size() - 1);
    if (count < texts.size() && std::ranges::count(texts, text) == 0) {
        if (const std::size_t index = count++; index < texts.size()) {
            texts.at(index) = text;
        }
    }
}

std::vector<std::string> LayerHealth::messages(Trouble trouble) const {
    const auto& [count, texts] = messagesIn(file_, trouble);
    std::vector<std::string> all;
    for (std::size_t index = 0; index < std::min<std::size_t>(count, texts.size()); ++index) {
        all.emplace_back(texts.at(index).data());
    }
    return all;
}

}  // namespace clcheck
