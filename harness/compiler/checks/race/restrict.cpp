// Arguments may overlap although one is `restrict`. The promise is only broken by memory that the launch changes, and
// touches both through that parameter and through another.

#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/runtime_text.hpp"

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
            const std::string others =
                rewriter.hold(own, "uint",
                              fmt::format("clc_join_parties({}, {}, {}, {}u, {:d})", word, object.cellWords,
                                          place.size / object.granule, *object.restrictParty, writes));
            const auto forbid = [&](const std::string& parties, std::optional<Severity> severity) {
                const Site site{.rule = Rule::RestrictAliased,
                                .severity = severity,
                                .access = writes ? AccessKind::Write : AccessKind::Read,
                                .limit = object.granule};
                return requireOfCells(rewriter, parties + " == 0", site, place.at,
                                      {offset, std::to_string(id), otherObject(id, parties)});
            };
            if (writes) {
                // Libraries run such kernels in place, and what they store then follows from what they have loaded.
                own.add(forbid(fmt::format("({0} >> 16 ? 0 : {0})", others), Severity::Warning));
            }
            const std::string report = forbid(fmt::format("({} >> 16)", others), std::nullopt);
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
