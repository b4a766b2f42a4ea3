#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::vector<Placement> proposeTransposed(const Evidence& evidence) {
    const Explanation claim{
        .id = "transposed",
        .summary = "transposed",
        .message = "rows and columns have changed places, as with `x * height + y` for `y * width + x`",
        .possibleCauses = {Kind::OutOfBounds}};
    std::vector<Placement> placements;
    for (const Grid& layout : evidence.layouts) {
        // Unless the image is square, writing by columns and reading by columns give different pictures.
        for (const std::size_t columnLength : {layout.height(), layout.width()}) {
            const std::size_t area = layout.width() * layout.height();
            placements.push_back({{claim}, movingCells(evidence, [=](std::size_t cell) {
                                      const std::size_t within = cell % area;
                                      return cell - within + within % columnLength * (area / columnLength) +
                                             within / columnLength;
                                  })});
            if (layout.width() == layout.height()) {
                break;
            }
        }
    }
    return placements;
}

}  // namespace clcheck::explain
