#include "tools/fix/screen/closeness.hpp"

#include "cases/references/reference_process.hpp"
#include "diagnose/compare/limits.hpp"
#include "diagnose/compare/scalar_types.hpp"
#include "engine/rounding/runs_in_double.hpp"

namespace clcheck::fix {

Closeness::Closeness(const RecordedBuffer& buffer, double margin)
    : expected_(buffer.arrayOf(buffer.expected)),
      grid_(expected_, layoutOf(buffer)),
      margin_(holdsFloats(buffer) && !buffer.tolerance.isStated() ? margin : 0) {
    for (const Slot& slot : grid_.slots()) {
        limits_.push_back(resolveLimits(buffer.tolerance, expected_, grid_, slot));
    }
}

bool Closeness::isRounding(double difference, double wanted, std::size_t slot, std::size_t scalar) const {
    return margin_ > 0 && std::isfinite(difference) &&
           std::abs(difference) <= margin_ * (room_.empty() ? allowedError(wanted, limits_[slot]) : room_[scalar]);
}

double Closeness::loss(std::span<const std::byte> actual, std::vector<double>& residuals) const {
    constexpr std::size_t sampleSize = 4096;
    const std::size_t sampleStep = (grid_.elementCount() / sampleSize) | 1U;
    double sum = 0;
    for (std::size_t slot = 0; slot < limits_.size(); ++slot) {
        withTypeOf(grid_.slots()[slot].scalar, [&](auto zero) {
            grid_.forEachBlock([&](std::size_t first, std::size_t count) {
                for (std::size_t element = first; element < first + count; ++element) {
                    const std::size_t at = element * grid_.elementSize() + grid_.slots()[slot].offset;
                    const auto value = loadAs<decltype(zero)>(&actual[at]);
                    const auto wanted = loadAs<decltype(zero)>(&expected_.bytes[at]);
                    const double difference = static_cast<double>(value) - static_cast<double>(wanted);
                    if (!withinLimits(value, wanted, limits_[slot]) &&
                        !isRounding(difference, static_cast<double>(wanted), slot, at / sizeof value)) {
                        const double share =
                            std::abs(difference) / (std::abs(difference) + std::abs(static_cast<double>(wanted)));
                        sum += std::isfinite(share) ? 0.5 + share / 2 : 1;
                    }
                    if (element % sampleStep == 0) {
                        residuals.push_back(difference);
                    }
                }
            });
        });
    }
    return sum / static_cast<double>(grid_.elementCount() * limits_.size());
}

}  // namespace clcheck::fix
