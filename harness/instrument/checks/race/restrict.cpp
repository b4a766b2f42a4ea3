// Arguments may overlap although one is `restrict`. The promise is only broken by memory that the launch changes, and
// touches both through that parameter and through another.

#include "instrument/checks/checks.hpp"
#include "instrument/checks/sites.hpp"
#include "instrument/runtime_text.hpp"

namespace clcheck {
namespace {

class RestrictCheck : public Observer {
public:
    using Observer::Observer;

    void onRead(Read& read) override { read.steps.add(read.isPartOfUpdate ? Steps{} : touch(read.place, false)); }
    void onWrite(Write& write) override { write.steps.add(touch(write.place, true)); }

private:
    Steps touch(const Place& place, bool writes) {
        Steps steps;
        for (const unsigned id : place.origin.targets.objects) {
            const Object& object = rewriter.objects[id];
            // A cell does not tell the lanes of a vector apart.
            if (!object.restrictParty || place.laneSize != 0) {
                continue;
            }
            rewriter.define(std::string(embedded::restrictRuntime));
            const std::string offset = place.origin.offset.text();
            const std::string word = fmt::format("clc->cells{} + ({} / {} + 1) * {} - {}", id, offset, object.granule,
                                                 object.cellWords, object.hasAsyncAccess ? 2 : 1);
            Steps own;
            const std::string others = rewriter.hold(
                own, "uint",
                fmt::format("clc_join_parties({}, {}, {}, {}u)", word, object.cellWords, place.size / object.granule,
                            1U << *object.restrictParty | (writes ? 1U << 31U : 0)));
            const Site site{.rule = Rule::RestrictAliased,
                            .access = writes ? AccessKind::Write : AccessKind::Read,
                            .limit = object.granule};
            const std::string report = requireOfCells(rewriter, others + " == 0", site, place.at,
                                                      {offset, std::to_string(id), otherObject(id, others)});
            steps.add(onlyIf(place.origin.isAmong({id}), own.then(report)));
        }
        return steps;
    }

    /// Text for the number of an object whose party is among the bits.
    [[nodiscard]] std::string otherObject(unsigned own, const std::string& bits) const {
        std::string choice;
        for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
            const auto& party = rewriter.objects[id].restrictParty;
            if (party && id != own && rewriter.factsOf(id).storage == rewriter.factsOf(own).storage) {
                choice += fmt::format("{} >> {} & 1 ? {} : ", bits, *party, id);
            }
        }
        return "(" + choice + "0)";
    }
};

}  // namespace

std::unique_ptr<Observer> checkRestrict(Rewriter& rewriter) {
    return std::make_unique<RestrictCheck>(rewriter);
}

}  // namespace clcheck
