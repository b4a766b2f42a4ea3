// The reads and writes of an image that the specification leaves undefined wherever they lie.

#include "compiler/checks/checks.hpp"
#include "compiler/checks/image_observer.hpp"

namespace clcheck {
namespace {

ChannelKind channelsExpectedBy(const std::string& function) {
    if (function.ends_with("ui")) {
        return ChannelKind::Unsigned;
    }
    return function.ends_with('i') ? ChannelKind::Signed : ChannelKind::Float;
}

class ImageUseCheck : public ImageObserver {
public:
    using ImageObserver::ImageObserver;

private:
    void onImageAccess(const ImageAccess& access) override {
        const ChannelKind expected = channelsExpectedBy(access.call.builtin.name);
        for (const ChannelKind wrong : {ChannelKind::Float, ChannelKind::Signed, ChannelKind::Unsigned}) {
            const bool differsInSign = wrong != ChannelKind::Float && expected != ChannelKind::Float;
            if (wrong != expected) {
                const auto hasThem = [&](unsigned index) {
                    return factsOfArgument(index).channels == wrong ? "true" : "false";
                };
                reportIf(ofImage(access.image, hasThem), differsInSign ? Rule::ImageSign : Rule::ImageChannels, access,
                         static_cast<unsigned>(wrong));
            }
        }
        if (access.sampler == nullptr) {
            return;
        }
        const auto reportSampler = [&](Rule rule, const std::function<bool(const SamplerModes&)>& isWrong) {
            reportIf(ofSampler(access.sampler, isWrong), rule, access);
        };
        if (!access.coordinates().type->hasFloatingRepresentation()) {
            reportSampler(Rule::IntegerCoordinates, [](const SamplerModes& modes) {
                return modes.isNormalized || modes.isLinear || modes.repeats;
            });
            return;
        }
        reportSampler(Rule::UnnormalizedRepeat,
                      [](const SamplerModes& modes) { return modes.repeats && !modes.isNormalized; });
        if (expected != ChannelKind::Float) {
            reportSampler(Rule::FilteredIntegers, &SamplerModes::isLinear);
        }
    }

    /// The call still takes place, since a device may well do what was meant.
    void reportIf(const std::string& condition, Rule rule, const ImageAccess& access, unsigned value = 0) {
        if (condition != "false" && rewriter.checks(rule)) {
            access.call.steps.add(
                rewriter.require("!" + condition, siteOf(rule, access), access.call.at, {std::to_string(value)}));
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkImageUse(Rewriter& rewriter) {
    return std::make_unique<ImageUseCheck>(rewriter);
}

}  // namespace clcheck
