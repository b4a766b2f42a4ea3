#include "compiler/analysis/image_plan.hpp"
#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/image_observer.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

bool hasShadow(const Object& image) {
    return image.hasWrittenMap || image.cellWords != 0 || image.ownRange;
}

/// Tells the later observers which pixel a call touches, and keeps the maps of written pixels.
class Pixels : public ImageObserver {
public:
    using ImageObserver::ImageObserver;

    void setUp(KernelEntry& entry) override {
        using Role = KernelEntry::Role;
        ImageObserver::setUp(entry);
        for (const auto& [argument, image] : rewriter.plan.images) {
            const unsigned id = imageObject(argument);
            if (hasShadow(image)) {
                entry.field("int4", fmt::format("extent{}", id), entry.parameter(Role::ImageExtent, "int4 ", argument));
            }
            if (image.hasWrittenMap) {
                entry.field("__global uchar *", fmt::format("map{}", id),
                            entry.parameter(Role::ImageMap, "__global uchar *", argument));
            }
            rewriter.result.images.resize(argument);
            rewriter.result.images.push_back(image);
        }
    }

    void addRuntime(std::string& text) const override { text += isUsed_ ? embedded::pixelsRuntime : ""; }

private:
    void onImageAccess(const ImageAccess& access) override {
        BuiltinCall& call = access.call;
        Pixel pixel;
        std::vector<unsigned> shadowed;
        for (const unsigned argument : argumentsBehind(rewriter.code, access.image)) {
            pixel.origin.targets.objects.insert(imageObject(argument));
            if (hasShadow(rewriter.plan.images.at(argument))) {
                shadowed.push_back(imageObject(argument));
            }
        }
        if (shadowed.empty()) {
            return;
        }
        isUsed_ = true;
        call.holdOperands(rewriter);
        pixel.origin.object = ofImage(access.image, [](unsigned index) { return std::to_string(imageObject(index)); });
        const std::string extent =
            rewriter.hold(call.steps, "int4",
                          pixel.origin.choose(shadowed, [](unsigned id) { return fmt::format("clc->extent{}", id); }));
        pixel.coordinates = coordinatesOf(access, extent);
        pixel.origin.offset.unknown =
            rewriter.hold(call.steps, "size_t", fmt::format("clc_pixel_at({}, {})", extent, pixel.coordinates));
        pixel.isInside = pixel.origin.offset.unknown + " != CLC_NO_PIXEL";
        followWrittenMap(access, pixel);
        call.pixel = std::move(pixel);
    }

    /// Of the pixels that a linear filter blends, the nearest has a weight for certain.
    std::string coordinatesOf(const ImageAccess& access, const std::string& extent) {
        const auto [sides, isArray] = shapeOf(rewriter.context, access.image);
        const unsigned axes = sides + (isArray ? 1 : 0);
        const Operand& coordinates = access.coordinates();
        std::string list;
        for (unsigned axis = 0; axis < 3; ++axis) {
            std::string at = coordinates.text + (coordinates.type->isVectorType() ? fmt::format(".s{}", axis) : "");
            if (axis < sides && coordinates.type->hasFloatingRepresentation()) {
                at += fmt::format(" * ({} ? {}.s{} : 1)", ofSampler(access.sampler, &SamplerModes::isNormalized),
                                  extent, axis);
                at = rewriter.callBuiltin("convert_int_sat_rtn", "int", "float", at);
            } else if (coordinates.type->hasFloatingRepresentation()) {
                at = rewriter.callBuiltin("convert_int_sat_rte", "int", "float", at);
            }
            list += (axis == 0 ? "" : ", ") + (axis < axes ? at : "0");
        }
        return list;
    }

    void followWrittenMap(const ImageAccess& access, Pixel& pixel) {
        const Provenance& origin = pixel.origin;
        std::vector<unsigned> mapped;
        std::ranges::copy_if(origin.targets.objects, std::back_inserter(mapped),
                             [&](unsigned id) { return rewriter.plan.objectOrImage(id).hasWrittenMap; });
        if (mapped.empty()) {
            return;
        }
        pixel.map = origin.choose(mapped, [](unsigned id) { return fmt::format("clc->map{}", id); });
        pixel.isMapped = allOf({pixel.isInside, origin.isAmong(mapped), pixel.map + " != 0"});
        const std::string tag = fmt::format("{}[{}]", pixel.map, origin.offset.unknown);
        BuiltinCall& call = access.call;
        if (access.writes) {
            call.steps.add(onlyIf(pixel.isMapped, tag + " = CLC_WRITTEN"));
        } else if (rewriter.isScreening() && checksUnwrittenReads(rewriter.plan)) {
            call.steps.add(onlyIf(pixel.isMapped,
                                  rewriter.require(tag + " == CLC_WRITTEN", {.rule = Rule::UnwrittenRead}, call.at)));
        }
    }

    bool isUsed_ = false;
};

}  // namespace

std::unique_ptr<Observer> followPixels(Rewriter& rewriter) {
    return std::make_unique<Pixels>(rewriter);
}

}  // namespace clcheck
