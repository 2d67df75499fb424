% FlatZinc has only flat arrays, so the rows follow one another.
predicate everyway_table_int(array[int] of var int: x, array[int] of int: rows);

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
    everyway_table_int(x, array1d(t));
