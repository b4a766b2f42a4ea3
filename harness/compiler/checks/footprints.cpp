#include <llvm/ADT/StringExtras.h>

#include "compiler/analysis/image_plan.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/image_observer.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

/// Marks what the launch touches in the arguments that the host's rules ask about.
class Footprints : public ImageObserver {
public:
    using ImageObserver::ImageObserver;

    void onRead(Read& read) override { mark(read.steps, read.place, false); }
    void onWrite(Write& write) override { mark(write.steps, write.place, true); }

    void setUp(KernelEntry& entry) override {
        ImageObserver::setUp(entry);
        for (unsigned argument = 0; argument < arguments().size(); ++argument) {
            if (isWanted(argument)) {
                entry.field("__global uchar *", fmt::format("footprint{}", argument),
                            entry.parameter(KernelEntry::Role::Footprint, "__global uchar *", argument));
            }
        }
    }

    void addRuntime(std::string& text) const override {
        text += rewriter.result.footprintSites.empty() ? "" : embedded::footprintRuntime;
    }

private:
    [[nodiscard]] const std::vector<ArgumentFacts>& arguments() const {
        return rewriter.plan.request.specialization.arguments;
    }
    [[nodiscard]] bool isWanted(unsigned argument) const {
        return argument < arguments().size() && arguments()[argument].wantsFootprint;
    }

    void onImageAccess(const ImageAccess& access) override {
        const auto isWantedImage = [&](unsigned argument) { return isWanted(argument); };
        if (!access.isOfWholeImage() ||
            std::ranges::none_of(argumentsBehind(rewriter.code, access.image), isWantedImage)) {
            return;
        }
        access.call.holdOperands(rewriter);
        const std::string footprint = ofImage(access.image, [&](unsigned argument) {
            return isWanted(argument) ? fmt::format("clc->footprint{}", argument) : "(__global uchar *)0";
        });
        const auto [sides, isArray] = shapeOf(rewriter.context, access.image);
        const Operand& at = access.coordinates();
        std::vector<std::string> coordinates(3, "0");
        for (unsigned axis = 0; axis < sides + (isArray ? 1 : 0); ++axis) {
            coordinates[axis] = at.text + (at.type->isVectorType() ? fmt::format(".s{}", axis) : "");
        }
        const std::string common =
            fmt::format("{}, {}, {}", footprint, markFor(access.call.at), llvm::join(coordinates, ", "));
        if (access.sampler == nullptr) {
            access.call.steps.add(fmt::format("clc_step_on_pixel({}, {})", common, access.writes));
            return;
        }
        const auto withFloats = [&](bool SamplerModes::*mode) {
            return at.type->hasFloatingRepresentation() ? ofSampler(access.sampler, mode) : "false";
        };
        access.call.steps.add(fmt::format("clc_step_on_sample({}, {}, {}, {}, {}, {})", common, sides,
                                          withFloats(&SamplerModes::isNormalized), withFloats(&SamplerModes::isLinear),
                                          ofSampler(access.sampler, &SamplerModes::clampsToEdge),
                                          ofSampler(access.sampler, &SamplerModes::repeats)));
    }

    std::size_t markFor(const clang::Expr* at) {
        std::vector<Location>& sites = rewriter.result.footprintSites;
        sites.push_back(rewriter.plan.tree.locate(at));
        return std::min<std::size_t>(sites.size(), CLC_LAST_FOOTPRINT_MARK);
    }

    void mark(Steps& steps, const Place& place, bool writes) {
        for (const unsigned id : place.origin.targets.objects) {
            const int argument = rewriter.objects[id].parameter;
            if (argument < 0 || !isWanted(static_cast<unsigned>(argument))) {
                continue;
            }
            const std::size_t number = markFor(place.at);
            const std::vector<unsigned> parts = place.laneSize == 0 ? std::vector{0U} : place.lanes;
            for (const unsigned lane : parts) {
                steps.add(onlyIf(place.origin.isAmong({id}),
                                 fmt::format("clc_step_on(clc->footprint{}, clc->size{}, {}, {} + {}, {}, {})",
                                             argument, id, writes, place.origin.offset.text(), lane * place.laneSize,
                                             place.laneSize == 0 ? place.size : place.laneSize, number)));
            }
        }
    }
};

}  // namespace

std::unique_ptr<Observer> keepFootprints(Rewriter& rewriter) {
    return std::make_unique<Footprints>(rewriter);
}

}  // namespace clcheck
