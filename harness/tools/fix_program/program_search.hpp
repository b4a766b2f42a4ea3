#pragma once

#include "tools/fix_program/edit_places.hpp"
#include "tools/fix_program/validation.hpp"

namespace clcheck::fix {

struct JudgedEdit {
    ProgramEdit edit;
    Judgement validation;
};

/// What a search has found.
struct ProgramSearch {
    std::optional<EditPlaces> places;
    std::optional<JudgedEdit> offer;
    std::vector<JudgedEdit> guesses;        ///< They pass only sometimes, or for a doubtful reason.
    std::vector<ProgramEdit> alternatives;  ///< They have passed in one run.
    std::vector<std::pair<std::uint64_t, ProgramEdit>> closest;  ///< With the elements that stay wrong.
    std::size_t listed = 0;
    std::size_t tried = 0;
};

/// For an edit with which the program passes; or if it passes already, for one that removes an error. Throws Error and
/// Interrupted.
ProgramSearch searchProgram(const Program& program, const Baseline& baseline);

}  // namespace clcheck::fix
