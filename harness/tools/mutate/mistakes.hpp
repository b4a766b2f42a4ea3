#pragma once

#include <span>

#include "core/protocol/edit_request.hpp"
#include "tools/fix/patch/patch.hpp"
#include "tools/fix/subject.hpp"

namespace clcheck::mutate {

/// The small mistakes that can be made in the code that a variant launches.
struct Mistakes {
    std::vector<fix::Candidate>
        candidates;  ///< No two alike, none with an open number, and each keeps all line numbers.
    fix::Files files;
    std::vector<InstrumentRequest> programs;
    std::vector<fix::LaunchFacts> launches;

    [[nodiscard]] fix::Patch patchOf(const fix::Candidate& candidate) const {
        return fix::Patch(files).with({candidate});
    }
};

/// Empty when the time is up first. Throws Error.
std::optional<Mistakes> listMistakes(const fix::Subject& subject, const Variant& variant);

/// One for each candidate; none when the time is up first. Throws Error.
std::vector<fix::Effect> effectsOf(const fix::Subject& subject, const Variant& variant, const Mistakes& mistakes,
                                   std::span<const fix::Candidate> candidates);

/// At most `count` parts of about one size.
std::vector<std::span<const fix::Candidate>> inParts(std::span<const fix::Candidate> candidates, std::size_t count);

/// Not yet tried.
Mutant asMutant(const Mistakes& mistakes, const fix::Candidate& candidate);

}  // namespace clcheck::mutate
