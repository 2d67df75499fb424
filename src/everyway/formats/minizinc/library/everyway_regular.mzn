% For each state from 1 upwards, `next` has the state that follows each letter, or 0 for none.
predicate everyway_regular(
    array[int] of var int: x, set of int: letters, array[int] of int: next, int: start, set of int: finals
);
