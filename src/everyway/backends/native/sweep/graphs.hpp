// Cycles and regions as fields of a state. A node has a slot from its first edge to its last, and
// the slot says how it is linked to the other nodes that have one. For a cycle, an end of a stretch
// of true edges names the slot of the other end. For a region, a true node names the lowest slot in
// its component. Once the cycle or the region is complete, one bit forbids all else.
#pragma once
#include "state.hpp"

namespace everyway::sweep {

class Connectivity {
  // A slot's values. A node of a cycle is FULL if it may take no further edge.
  static constexpr Word UNUSED = 0, FULL = 1, FIRST_SLOT = 2;

  // At one step they happen in this order. NODE and JOIN are for regions, EDGE and NARROW for
  // cycles.
  enum Action { NODE, JOIN, EDGE, NARROW, LEAVE };
  struct Event {
    int step;
    Action action;
    int a, b;      // nodes, and later their slots
    Word choices;  // on which it happens
  };

  Graph::Kind kind;
  vector<Event> events;
  size_t from = 0, to = 0;  // the events of the step in hand
  int slot_count = 0;
  vector<Field> slots;
  Field complete;

  // An edge that is always true comes with the first other edge at either of its ends.
  void plan_cycle(const Graph& graph, const Timetable& timetable) {
    int never = timetable.size();
    vector<int> first(graph.nodes.size(), never);
    for (auto [a, b, literal] : graph.edges)
      for (int end : {a, b})
        if (!is_constant(literal)) first[end] = std::min(first[end], timetable.step(literal));
    Scopes steps_at(graph.nodes.size());
    for (auto [a, b, literal] : graph.edges) {
      if (literal == NEVER) continue;
      int step = literal == ALWAYS ? std::min(first[a], first[b]) % never : timetable.step(literal);
      events.push_back({step, EDGE, a, b, timetable.making(literal)});
      for (int end : {a, b}) steps_at[end].push_back(step);
    }
    for (int node = 0; node < int(steps_at.size()); node++) {
      vector<int>& own = steps_at[node];
      std::sort(own.rbegin(), own.rend());
      if (own.size() > 1 && own[1] < own[0])
        events.push_back({own[1], NARROW, node, node, ~Word(0)});
      if (!own.empty()) events.push_back({own[0], LEAVE, node, node, ~Word(0)});
    }
  }

  // A node that is always true comes with the first of its neighbours.
  void plan_region(const Graph& graph, const Timetable& timetable) {
    int never = timetable.size();
    const vector<int>& literals = graph.nodes;
    vector<int> first;
    for (int literal : literals)
      first.push_back(is_constant(literal) ? never : timetable.step(literal));
    for (const Edge& edge : graph.edges)
      for (auto [a, b] : {std::pair(edge.a, edge.b), std::pair(edge.b, edge.a)})
        if (literals[a] == ALWAYS) first[a] = std::min(first[a], first[b]);
    for (int& step : first) step %= never;
    vector<int> last = first;
    for (const Edge& edge : graph.edges) {
      if (literals[edge.a] == NEVER || literals[edge.b] == NEVER) continue;
      int step = std::max(first[edge.a], first[edge.b]);
      events.push_back({step, JOIN, edge.a, edge.b, ~Word(0)});
      for (int end : {edge.a, edge.b}) last[end] = std::max(last[end], step);
    }
    for (int node = 0; node < int(literals.size()); node++) {
      if (literals[node] == NEVER) continue;
      events.push_back({first[node], NODE, node, node, timetable.making(literals[node])});
      events.push_back({last[node], LEAVE, node, node, ~Word(0)});
    }
  }

  // Puts slots in place of the events' nodes.
  void assign_slots(size_t nodes) {
    vector<int> slot_of(nodes, -1), spare;
    for (Event& event : events) {
      for (int* node : {&event.a, &event.b}) {
        if (slot_of[*node] < 0) {
          if (spare.empty()) spare.push_back(slot_count++);
          slot_of[*node] = spare.back();
          spare.pop_back();
        }
        *node = slot_of[*node];
      }
      if (event.action == LEAVE) spare.push_back(event.a);
    }
  }

  // Ends the cycle or the region, and says whether no other stretch or component is left over.
  bool finish(Word* state) const {
    for (Field slot : slots) {
      if (slot.get(state) >= FIRST_SLOT) return false;
      slot.set(state, UNUSED);
    }
    complete.set(state, 1);
    return true;
  }

  bool add_edge(int a, int b, Word* state) const {
    Word at_a = slots[a].get(state), at_b = slots[b].get(state);
    if (at_a == FULL || at_b == FULL) return false;
    int end_a = at_a ? int(at_a - FIRST_SLOT) : a, end_b = at_b ? int(at_b - FIRST_SLOT) : b;
    slots[a].set(state, FULL);
    slots[b].set(state, FULL);
    if (end_a == b) return finish(state);
    slots[end_a].set(state, end_b + FIRST_SLOT);
    slots[end_b].set(state, end_a + FIRST_SLOT);
    return true;
  }

  // Gives the nodes with either label the lowest slot among them, and says whether there were any.
  bool relabel(Word one, Word other, Word* state) const {
    Word lowest = UNUSED;
    for (int slot = 0; slot < slot_count; slot++)
      if (Word label = slots[slot].get(state); label == one || label == other)
        slots[slot].set(state, lowest = lowest ? lowest : slot + FIRST_SLOT);
    return lowest;
  }

  // Says whether the constraint may still be met after the event.
  bool apply(const Event& event, Word* state) const {
    if (complete.get(state)) return event.action != NODE && event.action != EDGE;
    if (event.action == EDGE) return add_edge(event.a, event.b, state);
    Field slot = slots[event.a];
    Word own = slot.get(state);
    if (event.action == NODE) slot.set(state, event.a + FIRST_SLOT);
    // A node with no edge yet and one to come cannot be on the cycle.
    if (event.action == NARROW && own == UNUSED) slot.set(state, FULL);
    if (event.action == JOIN)
      if (Word other = slots[event.b].get(state); own && other && own != other)
        relabel(own, other, state);
    if (event.action != LEAVE) return true;
    slot.set(state, UNUSED);
    return own < FIRST_SLOT ||
           (kind == Graph::REGION && (relabel(own, own, state) || finish(state)));
  }

 public:
  Connectivity(const Graph& graph, const Timetable& timetable) : kind(graph.kind) {
    if (kind == Graph::REGION) plan_region(graph, timetable);
    else plan_cycle(graph, timetable);
    std::stable_sort(events.begin(), events.end(), [](const Event& a, const Event& b) {
      return std::tie(a.step, a.action) < std::tie(b.step, b.action);
    });
    assign_slots(graph.nodes.size());
  }

  // Says whether it needs a cycle and has no edge for one.
  bool is_impossible() const { return kind == Graph::CYCLE && events.empty(); }

  // Returns the steps that have events.
  vector<int> steps() const {
    vector<int> own;
    for (const Event& event : events) own.push_back(event.step);
    sort_without_repeats(own);
    return own;
  }

  // Moves on to the step's events, and returns how many there are.
  size_t allot(int step, Space& space) {
    for (from = to; to < events.size() && events[to].step == step;) to++;
    if (!from) {
      complete = space.borrow(1);
      while (int(slots.size()) < slot_count)
        slots.push_back(space.borrow(slot_count - 1 + FIRST_SLOT));
    }
    if (to == events.size()) {
      space.hand_back(complete);
      for (Field slot : slots) space.hand_back(slot);
    }
    return to - from;
  }

  // Applies the events of the step in hand, and says whether the constraint may still be met.
  bool take(int choice, Word* state) const {
    for (size_t i = from; i < to; i++)
      if (events[i].choices >> choice & 1 && !apply(events[i], state)) return false;
    if (to < events.size()) return true;
    bool is_met = complete.get(state) || kind != Graph::CYCLE;
    complete.set(state, 0);
    return is_met;
  }
};
}  // namespace everyway::sweep
