% FlatZinc loses an array's indices, so they are passed too.
predicate everyway_inverse(
    array[int] of var int: f, set of int: f_indices, array[int] of var int: g, set of int: g_indices
);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    everyway_inverse(f, index_set(f), invf, index_set(invf));
