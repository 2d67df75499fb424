% FlatZinc has only flat arrays, so the rows follow one another.
predicate everyway_table_bool(array[int] of var bool: x, array[int] of bool: rows);

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
    everyway_table_bool(x, array1d(t));
