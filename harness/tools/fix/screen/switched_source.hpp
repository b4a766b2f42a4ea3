#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>

#include "tools/fix/patch/patch.hpp"

namespace clcheck::fix {

/// A candidate of a batch, with the value of its open number.
struct Pick {
    std::size_t candidate = 0;
    double number = 0;

    auto operator<=>(const Pick&) const = default;
};

using Picks = std::vector<Pick>;

/// Source that holds a whole batch of candidates. A table says, for each site, which one runs.
class SwitchedSource {
public:
    explicit SwitchedSource(std::span<const Candidate> batch);

    /// `dropped` are candidates that do not compile.
    [[nodiscard]] std::string text(const std::string& file, const std::string& original,
                                   const std::set<std::size_t>& dropped) const;
    /// What goes before each unit.
    [[nodiscard]] std::string prelude() const;
    [[nodiscard]] std::vector<std::uint32_t> table(const Picks& picks) const;
    /// Whether both can be in effect at once.
    [[nodiscard]] bool canCombine(std::size_t first, std::size_t second) const;

    /// The candidate whose code is on a line of a switched text.
    static std::optional<std::size_t> candidateAt(std::string_view text, unsigned line);

private:
    struct Switch {
        unsigned word = 0;
        std::vector<std::pair<std::size_t, const Choice*>> cases;
    };
    /// Outer sites before those inside them.
    struct Order {
        bool operator()(const Site& first, const Site& second) const;
    };
    using Switches = std::map<Site, Switch, Order>;

    [[nodiscard]] std::string render(const Site& whole, std::string_view original, Switches::const_iterator& next,
                                     const std::set<std::size_t>& dropped) const;
    [[nodiscard]] std::string cases(const Switches::value_type& site, bool wraps,
                                    const std::set<std::size_t>& dropped) const;
    [[nodiscard]] std::string withNumberWord(std::string text, std::size_t candidate) const;

    std::span<const Candidate> batch_;
    Switches switches_;
    unsigned numberWord_;  ///< The first of those that hold open numbers, one for each candidate.
};

}  // namespace clcheck::fix
