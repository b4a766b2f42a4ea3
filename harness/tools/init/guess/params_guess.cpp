#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "tools/init/guess/case_guess.hpp"

namespace clcheck::init {
namespace {

bool followsId(const Term& term) {
    return std::ranges::any_of(partsOf({term}), [](const Term& part) {
        return part.sort == Term::Sort::GlobalId || part.sort == Term::Sort::GroupId;
    });
}

class ParamsGuess {
public:
    explicit ParamsGuess(CaseGuess& guess) : guess_(guess) {}

    void findRoles() {
        for (const std::string& name : guess_.remarks.parts) {
            give(Size::named(name), ParamRole::Part, "it divides a group or a loaded value");
        }
        forEachDimension([&](const Layout&, const Dimension& dimension) { noteWindows(dimension); });
        forEachDimension([&](const Layout&, const Dimension& dimension) { notePitch(dimension); });
        for (GuessedParam& param : guess_.params) {
            if (param.role == ParamRole::Other && !param.follows) {
                findRole(param);
            }
            if (const auto row = guess_.rowsOfPitches.find(param.name);
                row != guess_.rowsOfPitches.end() && param.role != ParamRole::Channels) {
                const bool isPadded = classifyName(param.name) == SizeName::Pitch;
                param.follows = row->second + (isPadded ? paddings_[param.name] : 0);
                param.reason = isPadded ? "the distance between rows, with some padding" : "the distance between rows";
            }
        }
        for (const auto& [dividend, divisor] : guess_.remarks.divisions) {
            // A kernel that also goes up to the size itself has code for the rest.
            const GuessedParam* size = guess_.param(dividend.name());
            if (size != nullptr && size->role == ParamRole::Size && !guess_.remarks.exactLimits.contains(size->name)) {
                guess_.requireMultiple(dividend, divisor, true);
            }
        }
        forEachDimension([&](const Layout&, const Dimension& dimension) {
            for (const auto& [size, factor] : dimension.neededMultiples(guess_.group)) {
                guess_.requireMultiple(size, factor, false);
            }
        });
    }

    void chooseValues() {
        for (const GuessedParam& param : guess_.params) {
            if (param.role != ParamRole::Size) {
                guess_.values[param.name] = usualValue(param);
            }
        }
        // Odd and different, so that tails are run and one size in another's place shows.
        const std::array<std::vector<std::int64_t>, 4> lists{
            {{203, 117, 77, 59}, {53, 37, 43, 29, 23}, {19, 13, 11, 17, 7}, {7, 5, 9, 6, 4}}};
        const std::size_t degree = std::clamp<std::size_t>(highestDegree(), 1, lists.size());
        const std::vector<std::int64_t>& list = lists.at(degree - 1);
        std::set<std::int64_t> taken;
        for (const GuessedParam& param : guess_.params) {
            if (param.role != ParamRole::Size || param.follows) {
                continue;
            }
            const std::int64_t step = stepOf(param);
            const std::int64_t least = std::max(param.cover.at(guess_.values), step) * (degree <= 2 ? 2 : 1);
            std::int64_t value = std::max(list.at(taken.size() % list.size()), step > 1 ? least : least + 3);
            value = (value + step - 1) / step * step;
            while (!taken.insert(value).second) {
                value += step > 1 ? step : 2;
            }
            guess_.values[param.name] = value;
        }
        workOutFollowers();
        forEachDimension([&](const Layout& layout, const Dimension& dimension) { fitFixedRoom(layout, dimension); });
        fitTypes();
    }

private:
    template <typename Action>
    void forEachDimension(const Action& action) const {
        for (const Layout& layout : guess_.layouts) {
            for (const Dimension& dimension : layout.dimensions) {
                action(layout, dimension);
            }
        }
    }

    void give(const Size& size, ParamRole role, const std::string& reason) {
        for (const std::string& name : size.names()) {
            if (GuessedParam* param = guess_.param(name);
                param != nullptr && param->role == ParamRole::Other && !param->follows) {
                param->role = role;
                param->reason = reason;
            }
        }
    }

    void noteWindows(const Dimension& dimension) {
        const std::vector<Term> parts = partsOf(dimension.terms);
        for (const Term& term : parts) {
            if (term.sort == Term::Sort::Counter && term.low.coefficient() < 0) {
                const bool isHalf = (term.low * -1).asQuotient() != nullptr;
                give(term.low, isHalf ? ParamRole::Window : ParamRole::Radius,
                     isHalf ? "the side of a window" : "the radius of a window");
            }
            const auto isBeside = [&](const Term& other) { return followsId(other) && other.stride == term.stride; };
            if (term.sort == Term::Sort::Counter && term.isLimited && term.low == 0 && term.parts.empty() &&
                term.increase == 1 && std::ranges::any_of(parts, isBeside)) {
                give(*term.high, term.high->coefficient() == 2 ? ParamRole::Radius : ParamRole::Window,
                     "it limits a loop over neighbours");
            }
            for (const Size& summand : term.isLimited ? term.high->summands() : std::vector<Size>{}) {
                if (summand.coefficient() < 0) {
                    give(summand,
                         summand.coefficient() == -1 && classifyName((summand * -1).name()) == SizeName::Window
                             ? ParamRole::Window
                             : ParamRole::Radius,
                         "it is taken off a limit");
                }
            }
        }
    }

    /// A length of rows that limits nothing is whatever the rows need.
    void notePitch(const Dimension& dimension) {
        const auto* quotient = dimension.length.asQuotient();
        const Size unit = quotient != nullptr && quotient->second.number() ? quotient->second : 1;
        const std::string name = (unit != 1 ? quotient->first : dimension.length).name();
        const GuessedParam* param = guess_.param(name);
        strides_.merge(dimension.stride.names());
        const auto reach = dimension.reach();
        if (param == nullptr || param->role != ParamRole::Other || param->follows ||
            guess_.remarks.extents.contains(name) || !reach) {
            return;
        }
        // A neighbour past the end of a row is no reason to make the row longer.
        const bool isNamedPitch = classifyName(name) == SizeName::Pitch;
        const Size row = (isNamedPitch ? *dimension.naturalSize(guess_.group)
                                       : Size::extreme("max", *reach, *dimension.naturalSize(guess_.group))) *
                         unit;
        const auto isPitch = [&](const std::string& other) {
            return other == name || guess_.rowsOfPitches.contains(other);
        };
        const auto follows = [&](const auto& other) { return other.second.names().contains(name); };
        if (std::ranges::any_of(row.names(), isPitch) || std::ranges::any_of(guess_.rowsOfPitches, follows) ||
            row.at() <= 0) {
            return;
        }
        Size& known = guess_.rowsOfPitches.try_emplace(name, row).first->second;
        known = row.at() > known.at() || (row.at() == known.at() && row != known) ? Size::extreme("max", row, known)
                                                                                  : known;
        const std::int64_t padding = row.number() ? 1 : 4 * dimension.width * unit.addend();
        paddings_[name] = std::max(paddings_[name], padding);
    }

    void findRole(GuessedParam& param) {
        const SizeName sort = classifyName(param.name);
        const bool isExtent = guess_.remarks.extents.contains(param.name);
        const Size own = Size::named(param.name);
        if (sort == SizeName::Radius || sort == SizeName::Window || sort == SizeName::Channels) {
            give(own,
                 sort == SizeName::Radius ? ParamRole::Radius
                                          : (sort == SizeName::Window ? ParamRole::Window : ParamRole::Channels),
                 "small, by its name");
        } else if (isExtent || strides_.contains(param.name)) {
            give(own, ParamRole::Size, isExtent ? "it limits an index" : "a stride");
        } else if (guess_.isUsed(param.name)) {
            give(own, sort == SizeName::None || sort == SizeName::Base ? ParamRole::Offset : ParamRole::Size,
                 "it goes into an index");
        } else if (sort != SizeName::None && sort != SizeName::Base) {
            give(own, ParamRole::Size, "a size, by its name");
        }
    }

    [[nodiscard]] std::int64_t usualValue(const GuessedParam& param) const {
        const auto row = guess_.rowsOfPitches.find(param.name);
        switch (param.role) {
            case ParamRole::Entries:
                return 811;
            case ParamRole::Length:
                return 12;
            case ParamRole::Radius:
                return 2;
            case ParamRole::Window:
                return 5;
            case ParamRole::Channels:
                return std::max<std::int64_t>(3,
                                              row == guess_.rowsOfPitches.end() ? 0 : row->second.number().value_or(0));
            case ParamRole::Part:
                return 4;
            case ParamRole::Groups:
                return 3;
            case ParamRole::Group:
                return std::array{64, guess_.needsGroups ? 16 : 8, 4}.at(guess_.dimensions - 1);
            default:
                return classifyName(param.name) == SizeName::Base ? 0 : 1;
        }
    }

    [[nodiscard]] std::int64_t stepOf(const GuessedParam& param) const {
        return std::max<std::int64_t>(
            1, std::lcm(param.multipleOf.at(guess_.values), param.startsAtMultiple.at(guess_.values)));
    }

    /// How many sizes are multiplied in the largest buffer, or in the launch.
    [[nodiscard]] std::size_t highestDegree() const {
        std::size_t degree = guess_.dimensions;
        Values ones;
        Values large;
        for (const GuessedParam& param : guess_.params) {
            ones[param.name] = 1;
            large[param.name] = param.role == ParamRole::Size || param.follows ? 256 : 1;
        }
        for (const Layout& layout : guess_.layouts) {
            const Dimension& slowest = layout.dimensions.front();
            const Size volume = slowest.naturalSize(guess_.group).value_or(1) * slowest.stride;
            std::size_t own = 0;
            for (std::int64_t growth = volume.at(large) / std::max<std::int64_t>(volume.at(ones), 1); growth > 8;
                 growth /= 256) {
                ++own;
            }
            degree = std::max(degree, own);
        }
        return degree;
    }

    void workOutFollowers() {
        for (const GuessedParam& param : guess_.params) {
            if (param.follows) {
                guess_.values[param.name] = param.follows->at(guess_.values);
            }
        }
    }

    /// Makes a param smaller until an array, or a row whose length is a number, has room for what it reaches.
    void fitFixedRoom(const Layout& layout, const Dimension& dimension) {
        const bool isArray = layout.access->parameter < 0 && dimension.length == 0;
        const auto reach = isArray ? layout.flat.reach() : dimension.naturalSize(guess_.group);
        const auto room = isArray ? static_cast<std::int64_t>(layout.access->objectSize) / layout.granule
                                  : dimension.length.number().value_or(0);
        GuessedParam* largest = nullptr;
        for (const std::string& name : reach&& room != 0 ? reach->names() : std::set<std::string>{}) {
            GuessedParam* param = guess_.param(name);
            if (param != nullptr && !param->follows && param->role != ParamRole::Group &&
                param->role != ParamRole::Part &&
                (largest == nullptr || guess_.values[name] > guess_.values[largest->name])) {
                largest = param;
            }
        }
        if (largest == nullptr) {
            return;
        }
        Values trial = guess_.values;
        const auto fits = [&](std::int64_t value) {
            trial[largest->name] = value;
            return reach->at(trial) <= room;
        };
        std::int64_t most = 0;
        for (std::int64_t bit = std::int64_t{1} << 20; bit > 0; bit /= 2) {
            most += fits(most + bit) ? bit : 0;
        }
        if (most >= stepOf(*largest) && !fits(most + 1)) {
            limit(*largest, most);
        }
    }

    void limit(GuessedParam& param, std::int64_t most) {
        param.most = param.most == 0 ? most : std::min(param.most, most);
        std::int64_t& value = guess_.values[param.name];
        value = std::min(value, param.most / stepOf(param) * stepOf(param));
        workOutFollowers();
    }

    void fitTypes() {
        for (const auto& [number, name] : guess_.symbols.scalars) {
            const Number most =
                rangeOf(guess_.kernel.parameters.at(static_cast<std::size_t>(number)).type.element->scalar).high;
            if (GuessedParam& param = *guess_.param(name);
                most <= UINT16_MAX && !param.follows && stepOf(param) <= most) {
                limit(param, static_cast<std::int64_t>(most));
            }
        }
    }

    CaseGuess& guess_;
    std::set<std::string> strides_;
    std::map<std::string, std::int64_t> paddings_;
};

}  // namespace

void guessParams(CaseGuess& guess) {
    guess.readLayouts();
    ParamsGuess params(guess);
    params.findRoles();
    params.chooseValues();
}

}  // namespace clcheck::init
