% FlatZinc loses an array's indices, so they are passed too.
predicate everyway_circuit(array[int] of var int: x, set of int: nodes);

predicate fzn_circuit(array[int] of var int: x) = everyway_circuit(x, index_set(x));
