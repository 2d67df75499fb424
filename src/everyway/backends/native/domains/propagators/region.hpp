// The true nodes of a graph are joined by true edges and true nodes.
//
// A depth-first search from one true node goes through all that is not false. What it does not
// reach must be false. A node that is the only way to some true nodes must be true, and so must an
// edge.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Region : public Propagator {
  struct Arc {
    size_t head, edge;
    Literal literal;
  };
  struct Node {
    Literal literal;
    vector<Arc> arcs;
    size_t number;  // in the order of the search, from 1, or 0 if it was not reached
    size_t lowest;  // the least number that its subtree has an arc to, other than its way in
    size_t next_arc;
    const Arc* way_in;
    bool has_true;  // Some node of its subtree is true.
  };

  vector<Node> nodes;
  vector<Node*> path;

 public:
  // `ends` has two nodes for each of the edges.
  Region(vector<Literal> literals, vector<Literal> edges, const vector<Value>& ends) {
    for (Literal literal : literals)
      nodes.push_back({literal, {}, 0, 0, 0, nullptr, false}), watch(literal.variable);
    for (size_t edge = 0; edge < edges.size(); edge++) {
      size_t a = ends[2 * edge], b = ends[2 * edge + 1];
      nodes[a].arcs.push_back({b, edge, edges[edge]});
      nodes[b].arcs.push_back({a, edge, edges[edge]});
      if (!edges[edge].is_true()) watch(edges[edge].variable, edges[edge].bits);
    }
    is_costly = true;
  }

  bool propagate(Store& store) override {
    auto root = std::find_if(nodes.begin(), nodes.end(),
                             [](const Node& node) { return node.literal.is_true(); });
    if (root == nodes.end()) return true;
    for (Node& node : nodes) node.number = 0;
    size_t count = 0;
    auto enter = [&](Node& node, const Arc* way_in) {
      node.number = node.lowest = ++count;
      node.next_arc = 0, node.way_in = way_in, node.has_true = node.literal.is_true();
      path.push_back(&node);
      store.work += 3 * node.arcs.size();
    };
    path.clear();
    enter(*root, nullptr);
    while (!path.empty()) {
      Node& node = *path.back();
      if (node.next_arc < node.arcs.size()) {
        const Arc& arc = node.arcs[node.next_arc++];
        Node& head = nodes[arc.head];
        if (arc.literal.is_false() || head.literal.is_false() ||
            (node.way_in && node.way_in->edge == arc.edge))
          continue;
        if (head.number) node.lowest = std::min(node.lowest, head.number);
        else enter(head, &arc);
        continue;
      }
      path.pop_back();
      if (path.empty()) break;
      Node& parent = *path.back();
      parent.lowest = std::min(parent.lowest, node.lowest);
      parent.has_true |= node.has_true;
      if (node.has_true && node.lowest >= parent.number && !store.require(parent.literal))
        return false;
      if (node.has_true && node.lowest > parent.number && !store.require(node.way_in->literal))
        return false;
    }
    for (Node& node : nodes)
      if (!node.number && !store.require(~node.literal)) return false;
    return true;
  }
};
}  // namespace everyway::domains
