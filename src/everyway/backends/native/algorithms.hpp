// The three algorithms for exact covers. kernel.hpp includes this file once for each kind of CPU.
// Each file below relies on some of those before it.
#include "bits.hpp"
#include "window.hpp"
#include "scan.hpp"
#include "fewest.hpp"
#include "frontier.hpp"

// Lays a part out, and returns the algorithm with the narrowest window that holds every move, or
// null if none does. The window needs a bit to spare, so that it can always slide to an open item.
template <class Base, template <int> class Algorithm, class... Arguments>
Base* new_windowed(const Cover& whole, const Part& part, bool greedy, Arguments... arguments) {
  Cover cover = whole.within(part);
  if (cover.impossible) cover = Cover{{1}, {1}, {}, {}};  // one item that no option covers
  Layout layout(std::move(cover), greedy);
  if (!layout.usable || layout.window_bits >= 4 * 64) return nullptr;
  if (layout.window_bits < 64) return new Algorithm<1>(std::move(layout), part, arguments...);
  if (layout.window_bits < 2 * 64) return new Algorithm<2>(std::move(layout), part, arguments...);
  return new Algorithm<4>(std::move(layout), part, arguments...);
}

constexpr auto new_scan = new_windowed<Searcher, Scan, size_t>;
constexpr auto new_frontier = new_windowed<CoverCounter, CoverCounterOf, size_t, bool>;
