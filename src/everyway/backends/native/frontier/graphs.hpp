// Keeps the constraints on cycles and regions as fields of a state.
//
// From its first edge to its last, a node has a field, called its slot, that says how it is linked
// to the other nodes with a slot. For a cycle, each end of a path of true edges names the slot of
// the other end. For a region, a true node names the lowest slot in its component. Once the cycle
// or the region is complete, one bit forbids any further edge or node.
//
// After the edges a-b and b-c of a cycle, a names c, c names a, and b is full. The edge c-a then
// joins the two ends of one path, which completes the cycle.
#pragma once
#include "state.hpp"

namespace everyway::frontier {

// One constraint on a graph, as a list of the events that each step causes.
class Connectivity {
  // The values of a slot.
  static constexpr Word UNUSED = 0;
  static constexpr Word FULL = 1;        // a node of a cycle that may take no further edge
  static constexpr Word FIRST_SLOT = 2;  // a slot that names slot i holds this plus i

  // The kinds of event, in the order in which they happen within one step.
  enum EventKind {
    NODE,    // a node of a region is true
    JOIN,    // two neighbours in a region are both decided
    EDGE,    // an edge of a cycle is true
    NARROW,  // a node of a cycle has only one undecided edge left
    LEAVE,   // a node gives up its slot
  };
  // An action that some choices of a step cause.
  struct GraphEvent {
    int step;
    EventKind action;
    int a, b;      // nodes, and later their slots
    Word choices;  // on which it happens
  };

  GraphConstraint::Kind kind;
  vector<GraphEvent> events;
  size_t from = 0, to = 0;  // the events of the current step
  int slot_count = 0;
  vector<Field> slots;
  Field complete;

  // Lists the events of a cycle. An edge that is always true comes with the first other edge at
  // either of its ends.
  void plan_cycle(const GraphConstraint& graph, const Timetable& timetable) {
    int never = timetable.size();
    vector<int> first(graph.nodes.size(), never);
    for (auto [a, b, literal] : graph.edges)
      for (int end : {a, b})
        if (!is_constant(literal)) first[end] = std::min(first[end], timetable.step(literal));
    Scopes steps_at(graph.nodes.size());
    for (auto [a, b, literal] : graph.edges) {
      if (literal == NEVER) continue;
      // `% never` puts an edge at step 0 if no other edge gives it a step.
      int step = literal == ALWAYS ? std::min(first[a], first[b]) % never : timetable.step(literal);
      events.push_back({step, EDGE, a, b, timetable.making(literal)});
      for (int end : {a, b}) steps_at[end].push_back(step);
    }
    for (int node = 0; node < int(steps_at.size()); node++) {
      vector<int>& edge_steps = steps_at[node];
      std::sort(edge_steps.rbegin(), edge_steps.rend());
      if (edge_steps.size() > 1 && edge_steps[1] < edge_steps[0])
        events.push_back({edge_steps[1], NARROW, node, node, ~Word(0)});
      if (!edge_steps.empty()) events.push_back({edge_steps[0], LEAVE, node, node, ~Word(0)});
    }
  }

  // Lists the events of a region. A node that is always true comes with the first of its
  // neighbours.
  void plan_region(const GraphConstraint& graph, const Timetable& timetable) {
    int never = timetable.size();
    const vector<int>& literals = graph.nodes;
    vector<int> first;
    for (int literal : literals)
      first.push_back(is_constant(literal) ? never : timetable.step(literal));
    for (const GraphEdge& edge : graph.edges)
      for (auto [a, b] : {std::pair(edge.a, edge.b), std::pair(edge.b, edge.a)})
        if (literals[a] == ALWAYS) first[a] = std::min(first[a], first[b]);
    for (int& step : first) step %= never;  // a node that still has no step gets step 0
    vector<int> last = first;
    for (const GraphEdge& edge : graph.edges) {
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
    for (GraphEvent& event : events) {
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

  // Ends the cycle or the region, and says whether no other path or component is left over.
  bool finish(Word* state) const {
    for (Field slot : slots) {
      if (slot.get(state) >= FIRST_SLOT) return false;
      slot.set(state, UNUSED);
    }
    complete.set(state, 1);
    return true;
  }

  // Adds an edge to the cycle, and says whether the cycle may still be completed.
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

  // Applies an event, and says whether the constraint may still be met.
  bool apply(const GraphEvent& event, Word* state) const {
    if (complete.get(state)) return event.action != NODE && event.action != EDGE;
    if (event.action == EDGE) return add_edge(event.a, event.b, state);
    Field slot = slots[event.a];
    Word label = slot.get(state);
    if (event.action == NODE) slot.set(state, event.a + FIRST_SLOT);
    // A node with no edge yet and one to come cannot be on the cycle.
    if (event.action == NARROW && label == UNUSED) slot.set(state, FULL);
    if (event.action == JOIN)
      if (Word other = slots[event.b].get(state); label && other && label != other)
        relabel(label, other, state);
    if (event.action != LEAVE) return true;
    slot.set(state, UNUSED);
    return label < FIRST_SLOT ||
           (kind == GraphConstraint::REGION && (relabel(label, label, state) || finish(state)));
  }

 public:
  Connectivity(const GraphConstraint& graph, const Timetable& timetable) : kind(graph.kind) {
    if (kind == GraphConstraint::REGION) plan_region(graph, timetable);
    else plan_cycle(graph, timetable);
    std::stable_sort(events.begin(), events.end(), [](const GraphEvent& a, const GraphEvent& b) {
      return std::tie(a.step, a.action) < std::tie(b.step, b.action);
    });
    assign_slots(graph.nodes.size());
  }

  // Says whether it needs a cycle and has no edge for one.
  bool is_impossible() const { return kind == GraphConstraint::CYCLE && events.empty(); }

  // Returns the steps that have events.
  vector<int> steps() const {
    vector<int> busy_steps;
    for (const GraphEvent& event : events) busy_steps.push_back(event.step);
    sort_without_repeats(busy_steps);
    return busy_steps;
  }

  // Moves on to the step's events, and returns how many there are.
  size_t allot(int step, BitAllocator& space) {
    for (from = to; to < events.size() && events[to].step == step;) to++;
    if (!from) {  // the constraint opens at this step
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

  // Applies the events of the current step, and says whether the constraint may still be met.
  bool take(int choice, Word* state) const {
    for (size_t i = from; i < to; i++)
      if (events[i].choices >> choice & 1 && !apply(events[i], state)) return false;
    if (to < events.size()) return true;
    bool is_met = complete.get(state) || kind != GraphConstraint::CYCLE;
    complete.set(state, 0);
    return is_met;
  }
};
}  // namespace everyway::frontier
