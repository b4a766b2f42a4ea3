#include "compiler/analysis/value_types.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/image_observer.hpp"
#include "compiler/rewrite/kernel_entry.hpp"

namespace clcheck {
namespace {

class ImageBoundsCheck : public ImageObserver {
public:
    using ImageObserver::ImageObserver;

    void setUp(KernelEntry& entry) override {
        ImageObserver::setUp(entry);
        for (const unsigned index : widthsFromHost_) {
            entry.field("int", fmt::format("width{}", index),
                        entry.parameter(KernelEntry::Role::ImageWidth, "int ", index));
        }
    }

private:
    void onImageAccess(const ImageAccess& access) override {
        BuiltinCall& call = access.call;
        const std::string isBounded =
            access.sampler == nullptr ? "true" : ofSampler(access.sampler, &SamplerModes::addressesNone);
        if (isBounded == "false" || !access.isOfWholeImage()) {
            return;
        }
        call.holdOperands(rewriter);
        const Operand& coordinates = access.coordinates();
        const std::vector<std::string> sizes = sizesOf(access);
        for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
            const std::string size = rewriter.hold(call.steps, "int", sizes[axis]);
            std::string at = coordinates.text + (coordinates.type->isVectorType() ? fmt::format(".s{}", axis) : "");
            if (coordinates.type->hasFloatingRepresentation()) {
                at = outermostPixel(access, at, size);
            }
            call.conditions.push_back(rewriter.require(fmt::format("!{} || (uint){} < (uint){}", isBounded, at, size),
                                                       siteOf(Rule::ImageBounds, access), call.at,
                                                       {at, size, std::to_string(axis)}));
        }
    }

    /// Of the pixels along one side that count in the result, one that lies outside if any does. Devices keep a linear
    /// filter's weights in 8 bits, so a smaller one may count as none.
    std::string outermostPixel(const ImageAccess& access, const std::string& coordinate, const std::string& size) {
        Steps& steps = access.call.steps;
        const std::string position =
            rewriter.hold(steps, "float",
                          fmt::format("{} * ({} ? {} : 1)", coordinate,
                                      ofSampler(access.sampler, &SamplerModes::isNormalized), size));
        const std::string edge = fmt::format("{0} + ({1} ? ({0} < 0.5f ? -127.0f : 127.0f) / 256 : 0)", position,
                                             ofSampler(access.sampler, &SamplerModes::isLinear));
        return rewriter.hold(steps, "int", rewriter.callBuiltin("convert_int_sat_rtn", "int", "float", edge));
    }

    std::vector<std::string> sizesOf(const ImageAccess& access) {
        const std::string type = spellingOf(rewriter.context, access.image->getType());
        const auto query = [&](const char* size) {
            return fmt::format("get_image_{}({})", size, access.call.operands[0].text);
        };
        // See Quirk::CannotQueryBufferImage.
        if (type.starts_with("image1d_buffer")) {
            return {ofImage(access.image, [&](unsigned index) {
                widthsFromHost_.insert(index);
                return fmt::format("clc->width{}", index);
            })};
        }
        std::vector<std::string> sizes{query("width")};
        if (!type.starts_with("image1d")) {
            sizes.push_back(query("height"));
        }
        if (type.starts_with("image3d")) {
            sizes.push_back(query("depth"));
        }
        // A sampler clamps the layer of an array whatever its addressing mode.
        if (type.find("array") != std::string::npos && access.sampler == nullptr) {
            sizes.push_back(query("array_size"));
        }
        return sizes;
    }

    std::set<unsigned> widthsFromHost_;
};

}  // namespace

std::unique_ptr<Observer> checkImageBounds(Rewriter& rewriter) {
    return std::make_unique<ImageBoundsCheck>(rewriter);
}

}  // namespace clcheck
