// The state space of a game: what every search of it needs, and none changes.
#pragma once
#include "images.hpp"
#include "team.hpp"

namespace everyway::states {

// The packing, the symmetries and the goals of a game whose states have W words.
template <int W>
struct Space {
  const System system;
  const bool reduces;  // one state of each orbit stands for all
  WorkBudget& budget;
  Team& team;
  const StatePacking packing{system.sizes};
  const StateWidth<W> width{packing.words};
  const MoveGenerator<W> moves{system, packing};
  const ImageTable<W> images{system, packing, budget};
  const NeedsMatcher goals{packing, system.goals};

  // Returns the worker's room for the images of a state. It has spare words at its end, so that two
  // workers never write to one line of the cache.
  Word* room(Worker& worker) const {
    if (worker.images.empty()) worker.images.resize(images.room() + 16);
    return worker.images.data();
  }
  // Puts a state into the form in which it is stored.
  void reduce(Word* state, Worker& worker) const {
    if (reduces) width.copy(images.least(state, room(worker)), state);
  }
  vector<Word> stored_form(const Facts& facts) const {
    vector<Word> state = packing.pack(facts);
    reduce(state.data(), team.main());
    return state;
  }
  // Returns the number of states for which a stored one stands.
  int weight(const Word* state) const {
    budget.spend(images.work());
    return reduces ? images.orbit(state, room(team.main())).first : 1;
  }

  // Fills the worker's batch with the successors of the states `nth(first)`, `nth(first + 1)` and
  // so on, by the moves whose action `is_wanted`. It advances `first`, but not beyond `last`, and
  // returns the size of the batch.
  template <class Nth, class IsWanted>
  size_t gather(const MoveGenerator<W>& mover, Number& first, Number last, Nth nth, Worker& worker,
                IsWanted is_wanted) const {
    size_t size = 0, room = worker.moves.size();
    Number source = first;
    for (; source < last && size < BATCH && source - first < BATCH; source++)
      mover.each(nth(source), worker.scratch, [&](int action) -> Word* {
        if (!is_wanted(action)) return nullptr;
        if (size == room) {
          worker.moves.resize(room = 2 * room + BATCH);
          worker.states.resize(room * width());
        }
        worker.moves[size].source = source;
        worker.moves[size].action = action;
        return &worker.states[size++ * width()];
      });
    worker.work += (source - first) * (BASE_WORK + mover.work());
    worker.work += size * (BASE_WORK + images.work() + goals.work);
    first = source;
    return size;
  }

  // Reduces and hashes the states of the worker's batch. The loop has no branch to mispredict, so
  // the processor works on several states at once.
  void prepare(Worker& worker, size_t size) const {
    Word* images_room = room(worker);
    for (size_t i = 0; i < size; i++) {
      Word* state = &worker.states[i * width()];
      if (reduces) width.copy(images.least(state, images_room), state);
      worker.moves[i].hash = width.hash(state);
    }
  }

  // Calls `visit(i, state)` for each state of the batch, after prefetching its entry in the store
  // `store_for(hash)`.
  template <class StoreFor, class Visit>
  void look_up(Worker& worker, size_t size, StoreFor store_for, Visit visit) const {
    for (size_t i = 0; i < size; i++)
      store_for(worker.moves[i].hash).fetch_slot(worker.moves[i].hash);
    for (size_t i = 0; i < size; i++) {
      if (i + AHEAD < size) {
        Word hash = worker.moves[i + AHEAD].hash;
        store_for(hash).fetch_state(hash);
      }
      visit(i, &worker.states[i * width()]);
    }
  }

  // Calls `visit(record, hash)` for each record of `stride` words in the mail, after prefetching
  // the entry in the store for the state with which it begins.
  template <class Visit>
  void read(const vector<Word>& mail, size_t stride, const StateStore<W>& store,
            Visit visit) const {
    Word hashes[BATCH];
    for (size_t first = 0; first < mail.size(); first += BATCH * stride) {
      size_t size = std::min(BATCH, (mail.size() - first) / stride);
      const Word* records = &mail[first];
      for (size_t i = 0; i < size; i++)
        store.fetch_slot(hashes[i] = width.hash(records + i * stride));
      for (size_t i = 0; i < size; i++) {
        if (i + AHEAD < size) store.fetch_state(hashes[i + AHEAD]);
        visit(records + i * stride, hashes[i]);
      }
    }
  }

  // Posts a state to its shard, and returns the shard.
  int post(const Word* state, Word hash, Team::Outbox& outbox) const {
    for (int w = 0; w < width(); w++) outbox.post(shard_of(hash), state[w]);
    return shard_of(hash);
  }

  // Returns the state after each legal move, with the move's action.
  vector<std::pair<vector<Word>, int>> successors(const vector<Word>& state) const {
    vector<std::pair<vector<Word>, int>> found;
    moves.each(state.data(), team.main().scratch,
               [&](int action) { return found.emplace_back(state, action).first.data(); });
    return found;
  }
};

constexpr auto every_action = [](int) { return true; };

}  // namespace everyway::states
