#include <fmt/core.h>

#include "core/protocol/request.hpp"
#include "diagnose/faults/messages.hpp"

namespace clcheck {
namespace {

void describeWrongFunction(Finding& finding, const Site& site, const FaultContext& context) {
    const auto channels = static_cast<ChannelKind>(context.record.values[0]);
    const bool isFloat = channels == ChannelKind::Float;
    const bool isSigned = channels == ChannelKind::Signed;
    finding.object = site.text;
    finding.message =
        fmt::format("`{}` is undefined for `{}`, whose channels are {}", site.operation, site.text,
                    isFloat ? "floats or normalised" : (isSigned ? "signed integers" : "unsigned integers"));
    finding.help =
        fmt::format("use `{}_image{}`, or create the image with another channel type",
                    site.access == AccessKind::Read ? "read" : "write", isFloat ? "f" : (isSigned ? "i" : "ui"));
}

void describeWrongSampler(Finding& finding, const Site& site, std::string_view circumstance) {
    finding.object = site.text;
    finding.message = fmt::format("`{}` of `{}` is undefined {}", site.operation, site.text, circumstance);
}

}  // namespace

std::string namePixel(const FaultContext& context, std::uint64_t image, std::uint64_t number) {
    const auto [width, height, depth] = context.launch.imageExtents.at(image - firstImageObject);
    std::string coordinates = std::to_string(number % width);
    coordinates += height * depth > 1 ? fmt::format(", {}", number / width % height) : "";
    coordinates += depth > 1 ? fmt::format(", {}", number / width / height) : "";
    return fmt::format("pixel ({}) of `{}`", coordinates, context.object(image).name);
}

void describeImageChannels(Finding& finding, const Site& site, const FaultContext& context) {
    describeWrongFunction(finding, site, context);
}

void describeImageSign(Finding& finding, const Site& site, const FaultContext& context) {
    describeWrongFunction(finding, site, context);
}

void describeIntegerCoordinates(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    describeWrongSampler(finding, site,
                         "for integer coordinates with a sampler that is normalised, filters or repeats");
}

void describeFilteredIntegers(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    describeWrongSampler(finding, site, "with `CLK_FILTER_LINEAR`");
}

void describeUnnormalizedRepeat(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    describeWrongSampler(finding, site, "with a sampler that repeats and is not normalised");
}

}  // namespace clcheck
