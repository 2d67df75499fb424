// Some variables have the values of one row of a table.
//
// It keeps the rows that are still possible as a set of bits, and skips that set's empty words, as
// the algorithm Compact-Table does (Demeulenaere and others, 2016). Each value of a small variable
// has the set of its rows. For a larger one that would take too much memory, so its rows are read.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Table : public Propagator {
  struct Column {
    Variable* variable;
    Word seen;            // a small variable's bits at the end of the last run
    vector<Word> rows;    // a small variable's sets: `width` words for each of its bits
    vector<Value> cells;  // a larger variable's value in each row
  };

  vector<Column> columns;
  size_t width;            // the number of words in a set of rows
  vector<Word> possible;   // the set of rows
  vector<size_t> indices;  // The first `used` are the indices of that set's non-empty words.
  Word used;
  Supports supports;

  // Keeps in each word only the rows that `kept` gives for its index.
  template <class Kept>
  void keep_rows(Store& store, Kept kept) {
    size_t end = used;
    for (size_t n = end; n--;) {
      Word& word = possible[indices[n]];
      store.set(word, word & kept(indices[n]));
      if (!word) std::swap(indices[n], indices[--end]);
    }
    store.set(used, end);
  }

  void update_rows(Store& store, const Column& column) {
    const Variable& x = *column.variable;
    if (!x.is_small()) {
      keep_rows(store, [&](size_t index) {
        Word kept = 0;
        FOR_EACH_BIT (bit, possible[index])
          kept |= Word(x.has(column.cells[64 * index + bit])) << bit, store.work++;
        return kept;
      });
    } else if (Word lost = column.seen & ~x.bits) {
      bool are_few_lost = count_bits(lost) < count_bits(x.bits);
      keep_rows(store, [&](size_t index) {
        Word rows = 0;
        FOR_EACH_BIT (bit, are_few_lost ? lost : x.bits)
          rows |= column.rows[bit * width + index], store.work++;
        return are_few_lost ? ~rows : rows;
      });
    }
  }

  bool update_values(Store& store, Column& column) {
    Variable& x = *column.variable;
    if (x.is_fixed()) return true;
    supports.start(x);
    for (size_t n = 0; !x.is_small() && n < used; n++)
      FOR_EACH_BIT (bit, possible[indices[n]]) supports.add(column.cells[64 * indices[n] + bit]);
    FOR_EACH_BIT (bit, x.bits) {
      const Word* rows = &column.rows[bit * width];
      size_t n = 0;
      while (n < used && !(rows[indices[n]] & possible[indices[n]])) n++;
      store.work += n + 1;
      if (n < used) supports.add(x.base + bit);
    }
    return supports.apply(store);
  }

 public:
  // The variables must differ. `cells` has the rows one after another.
  Table(vector<Variable*> variables, const vector<Value>& cells) {
    size_t rows = cells.size() / variables.size();
    used = width = (rows + 63) / 64;
    for (size_t index = 0; index < width; index++)
      indices.push_back(index), possible.push_back(bit_range(0, rows - 1 - 64 * index));
    for (Variable* x : variables) {
      Column column{x, x->bits, vector<Word>(x->is_small() ? bit_length(x->bits) * width : 0), {}};
      for (size_t row = 0; row < rows; row++) {
        Value value = cells[row * variables.size() + columns.size()];
        Word bit = Word(1) << row % 64;
        if (!x->is_small()) column.cells.push_back(value);
        else if (x->has(value)) column.rows[(value - x->base) * width + row / 64] |= bit;
        else possible[row / 64] &= ~bit;
      }
      columns.push_back(std::move(column));
      watch(x);
    }
    is_costly = is_stable = true;
  }

  bool propagate(Store& store) override {
    for (const Column& column : columns) update_rows(store, column);
    if (std::none_of(indices.begin(), indices.begin() + used,
                     [&](size_t index) { return possible[index]; }))
      return false;
    for (Column& column : columns) {
      if (!update_values(store, column)) return false;
      store.set(column.seen, column.variable->bits);
    }
    return true;
  }
};
}  // namespace everyway::domains
