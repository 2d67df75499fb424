// Checks a refutation in binary DRAT, forwards. It shares nothing with the rest of everyway, so
// that a fault there cannot be repeated here.
//
// Each step of the proof deletes a clause or adds one, called a lemma. A lemma is accepted only if
// assuming it false makes unit propagation fail. With the clauses (a or b) and (a or not b), the
// lemma (a) is accepted: if a is false, b must be true and false. Every lemma then follows from the
// formula, so honouring or ignoring a deletion can never let a false proof through. Lemmas that
// need DRAT's RAT rule are refused: our solver writes none.
//
// Going forwards, it checks even the lemmas that the refutation never uses. In return it takes the
// proof as a stream, and need not keep the longer clauses that were deleted.
#pragma once
#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

// A checker that is given the clauses of a formula, and then reads a proof chunk by chunk.
class ProofChecker {
  // As in binary DRAT, variable v is the literal 2v and its negation is 2v + 1, so `^ 1` negates.
  using Literal = uint32_t;
  // A clause is its length and then its literals, of which the first two are watched.
  using Clause = std::unique_ptr<Literal[]>;
  // An entry in the list of the clauses that watch one literal.
  struct Watch {
    Literal* clause;
    Literal blocker;  // a literal of the clause; if it is true, there is no need to look further
  };

  std::vector<signed char> value;             // of each literal: 1, -1, or 0 for none yet
  std::vector<std::vector<Literal>> implied;  // by binary clauses, when a literal turns false
  std::vector<std::vector<Watch>> watches;    // to visit, when a literal turns false
  std::unordered_multimap<uint64_t, Clause> clauses;  // of three literals or more, by hash
  std::vector<Literal> trail;  // the true literals, in the order of assignment
  size_t propagated = 0;       // the length of the trail that is dealt with
  // Whether propagation fails with nothing assumed, and whether the proof had the empty clause.
  bool inconsistent = false, refuted = false;

  // The reader's state, since a chunk of the proof may end anywhere.
  std::vector<Literal> literals;   // of the step that is being read
  uint64_t steps = 0, number = 0;  // the steps that are finished, and the literal being read
  int kind = 0, shift = 0;         // 'a', 'd' or 0 between steps, and the bits of `number` so far

  // Throws the error that says why the current step is refused.
  [[noreturn]] void reject(const char* why) const {
    throw std::invalid_argument("step " + std::to_string(steps + 1) + " " + why);
  }

  // Makes the literal true, and says whether that was possible.
  bool assign(Literal literal) {
    if (!value[literal]) {
      value[literal] = 1;
      value[literal ^ 1] = -1;
      trail.push_back(literal);
    }
    return value[literal] > 0;
  }

  // Assigns all that the trail implies, and returns false on a conflict.
  bool propagate() {
    for (size_t binary = propagated; propagated < trail.size(); propagated++) {
      for (; binary < trail.size(); binary++)  // binary clauses come first, as they are cheap
        for (Literal literal : implied[trail[binary] ^ 1])
          if (!assign(literal)) return false;
      if (!visit_watches(trail[propagated] ^ 1)) return false;
    }
    return true;
  }

  // Finds another watch for each clause that watches this false literal, or else assigns the
  // clause's last literal. Returns false on a conflict.
  bool visit_watches(Literal falsified) {
    std::vector<Watch>& list = watches[falsified];
    const signed char* values = value.data();
    // The list closes up as it is read: the watches that stay are copied down to `kept`.
    Watch *kept = list.data(), *next = kept, *end = kept + list.size();
    bool consistent = true;
    while (next < end && consistent) {
      Watch watch = *next++;
      *kept++ = watch;
      if (values[watch.blocker] > 0) continue;
      Literal *first = watch.clause + 1, *last = first + watch.clause[0];
      Literal other = first[0] ^ first[1] ^ falsified;  // the other watched literal
      kept[-1].blocker = other;
      if (values[other] > 0) continue;
      Literal* replacement = first + 2;
      while (replacement < last && values[*replacement] < 0) replacement++;
      if (replacement == last) consistent = assign(other);
      else if (values[*replacement] > 0) kept[-1].blocker = *replacement;
      else {
        first[0] = other;
        first[1] = *replacement;
        *replacement = falsified;
        watches[first[1]].push_back({watch.clause, other});
        kept--;
      }
    }
    list.erase(list.begin() + (kept - list.data()), list.begin() + (next - list.data()));
    return consistent;
  }

  // Says whether assuming the step's literals false leads to a conflict, and then backtracks.
  bool lemma_follows() {
    size_t before = trail.size();
    bool conflict = inconsistent;
    for (Literal literal : literals) conflict = conflict || !assign(literal ^ 1);
    conflict = conflict || !propagate();
    for (size_t i = before; i < trail.size(); i++) value[trail[i]] = value[trail[i] ^ 1] = 0;
    trail.resize(before);
    propagated = before;
    return conflict;
  }

  // Sorts the step's literals, drops repeats, and returns their hash.
  uint64_t normalise() {
    std::sort(literals.begin(), literals.end());
    literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
    uint64_t hash = 0;
    for (Literal literal : literals) {
      hash = (hash + literal) * 0x9E3779B97F4A7C15;  // the golden ratio, which spreads bits upwards
      hash ^= hash >> 29;                            // and this brings them down again
    }
    return hash;
  }

  // Adds the step's literals as a clause, and propagates it if it is a unit.
  void add_clause() {
    uint64_t hash = normalise();
    if (inconsistent) return;
    for (Literal literal : literals)
      if (value[literal] > 0) return;  // nothing is assumed now, so the clause is true for good
    auto is_unassigned = [&](Literal literal) { return !value[literal]; };
    auto first_false = std::partition(literals.begin(), literals.end(), is_unassigned);
    if (first_false - literals.begin() < 2) {
      inconsistent = first_false == literals.begin() || !assign(literals[0]) || !propagate();
    } else if (literals.size() == 2) {
      for (int i : {0, 1}) implied[literals[i]].push_back(literals[1 - i]);
    } else {
      Clause& clause = clauses.emplace(hash, Clause(new Literal[literals.size() + 1]))->second;
      clause[0] = Literal(literals.size());
      std::copy(literals.begin(), literals.end(), &clause[1]);
      for (int i : {0, 1}) watches[literals[i]].push_back({clause.get(), literals[1 - i]});
    }
  }

  // Deletes the clause that has the step's literals. It goes by the hash alone, since deleting
  // another clause than was meant could only make a proof fail.
  void delete_clause() {
    auto found = clauses.find(normalise());
    if (found == clauses.end()) return;
    Literal* clause = found->second.get();
    auto is_its_watch = [&](Watch watch) { return watch.clause == clause; };
    for (std::vector<Watch>* list : {&watches[clause[1]], &watches[clause[2]]})
      list->erase(std::find_if(list->begin(), list->end(), is_its_watch));
    clauses.erase(found);
  }

  // Appends a literal to the step. The bound on its length keeps a bad proof from filling memory.
  void push_literal(uint64_t literal) {
    if (literal < 2 || literal >= value.size())
      reject("names a variable that the formula does not have");
    if (literals.size() > 2 * value.size()) reject("is longer than any clause can be");
    literals.push_back(Literal(literal));
  }

  // Carries out the step that has just been read.
  void end_step() {
    if (kind == 'd') delete_clause();
    else if (lemma_follows()) add_clause();
    else reject("does not follow by unit propagation");
    refuted |= kind == 'a' && literals.empty();
    literals.clear();
    steps++;
    kind = 0;
  }

 public:
  explicit ProofChecker(uint32_t variables)
      : value(2 * size_t(variables) + 2), implied(value.size()), watches(value.size()) {}

  // Adds a clause of the formula, whose literals are signed as in DIMACS.
  void assume(const std::vector<int>& clause) {
    for (int64_t literal : clause) push_literal(literal < 0 ? -2 * literal + 1 : 2 * literal);
    add_clause();
    literals.clear();
  }

  // Checks the next chunk of the proof. A step is 'a' to add or 'd' to delete, then its literals,
  // then a zero. A literal has seven bits a byte, lowest first; the eighth says that more follow.
  void read(const std::string& bytes) {
    for (unsigned char byte : bytes) {
      if (!kind) {
        if (byte != 'a' && byte != 'd') reject("is not binary DRAT");
        kind = byte;
        continue;
      }
      if (shift >= 8 * int(sizeof(Literal))) reject("has a number that is too long");
      number |= uint64_t(byte & 0x7F) << shift;
      shift += 7;
      if (byte & 0x80) continue;
      if (number) push_literal(number);
      else end_step();
      number = shift = 0;
    }
  }

  // Throws unless what has been read is a whole refutation.
  void finish() const {
    if (kind) reject("is cut short");
    if (!refuted) throw std::invalid_argument("it ends without the empty clause");
  }
};
