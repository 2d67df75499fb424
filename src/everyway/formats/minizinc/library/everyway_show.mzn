% Each of these says that the output prints `x` under this name. An array comes with its indices.
predicate everyway_show_int(string: name, array[int] of set of int: axes, array[int] of var int: x);
predicate everyway_show_bool(string: name, array[int] of set of int: axes, array[int] of var bool: x);
predicate everyway_show_set(string: name, array[int] of set of int: axes, array[int] of var set of int: x);
