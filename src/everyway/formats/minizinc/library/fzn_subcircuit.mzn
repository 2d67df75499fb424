% FlatZinc loses an array's indices, so they are passed too.
predicate everyway_subcircuit(array[int] of var int: x, set of int: nodes);

predicate fzn_subcircuit(array[int] of var int: x) = everyway_subcircuit(x, index_set(x));
