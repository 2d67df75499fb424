// Divides the work on a game's states among threads.
//
// Each state belongs to one of a fixed number of shards, by its hash, and a task is the work on one
// shard. Work goes in rounds. First, each task generates successors and posts them to their shards.
// Then each task takes in what was posted to it. So no two threads write to one table, and the
// result does not depend on the number of threads.
#pragma once
#include <array>
#include <exception>
#include <system_error>
#include <thread>

#include "moves.hpp"

namespace everyway::states {

// The number of shards, which is also the most threads that can be of use.
constexpr int SHARDS = 32;
// A set of shards, with a bit for each.
using ShardSet = uint32_t;
constexpr ShardSet EVERY_SHARD = ~ShardSet(0);
// A number for each shard.
using ByShard = std::array<Number, SHARDS>;
// This many successors are gathered before any is looked up, so that their fetches from memory
// overlap. A larger batch would not stay in the fastest cache.
constexpr size_t BATCH = 256;

// The index of a store uses the highest and the lowest bits of a hash, so this takes others.
inline int shard_of(Word hash) { return hash >> 32 & (SHARDS - 1); }

// One store for each shard.
template <int W>
struct ShardedStore : vector<StateStore<W>> {
  ShardedStore(StateWidth<W> width, WorkBudget& budget) {
    this->reserve(SHARDS);
    for (int shard = 0; shard < SHARDS; shard++) this->emplace_back(width, budget);
  }
};

// The memory of one thread, with a batch of successors.
struct alignas(64) Worker {
  // How a successor came about, and its hash.
  struct Move {
    Word hash;
    Number source;
    int action;
  };
  MoveScratch scratch;
  vector<Word> images, states, bounds;
  vector<Move> moves;
  size_t work = 0;  // done in the current round
};

// The threads of a search, and the mail between their tasks.
class Team {
  // A task ends its round after this much work, which takes a few tenths of a millisecond. Shorter
  // rounds would spend more time on starting threads, and longer ones need more room for mail.
  static constexpr size_t WORK_PER_TASK = 1 << 19;
  // A task also ends its round once it has posted this many words.
  static constexpr size_t WORDS_PER_TASK = 1 << 15;
  // Threads are started only for more states or words than this.
  static constexpr size_t LEAST_SHARED = 4096;
  WorkBudget& budget;
  vector<Worker> workers;

 public:
  // What one task has posted in this round.
  struct alignas(64) Outbox {
    std::array<vector<Word>, SHARDS> to;
    ShardSet filled = 0;
    size_t words = 0;

    void post(int shard, Word word) {
      to[shard].push_back(word);
      filled |= ShardSet(1) << shard;
      words++;
    }
  };

  Team(int jobs, WorkBudget& budget) : budget(budget), workers(std::min(jobs, SHARDS)) {}

  // Returns the memory of the main thread.
  Worker& main() { return workers[0]; }

  // Calls `task(shard, worker)` for each of the shards, on several threads if `size` is large.
  template <class Task>
  void share(ShardSet shards, size_t size, Task task) {
    if (size < LEAST_SHARED || workers.size() == 1)
      for (; shards; shards &= shards - 1) task(__builtin_ctz(shards), main());
    else on_threads(shards, task);
    budget.spend(size);
    for (Worker& worker : workers) budget.spend(std::exchange(worker.work, 0));
  }

  // Goes through the states from `next` to `last` in each shard, in as many rounds as it takes.
  // `send(shard, first, last, worker, outbox)` handles some from `first` on, and returns the first
  // that it left. After each round, `receive(shard, words, worker)` gets what was posted.
  template <class Send, class Receive>
  void in_rounds(ByShard next, const ByShard& last, Send send, Receive receive) {
    for (;;) {
      ShardSet senders = 0, receivers = 0;
      size_t left = 0, words = 0;
      for (int shard = 0; shard < SHARDS; shard++) {
        senders |= ShardSet(next[shard] < last[shard]) << shard;
        left += last[shard] - next[shard];
      }
      if (!left) return;
      share(senders, std::min(left, LEAST_SHARED), [&](int shard, Worker& worker) {
        Outbox& outbox = outboxes[shard];
        for (; outbox.filled; outbox.filled &= outbox.filled - 1)
          outbox.to[__builtin_ctz(outbox.filled)].clear();
        outbox.words = 0;
        Number first = next[shard];
        for (size_t end = worker.work + WORK_PER_TASK;
             first < last[shard] && worker.work < end && outbox.words < WORDS_PER_TASK;)
          first = send(shard, first, last[shard], worker, outbox);
        next[shard] = first;
      });
      for (ShardSet rest = senders; rest; rest &= rest - 1) {
        receivers |= outboxes[__builtin_ctz(rest)].filled;
        words += outboxes[__builtin_ctz(rest)].words;
      }
      share(receivers, words, [&](int shard, Worker& worker) {
        for (ShardSet rest = senders; rest; rest &= rest - 1)
          receive(shard, outboxes[__builtin_ctz(rest)].to[shard], worker);
      });
    }
  }

 private:
  vector<Outbox> outboxes = vector<Outbox>(SHARDS);

  // If tasks throw, the error of the lowest shard is passed on.
  template <class Task>
  void on_threads(ShardSet shards, Task& task) {
    std::atomic<int> next = 0;
    std::array<std::exception_ptr, SHARDS> errors;
    auto serve = [&](Worker* worker) {
      for (int shard; (shard = next++) < SHARDS;) try {
          if (shards >> shard & 1) task(shard, *worker);
        } catch (...) {
          errors[shard] = std::current_exception();
        }
    };
    vector<std::thread> threads;
    threads.reserve(workers.size());
    try {
      for (size_t n = 1; n < workers.size(); n++) threads.emplace_back(serve, &workers[n]);
    } catch (const std::system_error&) {  // The threads that did start do all the tasks.
    }
    serve(&main());
    for (std::thread& thread : threads) thread.join();
    for (std::exception_ptr& error : errors)
      if (error) std::rethrow_exception(error);
  }
};

}  // namespace everyway::states
