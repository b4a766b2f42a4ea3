#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

class AlignmentCheck : public Observer {
public:
    using Observer::Observer;

    void onAccess(Guard& guard) override {
        const Place& place = guard.place;
        if (!place.mayBeMisaligned() || !rewriter.checks(Rule::Misaligned) ||
            !rewriter.isOpen(Rule::Misaligned, place.at)) {
            return;
        }
        Site site = accessSite(rewriter, Rule::Misaligned, place, guard.kind);
        site.limit = place.alignment;
        const std::string offset = place.origin.offset.text();
        guard.aligned = rewriter.require(fmt::format("{} % {} == 0", offset, place.alignment), site, place.at,
                                         {offset, place.origin.object});
    }
};

}  // namespace

std::unique_ptr<Observer> checkAlignment(Rewriter& rewriter) {
    return std::make_unique<AlignmentCheck>(rewriter);
}

}  // namespace clcheck
