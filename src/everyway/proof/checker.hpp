// Checks a refutation in binary DRAT, forwards. It shares nothing with the rest of everyway.
//
// A lemma is accepted only if assuming it false makes unit propagation fail. Every lemma then follows
// from the formula, so honouring or ignoring a deletion can never let a false proof through. Lemmas
// that need DRAT's RAT rule are refused: the solver that we use writes none.
#pragma once
#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

class ProofChecker {
  using Literal = uint32_t;  // 2v for variable v and 2v + 1 for its negation, as in binary DRAT
  using Clause = std::unique_ptr<Literal[]>;  // its length, then its literals: two watched ones first
  struct Watch {
    Literal* clause;
    Literal other;  // if this is true there is no need to look at the clause
  };

  std::vector<signed char> value;  // of each literal: 1, -1, or 0 for none yet
  std::vector<std::vector<Literal>> implied;  // by binary clauses, when a literal turns false
  std::vector<std::vector<Watch>> watches;
  std::unordered_multimap<uint64_t, Clause> clauses;  // of three literals or more, by hash
  std::vector<Literal> trail;
  size_t propagated = 0;
  bool contradiction = false, refuted = false;

  std::vector<Literal> literals;  // of the step that is being read
  uint64_t steps = 0, number = 0;
  int kind = 0, shift = 0;

  [[noreturn]] void reject(const char* why) const {
    throw std::invalid_argument("step " + std::to_string(steps + 1) + " " + why);
  }

  void assign(Literal literal) {
    value[literal] = 1, value[literal ^ 1] = -1;
    trail.push_back(literal);
  }

  // Makes the literal true, and says whether that was possible.
  bool require(Literal literal) {
    if (!value[literal]) assign(literal);
    return value[literal] > 0;
  }

  bool propagate() {
    for (size_t binary = propagated; propagated < trail.size(); propagated++) {
      for (; binary < trail.size(); binary++)  // the cheap clauses first
        for (Literal literal : implied[trail[binary] ^ 1])
          if (!require(literal)) return false;
      if (!visit_watches(trail[propagated] ^ 1)) return false;
    }
    return true;
  }

  bool visit_watches(Literal falsified) {
    std::vector<Watch>& list = watches[falsified];
    const signed char* values = value.data();
    Watch *kept = list.data(), *next = kept, *end = kept + list.size();
    bool consistent = true;
    while (next < end && consistent) {
      Watch watch = *kept++ = *next++;
      if (values[watch.other] > 0) continue;
      Literal *first = watch.clause + 1, *last = first + watch.clause[0];
      Literal other = kept[-1].other = first[0] ^ first[1] ^ falsified;
      if (values[other] > 0) continue;
      Literal* spare = first + 2;
      while (spare < last && values[*spare] < 0) spare++;
      if (spare == last) {
        consistent = require(other);
      } else if (values[*spare] > 0) {
        kept[-1].other = *spare;
      } else {
        first[0] = other, first[1] = *spare, *spare = falsified;
        watches[first[1]].push_back({watch.clause, other});
        kept--;
      }
    }
    list.erase(list.begin() + (kept - list.data()), list.begin() + (next - list.data()));
    return consistent;
  }

  bool follows() {
    size_t before = trail.size();
    bool conflict = contradiction;
    for (Literal literal : literals) conflict = conflict || !require(literal ^ 1);
    conflict = conflict || !propagate();
    for (; trail.size() > before; trail.pop_back()) value[trail.back()] = value[trail.back() ^ 1] = 0;
    propagated = before;
    return conflict;
  }

  // Sorts the literals and drops repeats. Returns their hash.
  uint64_t normalise() {
    std::sort(literals.begin(), literals.end());
    literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
    uint64_t hash = 0;
    for (Literal literal : literals) hash = (hash + literal) * 0x9E3779B97F4A7C15, hash ^= hash >> 29;
    return hash;
  }

  void add() {
    uint64_t hash = normalise();
    if (contradiction) return;
    for (Literal literal : literals)
      if (value[literal] > 0) return;  // true for good
    auto unknown = std::partition(literals.begin(), literals.end(), [&](Literal l) { return !value[l]; });
    if (unknown - literals.begin() < 2) {
      contradiction = unknown == literals.begin() || !require(literals[0]) || !propagate();
    } else if (literals.size() == 2) {
      for (int i : {0, 1}) implied[literals[i]].push_back(literals[1 - i]);
    } else {
      Literal* clause = clauses.emplace(hash, Clause(new Literal[literals.size() + 1]))->second.get();
      clause[0] = Literal(literals.size());
      std::copy(literals.begin(), literals.end(), clause + 1);
      for (int i : {0, 1}) watches[literals[i]].push_back({clause, literals[1 - i]});
    }
  }

  // Goes by the hash alone: removing another clause than was meant could only make a proof fail.
  void remove() {
    auto found = clauses.find(normalise());
    if (found == clauses.end()) return;
    Literal* clause = found->second.get();
    for (int i : {1, 2}) {
      std::vector<Watch>& list = watches[clause[i]];
      list.erase(std::find_if(list.begin(), list.end(), [&](Watch watch) { return watch.clause == clause; }));
    }
    clauses.erase(found);
  }

  void push(uint64_t literal) {
    if (literal < 2 || literal >= value.size()) reject("names a variable that the formula does not have");
    if (literals.size() > 2 * value.size()) reject("is longer than any clause can be");
    literals.push_back(Literal(literal));
  }

  void end_step() {
    if (kind == 'd') {
      remove();
    } else {
      if (!follows()) reject("does not follow by unit propagation");
      refuted |= literals.empty();
      add();
    }
    literals.clear();
    steps++, kind = 0;
  }

 public:
  explicit ProofChecker(uint32_t variables)
      : value(2 * size_t(variables) + 2), implied(value.size()), watches(value.size()) {}

  void assume(const std::vector<int>& clause) {
    for (int64_t literal : clause) push(literal < 0 ? -2 * literal + 1 : 2 * literal);
    add();
    literals.clear();
  }

  // A step is 'a' or 'd', then literals of seven bits a byte with the lowest first, then a zero.
  void read(const std::string& bytes) {
    for (unsigned char byte : bytes) {
      if (!kind) {
        if (byte != 'a' && byte != 'd') reject("is not binary DRAT");
        kind = byte;
        continue;
      }
      if (shift > 28) reject("has a number that is too long");
      number |= uint64_t(byte & 127) << shift;
      shift += 7;
      if (byte & 128) continue;
      number ? push(number) : end_step();
      number = shift = 0;
    }
  }

  void finish() const {
    if (kind) reject("is cut short");
    if (!refuted) throw std::invalid_argument("it ends without the empty clause");
  }
};
