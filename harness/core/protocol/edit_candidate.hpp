#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clcheck::fix {

/// Offsets count bytes from after a byte-order mark.
struct TextEdit {
    std::string file;
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;

    [[nodiscard]] std::size_t end() const { return offset + length; }
    auto operator<=>(const TextEdit&) const = default;
};

/// An expression in whose place a kernel can choose another while it runs.
struct Site {
    std::string file;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string type;     ///< What its context converts it to. Empty when the value is dropped.
    std::string ownType;  ///< Before that conversion.

    auto operator<=>(const Site&) const = default;
};

struct Choice {
    Site site;
    std::string text;
    bool wrapsOriginal = false;  ///< The text is in terms of `originalValue`, which saves compiling a copy.
};

inline constexpr std::string_view originalValue = "clc_value";
/// Stands for a constant that the search chooses, in any text of a candidate.
inline constexpr std::string_view openNumber = "clc_number";

enum class Basis {
    Search,   ///< Only a comparison of the output can speak for it.
    Remedy,   ///< One of the usual answers to a finding.
    Certain,  ///< The code is wrong without it, whatever else is.
};

enum class NumberKind { None, Integer, Float, Double };

/// The small mistakes that people make. `clcheck mutate` tries the candidates that are one.
enum class MutantSort {
    None,
    Operator,
    Comparison,
    OffByOne,
    Constant,
    Variable,
    Id,
    Order,
    Call,
    Term,
    Guard,
    Statement,
    Loop,
    Initialiser,
    Barrier,
    Atomic,
    Type,
};

/// One possible way to fix one mistake, or to make one.
struct Candidate {
    std::vector<TextEdit> edits;
    std::string message;
    unsigned line = 0;  ///< Of the first edit.
    int cost = 0;       ///< From 10 for a mistake of one token. The lower, the earlier it is tried.
    Basis basis = Basis::Search;
    MutantSort mutantSort = MutantSort::None;
    std::vector<Choice> choices;  ///< Empty when it needs a build of its own.
    std::string definition;       ///< Of a macro that the choices use.
    NumberKind numberKind = NumberKind::None;
    double number = 0;           ///< The value of `openNumber` that changes nothing.
    bool steersControl = false;  ///< It may do good only together with another of this sort.
    bool skipsWork = false;      ///< It leaves work undone that may be wanted, which only a comparison can tell.
    bool isFitted = false;       ///< The search has chosen its number, which is more than 1 off the old one.
    bool inventsValue =
        false;                ///< It supplies a value that the code does not imply, so only a comparison can judge it.
    double chosenNumber = 0;  ///< A constant of its own, which may be the mere value of a name. 0 for none.
    std::vector<unsigned> workLines;  ///< It supplies a neutral value, which is no result unless one of these runs.
    std::vector<std::string> assumedBounds;  ///< Scalars that it takes for a size only because they are equal to it.
    std::vector<std::string> limits;  ///< Variables at which it ends an index or a loop, for no reason but the output.
    std::vector<std::string> sharedWith;  ///< Kernels that are not launched, and use the code that it changes.
};

/// The text from `begin` on, with those edits made that lie in it. They must not overlap.
std::string withEdits(std::string_view text, std::vector<TextEdit> edits, std::size_t begin = 0);

std::string replaceAll(std::string text, std::string_view from, std::string_view to);

}  // namespace clcheck::fix
