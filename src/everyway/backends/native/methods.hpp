// The three methods. kernel.hpp includes this once for each set of CPU features.
#include "window.hpp"
#include "scan.hpp"
#include "endgame.hpp"
#include "fewest.hpp"
#include "frontier.hpp"

// Picks the narrowest window that holds every move; null if none does.
template <class Base, template <int> class Method, class... Arguments>
Base* sweep(const Cover& whole, const Part& part, bool greedy, Arguments... arguments) {
  Cover cover = whole.within(part);
  if (cover.impossible) cover = Cover{{1}, {1}, {}, {}};  // one item that nothing fills
  Layout layout(std::move(cover), greedy);
  if (!layout.usable || layout.reach >= 256) return nullptr;
  if (layout.reach < 64) return new Method<1>(std::move(layout), part, arguments...);
  if (layout.reach < 128) return new Method<2>(std::move(layout), part, arguments...);
  return new Method<4>(std::move(layout), part, arguments...);
}

inline Searcher* new_scan(const Cover& cover, const Part& part, bool greedy, size_t cache_bytes) {
  return sweep<Searcher, Scan>(cover, part, greedy, cache_bytes);
}

inline Counter* new_counter(const Cover& cover, const Part& part, bool greedy, size_t bytes, bool keep) {
  return sweep<Counter, Frontier>(cover, part, greedy, bytes, keep);
}
