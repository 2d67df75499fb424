// Pattern databases, which bound the cost from a state to a goal. bounds.py chooses the patterns.
//
// A token is a set of facts of which exactly one is always true, such as the positions of one tile.
// A pattern is a few tokens. Its table gives, for all their positions, the least cost of taking
// them to their goals if nothing else were in the way. That is found by a search back from the
// goal.
#pragma once
#include <deque>
#include <set>

#include "moves.hpp"

namespace everyway::states {

// A pattern, as the facts of each of its tokens.
using Pattern = vector<Facts>;

// The table of one pattern. Its index has the position of each token, in as many bits as it needs.
class PatternTable {
 public:
  static constexpr int UNREACHABLE = 255;  // higher costs are stored as one less than this
  vector<int> shifts{0};                   // of each token's bits, and last the number of all bits
  BudgetArray<uint8_t> costs;              // in units

  // With `one_at_a_time`, no action may move two tokens at once.
  PatternTable(const System& system, const StatePacking& packing, const Pattern& tokens,
               bool one_at_a_time, Word unit, WorkBudget& budget)
      : costs(budget), system(system), packing(packing), tokens(tokens), budget(budget) {
    for (const Facts& token : tokens) {
      int bits = 0;
      while (size_t(1) << bits < token.size()) bits++;
      shifts.push_back(shifts.back() + bits);
      firsts.push_back(firsts.back() + token.size());
    }
    for (const Action& action : system.actions) {
      add_steps(action, std::min<Word>(action.cost / unit, UNREACHABLE - 1), one_at_a_time);
      budget.spend(BASE_WORK * firsts.back());
    }
    search();
  }

 private:
  // An action as the pattern sees it: its cost, and for each token and each position after the
  // action, the position before it, or -1 if there is none.
  using Step = std::pair<int, vector<int>>;
  const System& system;
  const StatePacking& packing;
  const Pattern tokens;
  WorkBudget& budget;
  vector<int> firsts{0};  // by token: where its positions begin in a step
  std::set<Step> steps;

  static int position(const Facts& token, int fact) {
    auto found = std::lower_bound(token.begin(), token.end(), fact);
    return found != token.end() && *found == fact ? found - token.begin() : -1;
  }

  // Says whether the needs can hold while the token has this fact.
  bool allows(const Needs& needs, const Facts& token, int fact) const {
    for (const Facts& facts : needs) {
      bool is_here = packing.place_of[facts[0]] == packing.place_of[fact];
      if (is_here ? position(facts, fact) < 0 : facts.size() == 1 && position(token, facts[0]) >= 0)
        return false;
    }
    return true;
  }

  // Returns the token's position after the action, given its fact before, or -1 if it has none.
  int carried(const Action& action, const Facts& token, int fact) const {
    bool stays = true;
    for (int set : action.sets) {
      if (position(token, set) >= 0) return position(token, set);
      stays &= packing.place_of[set] != packing.place_of[fact];
    }
    for (auto [target, source] : action.copies) {
      stays &= target != packing.place_of[fact];
      if (source == packing.place_of[fact])
        for (size_t n = 0; n < token.size(); n++)
          if (packing.place_of[token[n]] == target &&
              system.values[token[n]] == system.values[fact])
            return n;
    }
    return stays ? position(token, fact) : -1;
  }

  // Adds what the action does to the pattern. If it moves one token at a time, it becomes a step
  // for each move of a token, because those are quicker to apply.
  void add_steps(const Action& action, int cost, bool one_at_a_time) {
    vector<int> before(firsts.back(), -1), staying = before;
    for (size_t t = 0; t < tokens.size(); t++)
      for (int old = 0; old < int(tokens[t].size()); old++)
        if (allows(action.needs, tokens[t], tokens[t][old]))
          if (int now = carried(action, tokens[t], tokens[t][old]); now >= 0)
            (now == old ? staying : before)[firsts[t] + now] = old;
    for (size_t t = 0; t < tokens.size(); t++)
      for (int n = firsts[t]; n < firsts[t + 1]; n++)
        if (one_at_a_time && before[n] >= 0) {
          vector<int> step = staying;
          std::fill(&step[firsts[t]], &step[0] + firsts[t + 1], -1);
          step[n] = before[n];
          steps.emplace(cost, step);
        }
    if (one_at_a_time || *std::max_element(before.begin(), before.end()) < 0) return;
    for (size_t n = 0; n < before.size(); n++) before[n] = std::max(before[n], staying[n]);
    steps.emplace(cost, before);
  }

  // Fills the table by Dijkstra's algorithm, with a queue for each cost.
  void search() {
    // A step, prepared for speed. If it always changes the index by `change`, `before` is null.
    struct Undo {
      int cost;
      Number change;
      const int* before;
    };
    const size_t count = tokens.size(), blocks = (steps.size() + 63) / 64;
    vector<Undo> undos;
    vector<Word> ending(firsts.back() * blocks);  // by position: the steps that can end with it
    for (auto& [cost, before] : steps) {
      Undo undo{cost, 0, nullptr};
      for (size_t t = 0; t < count; t++) {
        std::set<int> changes;
        for (int n = firsts[t]; n < firsts[t + 1]; n++)
          if (before[n] >= 0) {
            ending[n * blocks + undos.size() / 64] |= Word(1) << undos.size() % 64;
            changes.insert(before[n] - (n - firsts[t]));
          }
        if (changes.size() == 1) undo.change += Number(*changes.begin()) << shifts[t];
        else undo.before = before.data();
      }
      undos.push_back(undo);
    }
    costs.zeros(size_t(1) << shifts.back());
    uint8_t* const table = costs.data();
    std::memset(table, UNREACHABLE, costs.size());
    vector<BudgetArray<Number>> queues;
    for (int cost = 0; cost < UNREACHABLE; cost++) queues.emplace_back(budget);
    auto reach = [&](Number index, int cost) {
      if (table[index] > cost) queues[table[index] = cost].push(index);
    };
    for (const Needs& goal : system.goals) {  // A goal leaves each token at most one position.
      Number index = 0;
      for (size_t t = 0; t < count; t++)
        for (size_t n = 0; n < tokens[t].size(); n++)
          if (allows(goal, tokens[t], tokens[t][n])) index |= n << shifts[t];
      reach(index, 0);
    }
    for (int cost = 0; cost < UNREACHABLE; queues[cost++].clear())
      for (size_t i = 0; i < queues[cost].size(); i++) {
        const Number index = queues[cost][i];
        if (table[index] < cost) continue;
        int at[32];
        for (size_t t = 0; t < count; t++)
          at[t] = firsts[t] + ((index & ((Number(1) << shifts[t + 1]) - 1)) >> shifts[t]);
        for (size_t b = 0; b < blocks; b++) {
          Word possible = ~Word(0);
          for (size_t t = 0; t < count; t++) possible &= ending[at[t] * blocks + b];
          for (; possible; possible &= possible - 1) {
            const Undo& undo = undos[64 * b + __builtin_ctzll(possible)];
            Number earlier = undo.before ? 0 : index + undo.change;
            for (size_t t = 0; undo.before && t < count; t++)
              earlier |= Number(undo.before[at[t]]) << shifts[t];
            reach(earlier, std::min(cost + undo.cost, UNREACHABLE - 1));
          }
        }
        budget.spend(BASE_WORK * count * (blocks + 1));
      }
    steps.clear();
  }
};

// The tables of several patterns, whose costs are added or else compared.
class PatternBound {
  std::deque<PatternTable> tables;
  vector<Field> indexes;  // by table: where its index lies among the words of all indexes
  vector<StatePacking::Chunk> chunks;
  vector<Word> parts;  // by word, then by the entries of the chunks: their part of the indexes
  size_t entries;
  bool is_additive;
  Word unit = ~Word(0);  // the least cost of a move that is not free

 public:
  static constexpr Word UNREACHABLE = ~Word(0);

  PatternBound(const System& system, const StatePacking& packing, const vector<Pattern>& patterns,
               bool is_additive, WorkBudget& budget)
      : chunks(packing.chunks(CHUNK_BITS)),
        entries(StatePacking::entries(chunks)),
        is_additive(is_additive) {
    for (const Action& action : system.actions)
      if (action.cost) unit = std::min(unit, action.cost);
    int used = 64;
    for (const Pattern& tokens : patterns) {
      auto& shifts = tables.emplace_back(system, packing, tokens, is_additive, unit, budget).shifts;
      if (used + shifts.back() > 64) {
        parts.resize(parts.size() + entries);
        used = 0;
      }
      int word = parts.size() / entries - 1;
      indexes.push_back({word, used, (Word(1) << shifts.back()) - 1});
      vector<Word> of_fact(packing.place_of.size());
      for (size_t t = 0; t < tokens.size(); t++)
        for (Word n = 0; n < tokens[t].size(); n++)
          of_fact[tokens[t][n]] |= n << (used + shifts[t]);
      packing.each_entry(chunks, [&](size_t n, int f) { parts[word * entries + n] |= of_fact[f]; });
      used += shifts.back();
    }
  }

  size_t work() const { return parts.size() / entries * chunks.size() + BASE_WORK * tables.size(); }

  // Writes a lower bound on the cost to a goal for each of the states. It takes one table at a
  // time, so that the fetches from memory overlap.
  void estimate(const Word* states, size_t count, int width, vector<Word>& bounds) const {
    bounds.assign(2 * count, 0);
    Word *found = bounds.data(), *words = found + count;
    for (size_t t = 0; t < tables.size(); t++) {
      const Field index = indexes[t];
      const Word* own = &parts[index.word * entries];
      for (size_t i = 0; i < count && !index.shift; i++) {
        Word word = 0;
        for (auto& chunk : chunks) word |= own[chunk.entry + chunk.read(states + i * width)];
        words[i] = word;
      }
      const uint8_t* costs = tables[t].costs.data();
      for (size_t i = 0; i < count; i++) {
        Word cost = costs[words[i] >> index.shift & index.mask];
        cost |= Word(cost == PatternTable::UNREACHABLE) << 32;
        found[i] = is_additive ? found[i] + cost : std::max(found[i], cost);
      }
    }
    for (size_t i = 0; i < count; i++) found[i] = found[i] >> 32 ? UNREACHABLE : found[i] * unit;
  }
};

}  // namespace everyway::states
