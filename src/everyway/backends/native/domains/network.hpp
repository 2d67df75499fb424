// Builds the variables and propagators of one search from the description of a problem.
//
// A description speaks of the model's Boolean variables by their numbers, as Python does. Here an
// integer is one variable, and the Booleans for its values are only literals on that.
#pragma once
#include <deque>
#include <memory>
#include "propagators/all_different.hpp"
#include "propagators/automaton.hpp"
#include "propagators/canonical.hpp"
#include "propagators/clause.hpp"
#include "propagators/count.hpp"
#include "propagators/digits.hpp"
#include "propagators/element.hpp"
#include "propagators/lookup.hpp"
#include "propagators/maximum.hpp"
#include "propagators/membership.hpp"
#include "propagators/pairs.hpp"
#include "propagators/product.hpp"
#include "propagators/region.hpp"
#include "propagators/table.hpp"

namespace everyway::domains {

constexpr int ALWAYS = 1 << 30;  // the model's constant literal

// The kinds of constraint. translation.py has the same list, and `Network::add` reads their
// arguments.
enum Kind {
  COUNT,
  SUM,
  ALL_DIFFERENT,
  TABLE,
  ELEMENT,
  PRODUCT,
  MAXIMUM,
  AUTOMATON,
  REGION,
  CANONICAL,
  STATISTIC
};

// A problem as plain numbers. It is not changed by a search, so threads may share it.
struct Description {
  // An integer has a literal for each of its values, or it is wide, and has its two bounds as
  // `values` and its digits as `literals`. It *owns* its literals if they are variables that stand
  // for nothing else.
  struct Integer {
    vector<Value> values;
    vector<int> literals;
    bool is_wide, owns_literals;
  };
  // A term is three numbers: an integer's index or minus a Boolean's number, a weight and an
  // offset.
  struct Constraint {
    int kind;
    vector<Value> terms;
    vector<int> literals;
    vector<Value> numbers;
  };

  int booleans = 0;
  int reported = 0;  // A solution is given as the true ones among this many Booleans.
  vector<int> shown;
  vector<Integer> integers;
  vector<Constraint> constraints;
};

class Network {
 public:
  // What one of the model's Booleans means: that the variable has the value. For a digit of a wide
  // integer, `variable` is null until some constraint needs it.
  struct Meaning {
    Variable* variable = nullptr;
    Value value = 1;
    int integer = -1;              // the index of the integer that owns it, if any
    Variable* stand_in = nullptr;  // a Boolean that equals it, if its variable is not small
  };

  const Description& description;
  Store store;
  std::deque<Variable> variables;
  vector<Variable*> integers;
  vector<Meaning> meanings;        // by the Boolean's number
  bool is_possible = true;         // It is false if building has already met a contradiction.
  Canonical* canonical = nullptr;  // if the search is orderly
  vector<Term> statistic;          // the sum by whose values the solutions are counted

  explicit Network(const Description& description)
      : description(description), meanings(description.booleans + 1) {
    always = {variable(1, 1), 1};
    for (const auto& integer : description.integers) declare(integer);
    for (Meaning& meaning : meanings)
      if (meaning.integer < 0) meaning.variable = variable(0, 1);
    for (int number : description.shown)
      if (!meanings[number].variable) spell_in_digits(meanings[number].integer);
    // Facts come before all propagators, which may then be simpler, and which no change may wake
    // yet.
    for (const auto& constraint : description.constraints)
      if (int sign = sign_of_facts(constraint))
        for (int number : constraint.literals) is_possible &= assume(sign * number);
    for (size_t index = 0; index < integers.size(); index++)
      if (!description.integers[index].owns_literals) link(index);
    for (const auto& constraint : description.constraints)
      if (!sign_of_facts(constraint)) add(constraint);
    for (auto& [index, digits] : spellings)
      post<Digits>(*integers[index], description.integers[index].values[0], digits);
    for (auto& [value, position, values] : sparse) post<Lookup>(*value, *position, *values);
    store.make_room_for(variables.size(), propagators.size());
    for (auto& propagator : propagators) {
      store.wake(propagator.get());
      for (Variable* x : propagator->scope) x->failures++;
    }
  }

  // Makes one of the model's literals true. Returns false if that is impossible.
  bool assume(int literal) {
    Meaning& meaning = meanings[std::abs(literal)];
    if (!meaning.variable) spell_in_digits(meaning.integer);
    return literal > 0 ? store.fix(*meaning.variable, meaning.value)
                       : store.remove(*meaning.variable, meaning.value);
  }

  // Appends the model's true Booleans in rising order. All variables must be fixed.
  void read_solution(vector<int>& found) const {
    for (int number = 1; number <= description.reported; number++) {
      auto [x, value, index, _] = meanings[number];
      if (x ? x->low == value
            : (integers[index]->low - description.integers[index].values[0]) & value)
        found.push_back(number);
    }
  }

 private:
  // A wide integer with up to this many values still gets a bit for each, which costs little.
  static constexpr Value MOST_BITS_IF_WIDE = 1024;

  // An integer whose values lie too far apart for a bit at each number. Its literals belong to a
  // second variable, for the value's position, and a `Lookup` joins the two.
  struct Sparse {
    Variable *value, *position;
    const vector<Value>* values;
  };

  vector<std::unique_ptr<Propagator>> propagators;
  std::deque<vector<Word>> words;
  vector<std::pair<int, vector<Literal>>> spellings;  // wide integers, with their digits
  vector<Sparse> sparse;
  Literal always;

  template <class Type, class... Arguments>
  void post(Arguments&&... arguments) {
    propagators.emplace_back(new Type(arguments...));
  }

  Variable* variable(Value low, Value high, Value most_bits = MOST_BITS_IF_WIDE) {
    Variable& x = variables.emplace_back();
    store.make_room_for(variables.size(), 0);
    x.base = x.low = low, x.high = high;
    if (high - low < 64) x.bits = bit_range(0, high - low);
    else if (high - low < most_bits)
      x.words = words.emplace_back((high - low) / 64 + 3, ALL_BITS).data() + 1;
    return &x;
  }

  void declare(const Description::Integer& integer) {
    const auto& [values, literals, is_wide, owns_literals] = integer;
    Value count = values.size();
    Variable* x = variable(values.front(), values.back(), std::max(MOST_BITS_IF_WIDE, 64 * count));
    Variable* position = nullptr;
    if (!is_wide && !x->may_have_holes())
      sparse.push_back({x, position = variable(0, count - 1, count), &values});
    for (Value n = 1; !is_wide && n < count; n++)
      if (values[n - 1] + 1 < values[n]) store.remove_range(*x, values[n - 1] + 1, values[n] - 1);
    int index = integers.size();
    integers.push_back(x);
    for (size_t n = 0; owns_literals && n < literals.size(); n++) {
      if (is_wide) meanings[literals[n]] = {nullptr, Value(1) << (literals.size() - 1 - n), index};
      else
        meanings[literals[n]] = {position ? position : x, position ? Value(n) : values[n], index};
    }
  }

  // Gives each digit that a wide integer owns a Boolean.
  void spell_in_digits(int index) {
    vector<Literal> digits;
    for (int number : description.integers[index].literals) {
      meanings[number] = {variable(0, 1), 1, index};
      digits.push_back(literal(number));
    }
    spellings.push_back({index, digits});
  }

  // Adds that an integer agrees with literals that it does not own.
  void link(int index) {
    const auto& integer = description.integers[index];
    vector<Literal> all = literals(integer.literals);
    if (integer.is_wide) spellings.push_back({index, all});
    for (size_t n = 0; !integer.is_wide && n < all.size(); n++)
      tie(all[n], integers[index], integer.values[n]);
  }

  // Adds that the literal is true exactly if the variable has the value.
  void tie(Literal literal, Variable* x, Value value) {
    post<Membership>(vector<Term>{{x, 1, 0}}, vector{value, value}, literal);
  }

  // Returns 1 if the constraint says that all its literals are true, -1 if none, and otherwise 0.
  static int sign_of_facts(const Description::Constraint& constraint) {
    if (constraint.kind != COUNT) return 0;
    Value low = constraint.numbers[0], high = constraint.numbers[1];
    return low == Value(constraint.literals.size()) && low <= high ? 1 : !low && !high ? -1 : 0;
  }

  Literal literal(int number) {
    if (number < 0) return ~literal(-number);
    if (number == ALWAYS) return always;
    Meaning& meaning = meanings[number];
    if (!meaning.variable) spell_in_digits(meaning.integer);
    Variable* x = meaning.variable;
    return x->is_small() ? Literal{x, Word(1) << (meaning.value - x->base)}
                         : Literal{boolean(number), 2};
  }

  vector<Literal> literals(const vector<int>& numbers) {
    vector<Literal> all;
    for (int number : numbers) all.push_back(literal(number));
    return all;
  }

  // Returns a variable that is 1 if the model's Boolean is true, and otherwise 0.
  Variable* boolean(int number) {
    Meaning& meaning = meanings[number];
    if (!meaning.variable) spell_in_digits(meaning.integer);
    if (meaning.integer < 0 || description.integers[meaning.integer].is_wide)
      return meaning.variable;
    if (!meaning.stand_in)
      tie({meaning.stand_in = variable(0, 1), 2}, meaning.variable, meaning.value);
    return meaning.stand_in;
  }

  // Returns a variable that equals the term. With `is_new`, it is never the term's own.
  Variable* plain(Term term, bool is_new = false) {
    auto [x, weight, offset] = term;
    if (weight == 1 && !offset && !is_new) return x;
    auto [low, high] = std::minmax({weight * x->low + offset, weight * x->high + offset});
    Variable* equal = variable(low, high);
    if (low < high) post<Sum>(vector<Term>{term, {equal, -1, 0}}, 0, 0);
    return equal;
  }

  vector<Variable*> plain(const vector<Term>& terms, size_t first = 0) {
    vector<Variable*> all;
    for (size_t n = first; n < terms.size(); n++) all.push_back(plain(terms[n]));
    return all;
  }

  // Returns an equal term whose weight is 1.
  Term unweighted(Term term) { return {plain({term.variable, term.weight, 0}), 1, term.offset}; }

  // Its literals are the points, and its numbers are the group's order and then the generators.
  void add_canonical(const Description::Constraint& constraint) {
    vector<Fact> facts;
    for (int number : constraint.literals)
      facts.push_back({meanings[number].variable, meanings[number].value, number});
    vector<Permutation> generators;
    const vector<Value>& numbers = constraint.numbers;
    for (auto first = numbers.begin() + 1; first < numbers.end(); first += facts.size() + 2)
      generators.emplace_back(first, first + facts.size() + 2);
    propagators.emplace_back(canonical = new Canonical(facts, generators, numbers[0]));
  }

  void add(const Description::Constraint& constraint) {
    const vector<Value>& numbers = constraint.numbers;
    if (constraint.kind == CANONICAL) return add_canonical(constraint);
    vector<Literal> all = literals(constraint.literals);
    vector<Term> terms;
    for (size_t n = 0; n < constraint.terms.size(); n += 3) {
      Value index = constraint.terms[n], weight = constraint.terms[n + 1];
      Variable* x = !weight ? always.variable : index < 0 ? boolean(-index) : integers[index];
      terms.push_back({x, weight, constraint.terms[n + 2]});
    }
    switch (constraint.kind) {
      case COUNT:
        if (numbers[0] == 1 && numbers[1] >= Value(all.size())) return post<Clause>(all);
        return post<Count>(all, numbers[0], numbers[1]);
      case SUM:
        if (numbers.size() == 2 && all[0].is_true())
          return post<Sum>(terms, numbers[0], numbers[1]);
        return post<Membership>(terms, numbers, all[0]);
      case ALL_DIFFERENT:
        for (Term& term : terms) term = unweighted(term);
        return post<AllDifferent>(terms);
      case TABLE: {
        vector<Variable*> xs;
        for (Term term : terms)
          xs.push_back(plain(term, std::count(xs.begin(), xs.end(), term.variable)));
        if (xs.size() == 2 && xs[0]->is_small() && xs[1]->is_small())
          return post<Pairs>(*xs[0], *xs[1], numbers);
        return post<Table>(xs, numbers);
      }
      case ELEMENT: {
        Term index = unweighted(terms[0]);
        return post<Element>(*index.variable, index.offset, *plain(terms[1]), plain(terms, 2));
      }
      case PRODUCT: {
        Variable* a = plain(terms[0]);
        bool is_square =
            std::equal(&constraint.terms[0], &constraint.terms[3], &constraint.terms[3]);
        return post<Product>(*a, is_square ? *a : *plain(terms[1]), *plain(terms[2]));
      }
      case MAXIMUM:
        return post<Maximum>(*plain(terms[0]), plain(terms, 1));
      case AUTOMATON: {
        auto finals = numbers.begin() + 2, transitions = finals + numbers[1];
        return post<Automaton>(plain(terms), numbers[0], vector(transitions, numbers.end()),
                               vector(finals, transitions));
      }
      case REGION: {
        auto edges = all.end() - numbers.size() / 2;
        return post<Region>(vector(all.begin(), edges), vector(edges, all.end()), numbers);
      }
      case STATISTIC:
        statistic = terms;
    }
  }
};
}  // namespace everyway::domains
